//! Claude Code's session files, of every version, and its stream-json.

use serde_json::{Value, json};

use crate::claude_records::*;
use crate::project::Project;

const SESSION: &str = "sessions/s.jsonl";
const ACCEPTANCE: &str = "[P9-ACCEPT] p8-cart passed.";
const ABANDONED: [(&str, &str, u64); 1] = [("abandoned-agent", SESSION, 1)];

fn session(records: &[Value]) -> Project {
    let project = Project::new();
    project.file(SESSION, lines(records));
    project
}

/// Launches `a1` five hours ago, then has the given records, and goes on until an hour ago.
fn after_launch(records: &[Value]) -> Project {
    let start = [dispatches(300, "c1", "Sort the photos"), launched(300, "c1", "a1")];
    session(&[&start, records, &[says(60, "Next topic.")]].concat())
}

fn agent_file(project: &Project, agent: &str, meta: &Value, records: &[Value]) {
    project.file(format!("sessions/s/subagents/agent-{agent}.jsonl"), own(agent, records));
    project.file(format!("sessions/s/subagents/agent-{agent}.meta.json"), meta.to_string());
}

/// Each agent's depth and state.
fn tree(project: &Project) -> Vec<String> {
    let report = project.at_now(&["tree", "--format", "json"]).json();
    let agents = report["sessions"].as_array().unwrap().iter().flat_map(|s| s["agents"].as_array().unwrap());
    agents.map(|agent| format!("{} {}", agent["depth"], agent["state"].as_str().unwrap())).collect()
}

#[test]
fn only_the_agents_own_words_hold_markers() {
    let thinking =
        json!({"message": {"role": "assistant", "content": [{"type": "thinking", "thinking": ACCEPTANCE}]}});
    let others = [
        hears(9, ACCEPTANCE),
        record("assistant", 9, thinking),
        calls(9, "c1", "Write", json!({"content": ACCEPTANCE})),
        gets(9, "c1", ACCEPTANCE, Value::Null),
        with(says(9, ACCEPTANCE), json!({"isCompactSummary": true})),
        with(says(9, ACCEPTANCE), json!({"isMeta": true})),
        with(says(9, ACCEPTANCE), json!({"type": "api-request-blob"})),
        record("progress", 9, json!({"data": {"type": "agent_progress", "message": says(9, ACCEPTANCE)}})),
        record("attachment", 9, json!({"attachment": {"type": "queued_command", "prompt": ACCEPTANCE}})),
        json!({"type": "summary", "summary": ACCEPTANCE, "leafUuid": "x"}),
        json!({"type": "something-new", "message": 7}),
        says(8, "[P9-ACCEPT] p8-menu passed."),
    ];
    session(&others).check(&[]).finds(&[("missing-release", SESSION, 12)]).prints("p8-menu");
}

#[test]
fn a_repeated_record_counts_once() {
    let dispatch = dispatches(9, "c1", "p8-cart");
    let (acceptance, signal) = (says(7, ACCEPTANCE), says(6, "[REASSIGN] p8-cart | next_task: T-2"));
    let project = session(&[
        dispatch.clone(),
        completed(8, "c1", "a1"),
        acceptance.clone(),
        signal,
        dispatch,
        acceptance,
    ]);
    project.check(&[]).finds(&[]);
    assert_eq!(tree(&project).len(), 1);
}

#[test]
fn a_launch_is_not_a_return() {
    after_launch(&[]).check(&[]).finds(&ABANDONED);
}

#[test]
fn every_form_of_return_is_seen() {
    let done = notice("a1", "completed");
    let older =
        "<agent-notification>\n<agent-id>a1</agent-id>\n<status>completed</status>\n</agent-notification>";
    let asks = || calls(200, "c2", "TaskOutput", json!({"task_id": "a1"}));
    for records in [
        vec![hears(200, &done)],
        vec![hears(200, &notice("a1", "failed"))],
        vec![enqueued(200, &done)],
        vec![record("attachment", 200, json!({"attachment": {"type": "queued_command", "prompt": done}}))],
        vec![hears(200, older)],
        vec![asks(), gets(200, "c2", "", json!({"task": {"task_id": "a1", "status": "completed"}}))],
        vec![asks(), gets(200, "c2", "<task_id>a1</task_id>\n<status>completed</status>", Value::Null)],
    ] {
        assert_eq!(tree(&after_launch(&records)), ["1 returned"], "{records:?}");
    }
}

