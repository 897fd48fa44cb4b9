//! Chat JSON and event lines.

use serde_json::{Value, json};

use crate::claude_records::{lines, with};
use crate::project::{Project, Run, ago};

const FILE: &str = "transcripts/a.jsonl";
const ACCEPTANCE: &str = "[P9-ACCEPT] p8-cart passed.";

fn check(records: &[Value]) -> Run {
    Project::new().file(FILE, lines(records)).check(&[])
}

fn assistant(content: impl Into<Value>) -> Value {
    json!({"role": "assistant", "content": content.into()})
}

fn openai_call(id: &str, tool: &str, arguments: &Value) -> Value {
    json!({"role": "assistant", "tool_calls": [{"id": id, "function": {"name": tool, "arguments": arguments.to_string()}}]})
}

#[test]
fn messages_may_be_lines_an_array_or_a_document() {
    let messages = json!([{"role": "user", "content": "Go."}, assistant(ACCEPTANCE)]);
    let document = json!({"model": "m", "messages": messages});
    for (text, line) in [
        (lines(messages.as_array().unwrap()), 2),
        (messages.to_string(), 1),
        (document.to_string(), 1),
        (format!("{messages:#}"), 8),
        (format!("{document:#}"), 10),
    ] {
        let project = Project::new();
        project.file("chat.json", &text).check(&[]).finds(&[("missing-release", "chat.json", line)]);
        let piped = project.run_with_input(&["check", "--format", "json", "-"], text);
        piped.finds(&[("missing-release", "<stdin>", line)]);
    }
}

#[test]
fn words_have_several_keys_and_shapes() {
    for message in [
        json!({"role": "assistant", "text": ACCEPTANCE}),
        json!({"role": "Assistant", "message": ACCEPTANCE}),
        json!({"role": "assistant", "message": {"content": [{"type": "text", "text": ACCEPTANCE}]}}),
        json!({"speaker": "P9", "content": [ACCEPTANCE]}),
    ] {
        check(&[message]).finds(&[("missing-release", FILE, 1)]);
    }
}

#[test]
fn others_words_hold_no_markers() {
    let roles = ["user", "Human", "system", "developer", "tool", "function"];
    check(&roles.map(|role| json!({"role": role, "content": ACCEPTANCE}))).finds(&[]);
    check(&[json!({"speaker": "user", "text": ACCEPTANCE})]).finds(&[]);
    check(&[json!({"type": "tool_result", "name": "Read", "content": ACCEPTANCE})]).finds(&[]);
}

#[test]
fn the_speaker_has_several_keys() {
    for key in ["agent", "agent_id", "name", "speaker", "role"] {
        let nested = with(assistant("dispatch_task(agent_id=\"helper\")"), json!({key: "p7-totals"}));
        check(&[assistant("dispatch_task p7-totals"), nested]).finds(&[("recursive-dispatch", FILE, 2)]);
    }
}

#[test]
fn a_root_with_a_name_of_its_own_is_still_the_root() {
    let named = with(openai_call("c1", "Task", &json!({"name": "p8-cart"})), json!({"name": "coordinator"}));
    check(&[named]).finds(&[]);
    check(&[json!({"event": "dispatch", "agent": "p8-cart", "by": "orchestrator"})]).finds(&[]);
}

#[test]
fn words_dispatch_nothing_once_there_are_tool_calls() {
    let words = with(assistant("dispatch_task(agent_id=\"helper\")"), json!({"name": "p7-totals"}));
    check(&[words, openai_call("c1", "search", &json!({})), assistant(ACCEPTANCE)]).finds(&[(
        "missing-release",
        FILE,
        3,
    )]);
}

#[test]
fn every_dispatch_tool_and_key_names_the_child() {
    let keys = ["agent_id", "name", "agent", "agent_name", "task_name", "description"];
    for (tool, key) in ["dispatch_task", "Task", "Agent", "spawn_agent"].into_iter().cycle().zip(keys) {
        let nested =
            assistant(json!([{"type": "tool_use", "id": "c2", "name": tool, "input": {key: "helper"}}]));
        check(&[
            openai_call("c1", tool, &json!({key: "p7-totals"})),
            with(nested, json!({"name": "p7-totals"})),
        ])
        .finds(&[("recursive-dispatch", FILE, 2)]);
    }
}

#[test]
fn a_calls_result_is_its_return() {
    let later = with(assistant("Next."), json!({"ts": ago(60)}));
    let result = json!({"role": "tool", "tool_call_id": "c1", "content": ""});
    let refusal =
        json!({"role": "user", "content": [{"type": "tool_result", "tool_use_id": "c1", "is_error": true}]});
    for key in ["timestamp", "ts", "time", "created_at"] {
        let call = with(openai_call("c1", "Task", &json!({"name": "sorter"})), json!({key: ago(300)}));
        check(&[call.clone(), later.clone()]).finds(&[("abandoned-agent", FILE, 1)]);
        check(&[call.clone(), result.clone(), later.clone()]).finds(&[]);
        check(&[call, refusal.clone(), later.clone()]).finds(&[]).prints("\"agents\": 0");
    }
}

