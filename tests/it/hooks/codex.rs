//! Every event, as Codex sends it.

use std::cell::Cell;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::{is_silent, logged, project_with_registry, registered};
use crate::claude_records::{lines, with};
use crate::codex_records::{event, message, record, tool};
use crate::project::{Project, Run, ago};

const ROOT: &str = "root";
const ACCEPTANCE: &str = "[P9-ACCEPT] P8-api passed.";
const TEARDOWN: &str = "[TEARDOWN] p8_api | reason: all_tasks_completed | release_resources: true";

/// One session of Codex. An agent's thread id is its name with `t-` before it.
struct Session<'a> {
    project: &'a Project,
    /// How many minutes before `NOW` things happen.
    age: Cell<u64>,
}

impl<'a> Session<'a> {
    fn new(project: &'a Project, age: u64) -> Self {
        let session = Self { project, age: Cell::new(age) };
        let meta = json!({"id": ROOT, "session_id": ROOT, "source": "cli", "cwd": project.root});
        session.write(ROOT, &[record(age, "session_meta", meta), event(age, "task_started")]);
        session
    }

    fn file(&self, thread: &str) -> PathBuf {
        self.project.home.join(format!(".codex/sessions/2026/06/15/rollout-{thread}.jsonl"))
    }

    fn write(&self, thread: &str, records: &[Value]) {
        let earlier = std::fs::read_to_string(self.file(thread)).unwrap_or_default();
        self.project.aged(self.file(thread), self.age.get(), earlier + &lines(records));
    }

    fn says(&self, text: &str) {
        self.write(ROOT, &[message(self.age.get(), "assistant", text)]);
    }

    /// Sends an event that happens in `thread`.
    fn send(&self, thread: &str, event: &str, fields: Value) -> Run {
        let payload = json!({
            "hook_event_name": event, "session_id": ROOT, "cwd": self.project.root,
            "transcript_path": self.file(thread), "agent_id": (thread != ROOT).then_some(thread),
        });
        let args = ["hook", "codex", "--now", &ago(self.age.get())];
        self.project.run_with_input(&args, with(payload, fields).to_string())
    }

    /// Starts an agent with the version 2 tools. Each spawn takes a minute, which keeps the calls' ids apart.
    fn spawn(&self, parent: &str, path: &str) {
        let (age, name) = (self.age.replace(self.age.get() - 1), path.rsplit('/').next().unwrap());
        let thread = format!("t-{name}");
        self.write(parent, &tool(age, "spawn_agent", json!({"task_name": name}), json!({"task_name": path})));
        let source = json!({"subagent": {"thread_spawn": {"parent_thread_id": parent, "agent_path": path}}});
        let meta = json!({"id": thread, "session_id": ROOT, "source": source});
        self.write(&thread, &[record(age, "session_meta", meta), event(age, "task_started")]);
        is_silent(self.send(&thread, "SubagentStart", json!({"agent_type": "default"})));
    }

    /// The return of one of the root's agents. Its event names the parent's rollout as well as its own.
    fn finish(&self, thread: &str) {
        self.write(thread, &[event(self.age.get(), "task_complete")]);
        let fields = json!({"agent_id": thread, "agent_transcript_path": self.file(thread)});
        is_silent(self.send(ROOT, "SubagentStop", fields));
    }

    fn ask(&self, thread: &str, name: &str) -> Run {
        let call = json!({"tool_name": "collaborationspawn_agent", "tool_input": {"task_name": name}});
        self.send(thread, "PreToolUse", call)
    }

    fn stop(&self, last_words: &str) -> Run {
        self.send(ROOT, "Stop", json!({"stop_hook_active": false, "last_assistant_message": last_words}))
    }
}

fn with_a_returned_p8(project: &Project) -> Session<'_> {
    let session = Session::new(project, 9);
    session.spawn(ROOT, "/root/p8_api");
    session.finish("t-p8_api");
    session
}

#[test]
fn an_agent_is_registered_and_cleaned_up_and_a_p8_waits() {
    let project = project_with_registry();
    let session = with_a_returned_p8(&project);
    session.spawn(ROOT, "/root/counter");
    let record = &project.records()[1];
    assert_eq!([&record["agent_id"], &record["name"], &record["session_id"]], ["t-counter", "counter", ROOT]);
    assert_eq!(record["transcript_path"], json!(session.file("t-counter")));
    session.finish("t-counter");
    assert_eq!(registered(&project), ["t-p8_api"]);
    assert_eq!(logged(&project), ["t-counter returned"]);
    assert_eq!(project.names_in("data"), ["active-agents.json", "agent-t-p8_api.state", "teardown.jsonl"]);
}