#[test]
fn other_notices_are_no_return() {
    let unfinished = json!({"task": {"task_id": "a1", "status": "running"}});
    after_launch(&[
        hears(290, &notice("shell7", "completed")),
        calls(280, "c2", "TaskOutput", json!({"task_id": "a1"})),
        gets(280, "c2", "", unfinished),
        calls(270, "c3", "TaskStop", json!({"task_id": "a1"})),
        fails(270, "c3", "No such task."),
    ])
    .check(&[])
    .finds(&ABANDONED);
}

#[test]
fn every_form_of_stop_is_seen() {
    let stop =
        [calls(200, "c2", "TaskStop", json!({"task_id": "a1"})), gets(200, "c2", "Stopped.", Value::Null)];
    for records in
        [&stop[..], &[hears(200, &notice("a1", "killed"))], &[enqueued(200, &notice("a1", "stopped"))]]
    {
        assert_eq!(tree(&after_launch(records)), ["1 released"], "{records:?}");
    }
    let interruption = hears(290, "[Request interrupted by user]");
    for (meta, last) in
        [(json!({"stoppedByUser": true}), says(290, "Half.")), (json!({}), interruption.clone())]
    {
        let project = after_launch(&[]);
        agent_file(&project, "a1", &meta, &[hears(300, "Do c1."), last]);
        assert_eq!(tree(&project), ["1 released"], "{meta}");
    }
    assert_eq!(tree(&session(&[dispatches(300, "c1", "Sort"), interruption])), ["1 released"]);
}

#[test]
fn an_agents_own_file_shows_its_return_or_its_call_in_flight() {
    let project = after_launch(&[]);
    agent_file(&project, "a1", &json!({}), &[hears(300, "Do c1."), says(290, "Sorted.")]);
    assert_eq!(tree(&project), ["1 returned"]);
    agent_file(
        &project,
        "a1",
        &json!({}),
        &[says(295, "First a look."), calls(290, "c9", "Bash", json!({}))],
    );
    project.check(&[]).finds(&[]);
    project.check(&["--ceiling", "4h"]).finds(&ABANDONED);
}

#[test]
fn progress_records_are_activity() {
    let progress = |minutes| {
        let data =
            json!({"type": "agent_progress", "agentId": "a1", "message": says(minutes, "Still sorting.")});
        record("progress", minutes, json!({"parentToolUseID": "c1", "data": data}))
    };
    after_launch(&[progress(5)]).check(&[]).finds(&[]);
    after_launch(&[progress(200)]).check(&[]).finds(&ABANDONED);
}

#[test]
fn a_message_is_new_work_once_it_is_seen_to_resume() {
    let done = notice("a1", "completed");
    let sends = |result: Value| {
        let message = calls(280, "c2", "SendMessage", json!({"to": "a1", "message": "Now the videos."}));
        // The notice is delivered after the message, but was queued before it.
        after_launch(&[enqueued(290, &done), message, gets(280, "c2", "Sent.", result), hears(279, &done)])
    };
    sends(json!({"success": true})).check(&[]).finds(&[]);
    sends(json!({"success": true, "resumedAgentId": "a1"})).check(&[]).finds(&ABANDONED);
}

#[test]
fn only_work_that_was_delivered_is_use_after_teardown() {
    let sends = |body: Value, success: bool| {
        after_launch(&[
            says(290, "[TEARDOWN] a1 | reason: done"),
            calls(280, "c2", "SendMessage", json!({"to": "a1", "message": body})),
            gets(280, "c2", "", json!({"success": success})),
        ])
        .check(&[])
    };
    sends(json!("Now the videos."), true).finds(&[("use-after-teardown", SESSION, 4)]);
    sends(json!("Now the videos."), false).finds(&[]);
    sends(json!({"type": "shutdown_request"}), true).finds(&[]);
}

#[test]
fn a_dispatch_with_resume_is_the_same_agent() {
    let again = calls(8, "c2", "Task", json!({"description": "More", "prompt": "More.", "resume": "a1"}));
    let project =
        session(&[dispatches(9, "c1", "Sort"), completed(9, "c1", "a1"), again, completed(7, "c2", "a1")]);
    assert_eq!(tree(&project), ["1 returned"]);
}

