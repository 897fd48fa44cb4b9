//! Builds the records of Codex's rollouts.

use serde_json::{Value, json};

use crate::project::ago;

pub fn record(minutes: u64, kind: &str, payload: Value) -> Value {
    json!({"timestamp": ago(minutes), "type": kind, "payload": payload})
}

pub fn message(minutes: u64, role: &str, text: &str) -> Value {
    let kind = if role == "assistant" { "output_text" } else { "input_text" };
    record(
        minutes,
        "response_item",
        json!({"type": "message", "role": role, "content": [{"type": kind, "text": text}]}),
    )
}

pub fn event(minutes: u64, kind: &str) -> Value {
    record(minutes, "event_msg", json!({"type": kind}))
}

/// A call and its output.
pub fn tool(minutes: u64, name: &str, arguments: Value, output: Value) -> Vec<Value> {
    let id = format!("call-{name}-{minutes}");
    let output = output.as_str().map_or_else(|| output.to_string(), str::to_owned);
    let call =
        json!({"type": "function_call", "name": name, "call_id": id, "arguments": arguments.to_string()});
    let output = json!({"type": "function_call_output", "call_id": id, "output": output});
    vec![record(minutes, "response_item", call), record(minutes, "response_item", output)]
}