#[test]
fn a_version_1_spawn_registers_the_agent_in_its_response() {
    let project = project_with_registry();
    let session = Session::new(&project, 9);
    let called = |tool: &str| {
        let response = json!({"agent_id": "t1", "nickname": "Ada"}).to_string();
        is_silent(session.send(ROOT, "PostToolUse", json!({"tool_name": tool, "tool_response": response})));
    };
    called("multi_agent_v1wait_agent");
    assert!(registered(&project).is_empty());
    called("spawn_agent");
    assert_eq!([&project.records()[0]["agent_id"], &project.records()[0]["name"]], ["t1", "Ada"]);
}

#[test]
fn a_tool_call_keeps_an_agent_and_the_lead_hears_once_of_a_silent_one() {
    let project = project_with_registry();
    let session = Session::new(&project, 50);
    for name in ["p8_beating", "p8_silent"] {
        session.spawn(ROOT, &format!("/root/{name}"));
        session.finish(&format!("t-{name}"));
    }
    session.age.set(0);
    let tool_call = |thread| session.send(thread, "PostToolUse", json!({"tool_name": "Bash"}));
    is_silent(tool_call("t-p8_beating"));
    let reply = tool_call(ROOT).exits(0).prints("1 agent has gone stale: p8_silent.").json();
    assert!(reply["hookSpecificOutput"]["additionalContext"].is_string(), "{reply}");
    is_silent(tool_call(ROOT));
}

#[test]
fn a_dispatch_too_deep_is_denied_unless_the_root_is_a_director() {
    let project = project_with_registry();
    let session = Session::new(&project, 9);
    session.spawn(ROOT, "/root/plan");
    is_silent(session.ask("t-plan", "build"));
    session.spawn("t-plan", "/root/plan/build");
    let reply = session.ask("t-build", "look").exits(0).prints("3 deep, and max-depth is 2").json();
    assert_eq!(reply["hookSpecificOutput"]["permissionDecision"], "deny");
    session.says("[P10-PLAN] Two teams.");
    is_silent(session.ask("t-build", "look"));
}

#[test]
fn a_missing_signal_is_asked_for_once_and_then_carried_out() {
    let project = project_with_registry();
    let session = with_a_returned_p8(&project);
    is_silent(session.send(
        ROOT,
        "Stop",
        json!({"stop_hook_active": true, "last_assistant_message": ACCEPTANCE}),
    ));
    assert_eq!(session.stop(ACCEPTANCE).exits(0).prints(TEARDOWN).json()["decision"], "block");
    session.says(ACCEPTANCE);
    is_silent(session.stop(ACCEPTANCE));
    assert_eq!(registered(&project), ["t-p8_api"]);
    is_silent(session.stop(TEARDOWN));
    assert!(registered(&project).is_empty());
    assert_eq!(logged(&project), ["t-p8_api all_tasks_completed"]);
}

#[test]
fn warn_mode_only_tells_the_user() {
    let project = project_with_registry();
    project.file("teardown.toml", "[hook]\nmode = \"warn\"");
    let session = with_a_returned_p8(&project);
    for run in [session.ask("t-p8_api", "p8_web"), session.stop(ACCEPTANCE)] {
        assert_eq!(run.exits(0).json().as_object().unwrap().keys().collect::<Vec<_>>(), ["systemMessage"]);
    }
}

#[test]
fn the_end_of_a_session_is_audited_and_releases_only_its_own() {
    let project = project_with_registry();
    let session = with_a_returned_p8(&project);
    session.spawn(ROOT, "/root/indexer");
    session.says(ACCEPTANCE);
    project.at_now(&["register", "theirs", r#"{"session_id": "other"}"#]).exits(0);
    let run = session.send(ROOT, "SessionEnd", json!({"reason": "other"})).exits(1);
    assert_eq!(run.complains("[missing-release] p8_api").complains("[abandoned-agent] indexer").stdout, "");
    assert_eq!(registered(&project), ["theirs"]);
    assert_eq!(logged(&project), ["t-p8_api session_ended", "t-indexer session_ended"]);
}

#[test]
fn new_work_registers_an_agent_again() {
    let project = project_with_registry();
    let session = Session::new(&project, 10);
    session.spawn(ROOT, "/root/worker");
    session.finish("t-worker");
    assert!(registered(&project).is_empty());
    session.age.set(5);
    let call = json!({"tool_name": "collaborationfollowup_task", "tool_input": {"target": "worker"}});
    is_silent(session.send(ROOT, "PostToolUse", call));
    assert_eq!(registered(&project), ["t-worker"]);
}
