//! Builds the records of Claude Code's files.

use std::cell::Cell;

use serde_json::{Value, json};

use crate::project::ago;

thread_local! {
    static SERIAL: Cell<u32> = const { Cell::new(0) };
}

pub fn lines(records: &[Value]) -> String {
    records.iter().map(|record| format!("{record}\n")).collect()
}

/// The record with more keys, or with other values for some.
pub fn with(mut record: Value, more: Value) -> Value {
    record.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    record
}

/// A record of session `s`, written that many minutes ago.
pub fn record(kind: &str, minutes: u64, more: Value) -> Value {
    let uuid = format!("uuid-{}", SERIAL.replace(SERIAL.get() + 1));
    with(json!({"type": kind, "uuid": uuid, "sessionId": "s", "timestamp": ago(minutes)}), more)
}

fn message(role: &str, minutes: u64, content: Value) -> Value {
    record(role, minutes, json!({"message": {"role": role, "content": content}}))
}

pub fn says(minutes: u64, text: &str) -> Value {
    message("assistant", minutes, json!([{"type": "text", "text": text}]))
}

pub fn hears(minutes: u64, text: &str) -> Value {
    message("user", minutes, json!(text))
}

pub fn calls(minutes: u64, id: &str, tool: &str, input: Value) -> Value {
    message("assistant", minutes, json!([{"type": "tool_use", "id": id, "name": tool, "input": input}]))
}

/// Its prompt is `Do <id>.`
pub fn dispatches(minutes: u64, id: &str, description: &str) -> Value {
    calls(minutes, id, "Agent", json!({"description": description, "prompt": format!("Do {id}.")}))
}

pub fn gets(minutes: u64, id: &str, text: &str, structured: Value) -> Value {
    let result =
        message("user", minutes, json!([{"type": "tool_result", "tool_use_id": id, "content": text}]));
    if structured.is_null() { result } else { with(result, json!({"toolUseResult": structured})) }
}

pub fn fails(minutes: u64, id: &str, text: &str) -> Value {
    let block = json!({"type": "tool_result", "tool_use_id": id, "content": text, "is_error": true});
    with(message("user", minutes, json!([block])), json!({"toolUseResult": text}))
}

pub fn launched(minutes: u64, id: &str, agent: &str) -> Value {
    gets(minutes, id, "Started.", json!({"status": "async_launched", "agentId": agent}))
}

pub fn completed(minutes: u64, id: &str, agent: &str) -> Value {
    gets(minutes, id, "Done.", json!({"status": "completed", "agentId": agent}))
}

pub fn notice(agent: &str, status: &str) -> String {
    format!(
        "<task-notification>\n<task-id>{agent}</task-id>\n<status>{status}</status>\n</task-notification>"
    )
}

pub fn enqueued(minutes: u64, content: &str) -> Value {
    json!({"type": "queue-operation", "operation": "enqueue", "timestamp": ago(minutes), "content": content})
}

/// An agent's own file.
pub fn own(agent: &str, records: &[Value]) -> String {
    let marked = |record: &Value| with(record.clone(), json!({"isSidechain": true, "agentId": agent}));
    lines(&records.iter().map(marked).collect::<Vec<_>>())
}
