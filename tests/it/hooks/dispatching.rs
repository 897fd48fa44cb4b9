//! `PreToolUse`.

use serde_json::{Value, json};

use super::{Session, is_silent};
use crate::project::{Project, Run, ago};

fn ask(session: &Session<'_>, caller: Option<&str>, description: &str) -> Run {
    let call = json!({"agent_id": caller, "tool_name": "Agent", "tool_input": {"description": description}});
    session.send("PreToolUse", call)
}

#[track_caller]
fn is_denied(run: Run, why: &str) {
    assert_eq!(run.exits(0).prints(why).json()["hookSpecificOutput"]["permissionDecision"], "deny");
}

#[test]
fn a_dispatch_is_denied_only_where_it_breaks_the_levels() {
    let project = Project::new();
    let session = Session::new(&project, "s1");
    session.describe("a8", "P8-api endpoints", None);
    session.describe("a7", "Write the schema", Some("a8"));
    is_silent(ask(&session, None, "P9-shop lead"));
    is_silent(ask(&session, Some("a8"), "P7-schema tables"));
    is_silent(ask(&session, Some("of-unknown-level"), "P8-b"));
    is_denied(ask(&session, Some("a8"), "P8-web pages"), "a P8 may dispatch only P7s");
    is_denied(ask(&session, Some("a7"), "Look something up"), "may dispatch nobody");
    is_silent(session.send("PreToolUse", json!({"agent_id": "a7", "tool_name": "Bash"})));
    assert!(project.names_in(".").is_empty());
}

#[test]
fn a_director_or_the_configuration_allows_more() {
    let project = Project::new();
    let session = Session::new(&project, "s1");
    session.describe("a1", "Plan", None);
    session.describe("a2", "Build", Some("a1"));
    is_denied(ask(&session, Some("a2"), "Look"), "3 deep, and max-depth is 2");
    for allowing in ["max-depth = 3", "[rules]\nrecursive-dispatch = \"off\""] {
        project.file("teardown.toml", allowing);
        is_silent(ask(&session, Some("a2"), "Look"));
    }
    project.file("teardown.toml", "[hook]\nmode = \"warn\"");
    let warned = ask(&session, Some("a2"), "Look").exits(0).json();
    assert_eq!(warned.as_object().unwrap().keys().collect::<Vec<_>>(), ["systemMessage"]);
    project.file("teardown.toml", "");
    session.says(None, "[P10-PLAN] Two teams.");
    is_silent(ask(&session, Some("a2"), "Look"));
}

#[test]
fn codex_agents_are_known_by_their_rollouts() {
    let project = super::project_with_registry();
    let rollout = |id: &str| {
        project.home.join(format!(".codex/sessions/2026/06/15/rollout-2026-06-15T11-00-00-{id}.jsonl"))
    };
    for (id, parent, path) in [("t8", "t0", "/root/p8_api"), ("t7", "t8", "/root/p8_api/p7_sql")] {
        let source = json!({"subagent": {"thread_spawn": {"parent_thread_id": parent, "agent_path": path}}});
        let meta = json!({"id": id, "session_id": "t0", "source": source});
        project.file(
            rollout(id),
            format!("{}\n", json!({"timestamp": ago(5), "type": "session_meta", "payload": meta})),
        );
    }
    let send = |event: &str, id: &str, input: Value| {
        let payload = json!({
            "hook_event_name": event, "session_id": "t0", "agent_id": id, "transcript_path": rollout(id),
            "tool_name": "collaborationspawn_agent", "tool_input": input,
        });
        project.run_with_input(&["hook", "codex"], payload.to_string())
    };
    is_silent(send("PreToolUse", "t8", json!({"task_name": "p7_sql"})));
    is_denied(send("PreToolUse", "t7", json!({"task_name": "columns"})), "a P7 may dispatch nobody");
    for id in ["t8", "t7"] {
        is_silent(send("SubagentStart", id, Value::Null));
    }
    assert_eq!([&project.records()[1]["name"], &project.records()[1]["parent"]], ["p7_sql", "t8"]);
    for id in ["t7", "t8"] {
        is_silent(send("SubagentStop", id, Value::Null));
    }
    assert_eq!(super::registered(&project), ["t8"]);
}

#[test]
fn dispatch_tools_are_guarded_too() {
    let project = Project::new();
    let session = Session::new(&project, "s1");
    session.describe("a7", "P7-schema tables", None);
    let call = json!({"agent_id": "a7", "tool_name": "delegate", "tool_input": {"description": "Look"}});
    is_silent(session.send("PreToolUse", call.clone()));
    project.file("teardown.toml", "[protocol]\ndispatch-tools = ['delegate']");
    is_denied(session.send("PreToolUse", call), "may dispatch nobody");
}

#[test]
fn a_bare_level_counts_only_where_the_protocol_runs() {
    let project = Project::new();
    let session = Session::new(&project, "s1");
    session.describe("a1", "P7: permissions", None);
    is_silent(ask(&session, None, "P10 latency regression"));
    is_silent(ask(&session, None, "p10_latency"));
    is_silent(ask(&session, Some("a1"), "Find the middleware"));
    session.says(None, "[P9-分配] 两个人。");
    is_silent(ask(&session, None, "P10 latency regression"));
    is_denied(ask(&session, Some("a1"), "Find the middleware"), "a P7 may dispatch nobody");
}
