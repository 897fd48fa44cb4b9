//! What the recordings do not show, as records added to them.

use serde_json::{Value, json};

use super::{Cart, LATER, agents_in};

const SIGNAL: &str = "[TEARDOWN] p8-cart | reason: all_tasks_completed";

/// Seconds into a minute that comes after the recordings.
fn at(second: u32) -> String {
    format!("2026-12-25T20:00:{second:02}Z")
}

fn last_state(cart: &Cart) -> String {
    agents_in(cart.run(&["tree"]), &["name", "state"]).pop().unwrap()
}

#[test]
fn a_late_notice_does_not_end_a_teammate_s_next_task() {
    let cart = Cart::new("codebuddy");
    let record = |second: u32, mut fields: Value| {
        (fields["id"], fields["timestamp"]) = (json!(format!("r{second}")), json!(at(second)));
        (fields["sessionId"], fields["providerData"]) = (json!("s2"), json!({}));
        fields
    };
    let message = |second, role: &str, text: &str| {
        record(second, json!({"type": "message", "role": role, "content": text}))
    };
    let call = |second, name: &str, input: Value| {
        record(
            second,
            json!({"type": "function_call", "name": name, "callId": name, "arguments": input.to_string()}),
        )
    };
    let result = |second, name: &str, text: &str| {
        record(
            second,
            json!({"type": "function_call_result", "callId": name, "output": {"type": "text", "text": text}}),
        )
    };
    let from = |sender: &str, summary: &str, body: &str| {
        format!(
            "<teammate-message teammate_id=\"{sender}\" summary=\"{summary}\">\n{body}\n</teammate-message>"
        )
    };
    let own = [
        message(3, "user", &from("team-lead", "Task", "Write.")),
        message(4, "assistant", "Written."),
        message(7, "user", &from("team-lead", "More", "Translate.")),
    ];
    let file = cart.root.with_extension("").join("subagents/agent-0000d0c5.jsonl");
    cart.project.file(file, own.map(|record| format!("{record}\n")).concat());
    cart.append(&[
        call(
            1,
            "Agent",
            json!({"description": "P8-docs manual", "prompt": "Write.", "run_in_background": true}),
        ),
        result(2, "Agent", "Spawned successfully.\nname: general-purpose-1\ntask_id: agent-0000d0c5"),
        call(
            5,
            "SendMessage",
            json!({"type": "message", "recipient": "general-purpose-1", "content": "Translate."}),
        ),
        result(6, "SendMessage", "{\"success\":true}"),
        message(8, "user", &from("system", "general-purpose-1 completed: P8-docs manual", "Done.")),
    ]);
    assert_eq!(last_state(&cart), "p8-docs running");
    let approval = json!({"type": "shutdown_response", "approve": true}).to_string();
    cart.append(&[message(9, "user", &from("general-purpose-1", "Shutdown accepted", &approval))]);
    assert_eq!(last_state(&cart), "p8-docs released");
}

#[test]
fn qwen_s_wrapped_stop_releases_and_its_telemetry_says_nothing() {
    let cart = Cart::new("qwen");
    let record = |second, kind: &str, part: Value| json!({"uuid": at(second), "timestamp": at(second), "type": kind, "message": {"parts": [part]}});
    let call = |second, name: &str, args: Value| {
        record(second, "assistant", json!({"functionCall": {"id": name, "name": name, "args": args}}))
    };
    let result = |second, id: &str, output: &str| {
        record(second, "tool_result", json!({"functionResponse": {"id": id, "response": {"output": output}}}))
    };
    cart.append(&[
        record(1, "system", json!({"text": SIGNAL})),
        call(2, "agent", json!({"description": "P8-docs manual", "prompt": "Write."})),
        result(3, "agent", "Background agent launched successfully.\ntask_id: docs-1 (internal)"),
    ]);
    assert_eq!(last_state(&cart), "p8-docs running");
    cart.append(&[
        call(4, "tool_call", json!({"name": "task_stop", "arguments": {"task_id": "docs-1"}})),
        result(5, "tool_call", "Cancellation requested."),
    ]);
    assert_eq!(last_state(&cart), "p8-docs released");
    assert!(cart.rules(&["audit"]).contains(&"missing-release".into()));
}

