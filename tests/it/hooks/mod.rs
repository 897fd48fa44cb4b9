//! The agent hooks, fed the payloads and files that a host would give them.

mod agreement;
mod alive;
mod budget;
mod codex;
mod dispatching;
mod installed;
mod lifecycle;
mod markers;
mod stopping;

use std::cell::Cell;
use std::io::Write;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::project::{Project, Run, ago};
use crate::registry::{REGISTRY, texts};

/// A project whose hooks keep their registry in `data/`.
fn project_with_registry() -> Project {
    let project = Project::new();
    project.file(REGISTRY, r#"{"agents": []}"#);
    project
}

fn registered(project: &Project) -> Vec<String> {
    texts(&project.records(), "agent_id").into_iter().map(str::to_owned).collect()
}

/// Each log line as `agent reason`.
fn logged(project: &Project) -> Vec<String> {
    let line = |line: &Value| format!("{} {}", line["agent"], line["reason"]).replace('"', "");
    project.log_lines().iter().map(line).collect()
}

#[track_caller]
fn is_silent(run: Run) {
    assert_eq!((run.status, run.stdout.as_str(), run.stderr.as_str()), (0, "", ""));
}

/// One session of Claude Code.
struct Session<'a> {
    project: &'a Project,
    id: &'a str,
    /// How many minutes before `NOW` things happen.
    age: Cell<u64>,
    records: Cell<u32>,
}

impl<'a> Session<'a> {
    fn new(project: &'a Project, id: &'a str) -> Self {
        let session = Self { project, id, age: Cell::new(0), records: Cell::new(0) };
        session.write(None, "user", json!("Go."), Value::Null);
        session
    }

    fn file(&self, agent: Option<&str>) -> PathBuf {
        let folder = self.project.home.join(".claude/projects/shop");
        match agent {
            None => folder.join(format!("{}.jsonl", self.id)),
            Some(agent) => folder.join(format!("{}/subagents/agent-{agent}.jsonl", self.id)),
        }
    }

    fn write(&self, agent: Option<&str>, role: &str, content: Value, result: Value) {
        self.records.set(self.records.get() + 1);
        let record = json!({
            "type": role, "sessionId": self.id, "uuid": format!("{}-{}", self.id, self.records.get()),
            "parentUuid": null, "isSidechain": agent.is_some(), "agentId": agent, "timestamp": ago(self.age.get()),
            "message": {"role": role, "content": content}, "toolUseResult": result,
        });
        let path = self.file(agent);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        writeln!(std::fs::File::options().append(true).create(true).open(path).unwrap(), "{record}").unwrap();
    }

    fn says(&self, agent: Option<&str>, text: &str) {
        self.write(agent, "assistant", json!([{"type": "text", "text": text}]), Value::Null);
    }

    fn payload(&self, event: &str, mut fields: Value) -> String {
        fields["hook_event_name"] = event.into();
        fields["session_id"] = self.id.into();
        fields["cwd"] = json!(self.project.root);
        fields["transcript_path"] = json!(self.file(None));
        fields.to_string()
    }

    fn send(&self, event: &str, fields: Value) -> Run {
        let now = ago(self.age.get());
        self.project.run_with_input(&["hook", "claude", "--now", &now], self.payload(event, fields))
    }

    fn describe(&self, id: &str, description: &str, parent: Option<&str>) {
        let meta =
            json!({"description": description, "toolUseId": format!("call-{id}"), "parentAgentId": parent});
        self.project.file(self.file(Some(id)).with_extension("meta.json"), meta.to_string());
    }

    fn post_dispatch(&self, id: &str, description: &str, status: &str) -> Run {
        let response = json!({"status": status, "agentId": id});
        let call = json!({"tool_name": "Agent", "tool_input": {"description": description}, "tool_response": response});
        self.send("PostToolUse", call)
    }

    /// Dispatches an agent in the background, with the records and events that go with it.
    fn launch(&self, id: &str, description: &str) {
        let (call, input) = (format!("call-{id}"), json!({"description": description, "prompt": "Work."}));
        self.write(
            None,
            "assistant",
            json!([{"type": "tool_use", "id": call, "name": "Agent", "input": input}]),
            Value::Null,
        );
        is_silent(self.send("SubagentStart", json!({"agent_id": id, "agent_type": "general-purpose"})));
        self.describe(id, description, None);
        self.write(Some(id), "user", json!("Work."), Value::Null);
        is_silent(self.post_dispatch(id, description, "async_launched"));
        let result = json!([{"type": "tool_result", "tool_use_id": call, "content": "Launched."}]);
        self.write(None, "user", result, json!({"status": "async_launched", "agentId": id}));
    }

    /// The agent's return, as the transcripts have it.
    fn returns(&self, id: &str) {
        self.says(Some(id), "Finished.");
        let notice = format!(
            "<task-notification><task-id>{id}</task-id><status>completed</status></task-notification>"
        );
        self.write(None, "user", json!(notice), Value::Null);
    }

    fn finish(&self, id: &str) {
        self.returns(id);
        is_silent(self.send("SubagentStop", json!({"agent_id": id})));
    }

    fn stop(&self, last_words: &str) -> Run {
        self.send("Stop", json!({"stop_hook_active": false, "last_assistant_message": last_words}))
    }
}

#[test]
fn a_fault_lets_the_agent_go_on_and_says_why() {
    let project = project_with_registry();
    let session = Session::new(&project, "s1");
    let start = session.payload("SubagentStart", json!({"agent_id": "a1"}));
    let goes_on = |args: &[&str], input: &str, why: &str| {
        assert_eq!(project.run_with_input(args, input).exits(0).complains(why).stdout, "");
    };
    for (input, why) in [
        ("", "empty"),
        ("{\"a\":", "in the middle"),
        ("nonsense", "not a JSON object"),
        ("{}", "hook_event_name"),
    ] {
        goes_on(&["hook", "claude"], input, why);
    }
    goes_on(&["hook", "claude", "--nope"], &start, "--nope");
    goes_on(&["hook", "nobody"], &start, "nobody");
    is_silent(session.send("SomethingNew", json!({"tool_input": 5, "agent_id": []})));
    std::fs::remove_file(session.file(None)).unwrap();
    assert_eq!(session.stop("[P9-ACCEPT] P8-a passed.").exits(0).complains("s1.jsonl").stdout, "");
    project.file(REGISTRY, "{");
    let told = project.run_with_input(&["hook", "claude"], &start).exits(0).json();
    assert!(told["systemMessage"].as_str().unwrap().contains("it is damaged"));
    goes_on(&["hook", "claude"], &start, "it is damaged");
    project.file("teardown.toml", "tll = 5");
    goes_on(&["hook", "claude"], &start, "teardown.toml");
}

#[test]
fn a_hook_does_not_wait_for_its_input_to_close() {
    let project = project_with_registry();
    let mut command = project.command(crate::project::PROGRAM);
    let mut hook = command.args(["hook", "claude"]).stdin(std::process::Stdio::piped()).spawn().unwrap();
    let mut input = hook.stdin.take().unwrap();
    let payload = Session::new(&project, "s1").payload("SubagentStart", json!({"agent_id": "a1"}));
    input.write_all(payload.as_bytes()).unwrap();
    assert!(hook.wait().unwrap().success());
    assert_eq!(registered(&project), ["a1"]);
}
