//! Codex's rollouts, with both versions of its agent tools, and `codex exec --json`.

use serde_json::{Value, json};

use crate::claude_records::{lines, with};
use crate::codex_records::{event, message, record, tool};
use crate::project::{Project, ago};

const ROOT: &str = "sessions/2026/06/14/rollout-root.jsonl";
const CHILD: &str = "sessions/2026/06/15/rollout-kid.jsonl";
const ACCEPTANCE: &str = "[P9-ACCEPT] p8-cart passed.";

fn child_meta(path: Option<&str>, more: Value) -> Value {
    let source = json!({"subagent": {"thread_spawn": {"parent_thread_id": "root", "agent_path": path}}});
    record(299, "session_meta", with(json!({"id": "kid", "source": source}), more))
}

fn spawn_v1() -> Vec<Value> {
    tool(300, "spawn_agent", json!({"message": "Sort the photos."}), json!({"agent_id": "kid"}))
}

fn spawn_v2(minutes: u64, name: &str) -> Vec<Value> {
    tool(minutes, "spawn_agent", json!({"task_name": name}), json!({"task_name": format!("/root/{name}")}))
}

/// The root's rollout, which goes on until an hour ago. The first of `steps` is on line 2.
fn root(steps: &[Vec<Value>]) -> Project {
    let meta = record(300, "session_meta", json!({"id": "root", "source": "cli"}));
    let project = Project::new();
    project
        .file(ROOT, lines(&[vec![meta], steps.concat(), vec![message(60, "assistant", "Next.")]].concat()));
    project
}

fn waits(status: Value) -> Vec<Value> {
    tool(290, "wait_agent", json!({"targets": ["kid"]}), json!({"status": {"kid": status}}))
}

#[test]
fn only_the_assistants_response_items_hold_markers() {
    let echo =
        record(9, "event_msg", json!({"type": "agent_message", "message": "[P9-ACCEPT] p8-menu passed."}));
    let said =
        vec![message(9, "user", "[P9-ACCEPT] p8-help passed."), echo, message(9, "assistant", ACCEPTANCE)];
    root(&[said]).check(&[]).finds(&[("missing-release", ROOT, 4)]);
}

#[test]
fn a_version_1_agent_holds_its_slot_however_it_returned() {
    let notice =
        r#"<subagent_notification>{"agent_path":"kid","status":{"errored":"No."}}</subagent_notification>"#;
    root(&[spawn_v1(), waits(json!("running"))]).check(&[]).finds(&[("abandoned-agent", ROOT, 2)]);
    for heard in [waits(json!({"completed": "Sorted."})), vec![message(290, "user", notice)]] {
        root(&[spawn_v1(), heard]).check(&[]).finds(&[("unclosed-agent", ROOT, 2)]);
    }
    let project = root(&[spawn_v1()]);
    project.file(
        CHILD,
        lines(&[child_meta(None, json!({})), event(299, "task_started"), event(290, "task_complete")]),
    );
    project.check(&[]).finds(&[("unclosed-agent", ROOT, 2)]);
}

#[test]
fn closing_frees_the_slot_unless_it_fails() {
    let closes = |output| {
        let close = tool(280, "close_agent", json!({"target": "kid"}), output);
        root(&[spawn_v1(), waits(json!({"completed": null})), close]).check(&[])
    };
    closes(json!({"previous_status": "running"})).finds(&[]);
    closes(json!("collab tool failed")).finds(&[("unclosed-agent", ROOT, 2)]);
}

#[test]
fn closing_an_agent_closes_those_below_it() {
    let project = root(&[spawn_v1(), tool(200, "close_agent", json!({"id": "kid"}), json!({}))]);
    let below = tool(298, "spawn_agent", json!({"message": "Help."}), json!({"agent_id": "grandchild"}));
    let heard = tool(297, "wait", json!({}), json!({"status": {"grandchild": {"completed": null}}}));
    project
        .file(CHILD, lines(&[vec![child_meta(None, json!({}))], below, heard].concat()))
        .check(&[])
        .finds(&[]);
}

#[test]
fn a_spawn_that_failed_or_was_never_answered_is_none() {
    let refused = tool(300, "spawn_agent", json!({"message": "Sort."}), json!("agent thread limit reached"));
    root(&[refused, spawn_v2(299, "sorter")[..1].to_vec()]).check(&[]).finds(&[]).prints("\"agents\": 0");
}

#[test]
fn a_version_2_agent_needs_no_closing() {
    let item = json!({"type": "SubAgentActivity", "kind": "completed", "agent_path": "/root/sorter"});
    let done = vec![record(290, "event_msg", json!({"type": "item_completed", "item": item}))];
    let interrupt = tool(290, "interrupt_agent", json!({"target": "sorter"}), json!({}));
    root(&[spawn_v2(300, "sorter")]).check(&[]).finds(&[("abandoned-agent", ROOT, 2)]);
    root(&[spawn_v2(300, "sorter"), done]).check(&[]).finds(&[]);
    root(&[spawn_v2(300, "sorter"), interrupt]).check(&[]).finds(&[]);
}