#[test]
fn copilot_s_refused_dispatch_is_no_agent_and_a_cancelled_one_is_released() {
    let cart = Cart::new("copilot");
    let event = |kind: &str, agent: Option<&str>, data: Value| json!({"type": kind, "agentId": agent, "data": data, "timestamp": at(1)});
    let call = |name: &str| {
        event(
            "tool.execution_start",
            None,
            json!({"toolCallId": name, "toolName": "task", "arguments": {"name": name}}),
        )
    };
    cart.append(&[
        call("p8-docs"),
        event("subagent.started", Some("d1"), json!({"toolCallId": "p8-docs"})),
        call("p8-refused"),
        event("tool.execution_complete", None, json!({"toolCallId": "p8-refused", "success": false})),
    ]);
    assert_eq!(last_state(&cart), "p8-docs running");
    cart.append(&[event("subagent.completed", Some("d1"), json!({"cancelled": true}))]);
    assert_eq!(last_state(&cart), "p8-docs released");
}

#[test]
fn gemini_s_rewind_takes_a_signal_back() {
    let cart = Cart::new("gemini");
    cart.append(&[json!({"id": "m", "timestamp": at(1), "type": "gemini", "content": SIGNAL})]);
    assert_eq!(last_state(&cart), "p8-cart released");
    cart.append(&[json!({"$rewindTo": "m"})]);
    assert_eq!(last_state(&cart), "p8-cart returned");
}

#[test]
fn gemini_s_killed_agent_has_its_tokens_counted_once_and_is_stopped_on_resuming() {
    let cart = Cart::new("gemini");
    let call = json!({"id": "c", "name": "invoke_agent", "status": "scheduled", "args": {"agent_name": "p8-docs", "prompt": "Write."}});
    cart.append(&[json!({"id": "m", "timestamp": at(1), "type": "gemini", "toolCalls": [call]})]);
    let reply = json!({"id": "r", "timestamp": at(3), "type": "gemini", "content": "On it.", "tokens": {"total": 70}});
    let own = [
        json!({"sessionId": "docs", "projectHash": "h", "kind": "subagent"}),
        json!({"id": "p", "timestamp": at(2), "type": "user", "content": [{"text": "Write."}]}),
        reply.clone(),
        reply,
    ];
    let header: Value = cart.project.read(&cart.root).lines().next().unwrap().parse().unwrap();
    let file = cart.root.with_file_name(header["sessionId"].as_str().unwrap()).join("docs.jsonl");
    cart.project.file(file, own.map(|record| format!("{record}\n")).concat());
    cart.project.run(&["audit", "--ceiling", "1h", "--now", LATER]).prints("70 spent by abandoned");
    cart.append(&[json!({"id": "u", "timestamp": at(9), "type": "user", "content": [{"functionResponse": {"id": "c"}}]})]);
    assert!(last_state(&cart).ends_with("released"));
}

#[test]
fn gemini_s_earlier_document_is_read_and_counts_once_beside_its_lines() {
    let cart = Cart::new("gemini");
    let records: Vec<Value> =
        cart.project.read(&cart.root).lines().map(|line| line.parse().unwrap()).collect();
    let mut document = records[0].clone();
    document["messages"] = records.into_iter().filter(|record| record["type"].is_string()).collect();
    cart.project.file(cart.root.with_extension("json"), format!("{document:#}"));
    assert_eq!(cart.run(&["audit"]).json()["summary"]["transcripts"], 1);
    std::fs::remove_file(&cart.root).unwrap();
    assert_eq!(agents_in(cart.run(&["tree"]), &["name", "state"]), ["p8-cart returned"]);
}

#[test]
fn gemini_s_streamed_reply_is_joined_before_it_is_read() {
    let cart = Cart::new("gemini");
    let piece = |text: &str| {
        format!("{}\n", json!({"type": "message", "role": "assistant", "content": text, "delta": true}))
    };
    cart.project.file("run.jsonl", cart.read("stdout.jsonl") + &piece(&SIGNAL[..5]) + &piece(&SIGNAL[5..]));
    assert_eq!(agents_in(cart.run(&["tree", "run.jsonl"]), &["state"]), ["released"]);
}

#[test]
fn claude_code_s_project_folder_may_have_any_name() {
    let project = crate::project::Project::new();
    let record = json!({"type": "assistant", "cwd": project.root, "message": {"content": "[P9-ACCEPT] p8-cart passed."}});
    project.file(project.home.join(".claude/projects/work/s1.jsonl"), record.to_string());
    project.run(&["audit"]).exits(1).prints("missing-release");
}