#[test]
fn an_error_is_no_dispatch_unless_the_agent_has_records() {
    let project = session(&[dispatches(9, "c1", "Sort"), fails(7, "c1", "The model is overloaded.")]);
    assert!(tree(&project).is_empty());
    agent_file(&project, "a1", &json!({}), &[hears(9, "Do c1."), calls(8, "c9", "Bash", json!({}))]);
    assert_eq!(tree(&project), ["1 returned"]);
}

#[test]
fn a_teammate_returns_by_message_and_stops_when_it_has_shut_down() {
    let from = |name: &str, body: &str| {
        hears(200, &format!("<teammate-message teammate_id=\"{name}\">\n{body}\n</teammate-message>"))
    };
    let state = |records: &[Value]| {
        let spawn =
            calls(300, "c1", "Agent", json!({"name": "tester", "team_name": "qa", "prompt": "Test."}));
        let spawned = gets(300, "c1", "", json!({"status": "teammate_spawned", "teammate_id": "tester@qa"}));
        tree(&session(&[&[spawn, spawned], records].concat())).concat()
    };
    let request =
        calls(200, "c2", "SendMessage", json!({"to": "tester", "message": {"type": "shutdown_request"}}));
    assert_eq!(state(&[request, gets(200, "c2", "", json!({"success": true}))]), state(&[]));
    assert_eq!(state(&[from("tester", "All green.")]), "1 returned");
    assert_eq!(state(&[from("tester", r#"{"type":"idle_notification"}"#)]), "1 returned");
    assert_eq!(state(&[from("tester", r#"{"type":"shutdown_approved"}"#)]), "1 released");
    let terminated = r#"{"type":"teammate_terminated","message":"tester has shut down."}"#;
    assert_eq!(state(&[from("system", terminated)]), "1 released");
    let deleted = [calls(200, "c2", "TeamDelete", json!({})), gets(200, "c2", "", json!({"success": true}))];
    assert_eq!(state(&deleted), "1 released");
}

#[test]
fn nested_agents_are_read_from_the_sessions_own_name() {
    let project = session(&[dispatches(9, "c1", "p8-cart")]);
    agent_file(
        &project,
        "a1",
        &json!({"toolUseId": "c1"}),
        &[
            dispatches(8, "c2", "p7-totals"),
            gets(8, "c2", "Async agent launched successfully.\nagentId: a2 (internal)", Value::Null),
        ],
    );
    agent_file(&project, "a2", &json!({}), &[dispatches(7, "c3", "Find the tax table")]);
    project.check(&[SESSION]).finds(&[("recursive-dispatch", "sessions/s/subagents/agent-a2.jsonl", 1)]);
    assert_eq!(tree(&project), ["1 running", "2 running", "3 running"]);
}

#[test]
fn an_agents_file_is_read_without_its_session() {
    let project = Project::new();
    agent_file(&project, "a2", &json!({"description": "p7-totals"}), &[dispatches(7, "c3", "Find it")]);
    project.check(&[]).finds(&[("recursive-dispatch", "sessions/s/subagents/agent-a2.jsonl", 1)]);
}

#[test]
fn version_2_0_keeps_agents_beside_the_session_and_warm_ups_raise_nothing() {
    let project = session(&[dispatches(9, "c1", "p7-totals"), completed(5, "c1", "a1")]);
    project
        .file("sessions/agent-a1.jsonl", own("a1", &[dispatches(8, "c2", "Look"), completed(7, "c2", "a2")]));
    project.file(
        "sessions/agent-warm.jsonl",
        own("warm", &[says(300, ACCEPTANCE), dispatches(300, "c8", "Look")]),
    );
    project.check(&[]).finds(&[("recursive-dispatch", "sessions/agent-a1.jsonl", 1)]);
}

#[test]
fn version_1_0_chains_agents_in_the_sessions_file() {
    let chained = |record, uuid: &str, parent: Option<&str>| {
        with(record, json!({"isSidechain": true, "uuid": uuid, "parentUuid": parent}))
    };
    session(&[
        dispatches(9, "c1", "p8-cart"),
        dispatches(9, "c2", "p7-totals"),
        chained(hears(9, "Do c2."), "x1", None),
        chained(hears(9, "Do c1."), "y1", None),
        chained(dispatches(8, "c3", "Look"), "y2", Some("y1")),
        chained(dispatches(8, "c4", "Look"), "x2", Some("x1")),
    ])
    .check(&[])
    .finds(&[("recursive-dispatch", SESSION, 6)]);
}

#[test]
fn a_fault_that_forks_share_is_one_finding_and_either_clears_it() {
    let shared =
        [hears(9, "Go."), dispatches(9, "c1", "p8-cart"), completed(8, "c1", "a1"), says(7, ACCEPTANCE)];
    let project = session(&shared);
    let fork = |last: &str| {
        let records = shared.iter().cloned().chain([says(3, last)]);
        let records: Vec<_> = records.map(|record| with(record, json!({"sessionId": "fork"}))).collect();
        project.file("sessions/fork.jsonl", lines(&records)).check(&[])
    };
    fork("Anything else?").finds(&[("missing-release", SESSION, 4)]);
    fork("[TEARDOWN] p8-cart | reason: done").finds(&[]);
}

#[test]
fn a_tool_result_kept_in_its_own_file_is_no_transcript() {
    let project = session(&[says(5, "Reading.")]);
    project.file("sessions/s/tool-results/b1.txt", ACCEPTANCE).check(&[]).finds(&[]);
}

fn streamed() -> Vec<Value> {
    let stream = |record: Value, parent: Option<&str>| json!({"type": record["type"], "message": record["message"], "session_id": "s", "parent_tool_use_id": parent});
    let started = |task: &str, call: &str, parent: Option<&str>| {
        json!({"type": "system", "subtype": "task_started", "session_id": "s", "task_type": "local_agent",
               "task_id": task, "tool_use_id": call, "parent_task_id": parent, "description": "Look"})
    };
    vec![
        json!({"type": "system", "subtype": "init", "session_id": "s"}),
        stream(dispatches(9, "c1", "Plan"), None),
        started("a1", "c1", None),
        stream(dispatches(9, "c2", "Build"), Some("c1")),
        started("a2", "c2", Some("a1")),
        started("a3", "c3", Some("a2")),
        json!({"type": "system", "subtype": "task_notification", "session_id": "s", "task_id": "a3", "status": "completed"}),
    ]
}

#[test]
fn stream_json_shows_deep_agents_as_tasks() {
    let project = session(&streamed());
    project.check(&[]).finds(&[("recursive-dispatch", SESSION, 6)]);
    assert_eq!(tree(&project), ["1 running", "2 running", "3 returned"]);
}

#[test]
fn stream_json_may_be_one_array_and_a_result_ends_it() {
    let result = json!({"type": "result", "subtype": "success", "session_id": "s"});
    let array = format!("[\n{},\n{},\n{result}\n]", streamed()[0], streamed()[1]);
    Project::new().file("run.json", array).check(&["run.json"]).finds(&[("abandoned-agent", "run.json", 3)]);
}

#[test]
fn a_result_is_salvaged_from_a_damaged_line() {
    let result = completed(290, "c1", "a1");
    for line in [
        format!("{{\"type\":\"us{result}"),
        format!("\0\0\0{result}"),
        format!("{}{result}", says(295, "Hm.")),
    ] {
        let project = Project::new();
        project.file(SESSION, format!("{}\n{line}\n{}\n", dispatches(300, "c1", "Sort"), says(60, "Next.")));
        project.check(&[]).finds(&[("malformed-jsonl", SESSION, 2)]);
    }
}

#[test]
fn a_compactions_copy_of_a_dispatch_does_not_take_its_place() {
    let (project, nested) = (session(&[dispatches(9, "c1", "p7-totals")]), dispatches(7, "c2", "Look"));
    agent_file(&project, "acompact-1", &json!({}), std::slice::from_ref(&nested));
    agent_file(&project, "b1", &json!({"toolUseId": "c1"}), &[nested]);
    project.check(&[]).finds(&[("recursive-dispatch", "sessions/s/subagents/agent-b1.jsonl", 1)]);
}

#[test]
fn a_warm_up_beside_an_empty_session_is_no_agent() {
    let project = session(&[]);
    project.file("sessions/agent-warm.jsonl", own("warm", &[hears(9, "Warmup"), says(9, "Ready.")]));
    assert!(tree(&project).is_empty());
}