#[test]
fn each_tool_that_gives_work_is_use_after_teardown() {
    for name in ["send_input", "followup_task", "resume_agent"] {
        let signal = vec![message(290, "assistant", "[TEARDOWN] kid | reason: done")];
        let work = tool(280, name, json!({"target": "kid", "message": "More."}), json!({}));
        let run = root(&[spawn_v1(), signal, work]).check(&["--select", "use-after-teardown"]);
        run.finds(&[("use-after-teardown", ROOT, 5)]);
    }
}

#[test]
fn a_child_that_starts_a_new_turn_is_running_again() {
    let project = root(&[spawn_v2(300, "sorter")]);
    let turn = [
        child_meta(Some("/root/sorter"), json!({})),
        event(299, "task_started"),
        event(290, "task_complete"),
    ];
    project.file(CHILD, lines(&turn)).check(&["--ceiling", "4h"]).finds(&[]);
    project.file(CHILD, lines(&[&turn[..], &[event(280, "task_started")]].concat()));
    project.check(&[]).finds(&[]);
    project.check(&["--ceiling", "4h"]).finds(&[("abandoned-agent", ROOT, 2)]);
}

#[test]
fn a_forks_inherited_records_are_its_parents() {
    let inherited = [vec![message(300, "assistant", ACCEPTANCE)], spawn_v2(300, "p7_totals")].concat();
    for more in [json!({"subagent_history_start_ordinal": 3}), json!({"forked_from_id": "root"}), json!({})] {
        let project = root(std::slice::from_ref(&inherited));
        let copied = inherited[..2].iter().map(|record| with(record.clone(), json!({"timestamp": ago(299)})));
        let start = [child_meta(Some("/root/p7_totals"), more)].into_iter().chain(copied).collect();
        project.file(CHILD, lines(&[start, spawn_v2(298, "helper")].concat()));
        let run = project.check(&["--ignore", "abandoned-agent"]);
        run.finds(&[("missing-release", ROOT, 2), ("recursive-dispatch", CHILD, 4)]);
    }
}

#[test]
fn a_fork_whose_parent_is_missing_raises_nothing() {
    let check = |more| {
        let meta = child_meta(Some("/root/p7_totals"), more);
        let records = lines(&[vec![meta], spawn_v2(299, "helper")].concat());
        Project::new().file(CHILD, records).check(&["--select", "recursive-dispatch"])
    };
    check(json!({"forked_from_id": "root"})).finds(&[]);
    check(json!({})).finds(&[("recursive-dispatch", CHILD, 2)]);
}

#[test]
fn a_forked_session_repeats_a_fault_once() {
    let project = root(&[vec![message(300, "assistant", ACCEPTANCE)]]);
    let meta = record(30, "session_meta", json!({"id": "fork", "forked_from_id": "root"}));
    project.file(CHILD, lines(&[meta, message(30, "assistant", ACCEPTANCE)]));
    project.check(&[]).finds(&[("missing-release", ROOT, 2)]);
}

#[test]
fn early_rollouts_have_no_envelope() {
    let header = json!({"id": "root", "timestamp": ago(9), "instructions": null});
    let said = message(9, "assistant", ACCEPTANCE)["payload"].clone();
    let project = Project::new();
    project.file("old.jsonl", lines(&[header, json!({"record_type": "state"}), said]));
    project.check(&[]).finds(&[("missing-release", "old.jsonl", 3)]);
}

#[test]
fn exec_json_shows_words_and_dispatches_but_no_abandonment() {
    let spawn = json!({"type": "collab_tool_call", "tool": "spawn_agent", "receiver_thread_ids": ["kid"]});
    let records = [
        json!({"type": "thread.started", "thread_id": "root"}),
        json!({"type": "item.started", "item": spawn}),
        json!({"type": "item.completed", "item": spawn}),
        json!({"type": "item.completed", "item": {"type": "reasoning", "text": "[P9-ACCEPT] p8-menu passed."}}),
        json!({"type": "item.completed", "item": {"type": "agent_message", "text": ACCEPTANCE}}),
    ];
    let project = Project::new();
    project.aged("run.jsonl", 3000, lines(&records));
    project.check(&[]).finds(&[("missing-release", "run.jsonl", 5)]).prints("\"agents\": 1");
}

#[test]
fn a_final_answer_is_the_return_where_nothing_else_records_one() {
    let content = json!([{"type": "input_text", "text": "Message Type: FINAL_ANSWER\nPayload:\nSorted."}]);
    let answer = json!({"type": "agent_message", "author": "/root/photos", "content": content});
    let (started, spawn) = (vec![event(300, "task_started")], spawn_v2(300, "photos"));
    root(&[started.clone(), spawn.clone()]).check(&[]).finds(&[("abandoned-agent", ROOT, 3)]);
    root(&[started, spawn, vec![record(290, "response_item", answer)]]).check(&[]).finds(&[]);
}