#[test]
fn a_background_calls_result_is_no_return() {
    let call = with(
        openai_call("c1", "Task", &json!({"name": "sorter", "background": true})),
        json!({"ts": ago(5)}),
    );
    let project = Project::new();
    project.file(FILE, lines(&[call, json!({"role": "tool", "tool_call_id": "c1", "content": "Started."})]));
    project.file("data/active-agents.json", "[]").check(&[]).finds(&[("unregistered-agent", FILE, 1)]);
}

#[test]
fn a_training_set_is_left_alone() {
    let project = Project::new();
    project.file("sets/train.jsonl", format!("{}\n{{\"role\":", assistant("Blue.")));
    project.check(&[]).exits(0).lists(&[]).prints("\"transcripts\": 0");
    project.file("sets/train.jsonl", lines(&[assistant(ACCEPTANCE)]));
    project.check(&[]).finds(&[("missing-release", "sets/train.jsonl", 1)]);
}

#[test]
fn events_take_any_case_tense_and_spelling_of_their_keys() {
    check(&[
        json!({"type": "DISPATCHED", "agent_id": "p8-cart"}),
        json!({"event": "dispatch_task", "agent": "p8-cart", "to": "p7-totals"}),
        json!({"event": "Dispatch", "from": "p7-totals", "target": "helper"}),
        json!({"event": "something-new", "agent": "p8-cart"}),
        json!({"event": "accepted", "agent": "p8-cart"}),
    ])
    .finds(&[("recursive-dispatch", FILE, 3), ("missing-release", FILE, 5)]);
}

#[test]
fn activity_and_returns_keep_an_agent_from_being_abandoned() {
    let event = |event: &str, minutes| json!({"event": event, "agent": "sorter", "ts": ago(minutes)});
    check(&[event("dispatch", 300), event("activity", 200)]).finds(&[("abandoned-agent", FILE, 1)]);
    check(&[event("dispatch", 300), event("activity", 200), event("activity", 5)]).finds(&[]);
    check(&[event("dispatch", 300), event("return", 200)]).finds(&[]);
}

#[test]
fn signals_are_events_too() {
    let team = [
        json!({"event": "dispatch", "agent": "p9-shop"}),
        json!({"event": "dispatch", "agent": "p8-cart", "parent": "p9-shop"}),
        json!({"event": "accept", "agent": "p8-cart", "by": "p9-shop"}),
        json!({"event": "reassign", "agent": "p8-cart", "by": "p9-shop", "next_task": "T-2"}),
        json!({"event": "rotate", "agent": "p9-shop"}),
    ];
    check(&team).finds(&[("uncascaded-rotation", FILE, 5)]);
    for last in [
        json!({"event": "cascade", "agent": "p9-shop", "descendants": ["p8-*"], "reason": "rotation"}),
        json!({"event": "cascade", "agent": "p9-shop", "descendants": "p8-menu, p8-cart", "reason": "rotation"}),
        json!({"event": "teardown", "agent": "p8-cart", "reason": "done"}),
    ] {
        check(&[&team[..], &[last]].concat()).finds(&[]);
    }
}

#[test]
fn json_of_another_kind() {
    let project = Project::new();
    project
        .file("sessions/prices.json", r#"{"tea": 3}"#)
        .file("sessions/prices.jsonl", "{\"tea\":3}\n{\"jam\n{}\n");
    project.file("logs/app.log", format!("{{\"level\":\"info\"}}\n{ACCEPTANCE}\n"));
    project
        .check(&[])
        .finds(&[("missing-release", "logs/app.log", 2), ("malformed-jsonl", "sessions/prices.jsonl", 2)]);
    project
        .check(&["sessions/prices.json"])
        .exits(2)
        .complains("prices.json")
        .complains("expected a list of messages");
}

#[test]
fn a_document_cut_short_is_an_error_that_hides_no_finding() {
    let project = Project::new();
    project.file("chat.json", format!("[\n{},\n{{\"role\": \"us", assistant(ACCEPTANCE)));
    project.check(&[]).exits(2).complains("not valid JSON at line 3").lists(&[(
        "missing-release",
        "chat.json",
        2,
    )]);
}

#[test]
fn a_document_pasted_with_its_code_fence_is_not_passed_over() {
    let project = Project::new();
    project.file("chat.json", format!("```json\n{:#}\n```\n", json!({"messages": [assistant(ACCEPTANCE)]})));
    project.check(&[]).exits(2).complains("not valid JSON at line 1").lists(&[(
        "missing-release",
        "chat.json",
        6,
    )]);
}
