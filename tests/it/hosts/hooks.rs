//! Each host's hooks, fed payloads about the agents of its recording.

use serde_json::{Value, json};

use super::{Cart, agents_in};
use crate::project::Run;
use crate::registry::{REGISTRY, texts};

const SIGNAL: &str = "[TEARDOWN] p8-cart | reason: all_tasks_completed";

struct Hooked {
    host: &'static str,
    cart: Cart,
    session: String,
    /// The P8, the P7 and the agent below it.
    agents: Vec<String>,
}

impl Hooked {
    fn new(host: &'static str) -> Self {
        let cart = Cart::new(host);
        cart.project.file(REGISTRY, r#"{"agents": []}"#);
        let named = if host == "copilot" { cart.root.parent().unwrap() } else { &cart.root };
        let session = named.file_stem().unwrap().to_str().unwrap().to_owned();
        Self { host, agents: agents_in(cart.run(&["tree"]), &["id"]), cart, session }
    }

    /// The id by which the host names the parent of the agent at this position.
    fn parent_session(&self, agent: usize) -> String {
        let is_own = |name: &&std::path::PathBuf| name.ends_with(format!("{}.jsonl", self.agents[agent]));
        match (self.host, agent) {
            ("codebuddy", _) => {
                let files = super::files_under(&self.cart.sessions);
                files.iter().find(is_own).unwrap().iter().next().unwrap().to_str().unwrap().to_owned()
            }
            ("copilot", 1..) => self.agents[agent - 1].clone(),
            _ => self.session.clone(),
        }
    }

    fn payload(&self, event: &str, agent: Option<usize>) -> Value {
        let (id, cwd) = (agent.map(|agent| &self.agents[agent]), &self.cart.project.root);
        let parent = agent.map(|agent| self.parent_session(agent));
        let input = json!({"name": "helper", "description": "Help out"});
        if self.host != "copilot" {
            let is_codebuddy = self.host == "codebuddy";
            return json!({
                "hook_event_name": event, "session_id": parent.as_ref().unwrap_or(&self.session), "cwd": cwd,
                "transcript_path": self.cart.root, "agent_id": id, "tool_input": input,
                "tool_name": if is_codebuddy { "Agent" } else { "agent" },
                "client": is_codebuddy.then_some("CLI"), "version": "1",
            });
        }
        let mut payload = match event {
            "PreToolUse" => json!({"toolName": "task", "toolArgs": input}),
            "SubagentStart" => json!({"agentName": "general-purpose", "transcriptPath": self.cart.root}),
            _ => json!({"stopReason": "end_turn", "transcriptPath": self.cart.root}),
        };
        (payload["sessionId"], payload["timestamp"]) = (json!(id.unwrap_or(&self.session)), json!(1));
        (payload["agentId"], payload["parentAgentId"], payload["cwd"]) =
            (json!(id), json!(parent), json!(cwd));
        payload
    }

    fn send_to(&self, hook: &str, event: &str, agent: Option<usize>) -> Run {
        let args = ["hook", hook, "--now", "2026-12-25T17:00:00Z"];
        self.cart.project.run_with_input(&args, self.payload(event, agent).to_string()).exits(0)
    }

    fn send(&self, event: &str, agent: Option<usize>) -> Run {
        self.send_to(self.host, event, agent)
    }
}

#[test]
fn a_p7_s_dispatch_is_denied_and_a_p8_s_is_not() {
    for host in ["codebuddy", "qwen", "copilot"] {
        let hooked = Hooked::new(host);
        // Each of them may also be the one that runs Claude Code's hook.
        for hook in [host, "claude"] {
            hooked.send_to(hook, "PreToolUse", Some(1)).prints(r#""permissionDecision":"deny""#);
            assert!(!hooked.send_to(hook, "PreToolUse", Some(0)).stdout.contains("deny"), "{host}");
        }
    }
}

#[test]
fn a_reservation_ends_when_its_agent_shows_in_the_transcript() {
    for host in ["qwen", "copilot"] {
        let hooked = Hooked::new(host);
        let (project, root) = (&hooked.cart.project, &hooked.cart.root);
        project.file("teardown.toml", "max-dispatches = 4");
        let whole = project.read(root);
        project.file(root, whole.lines().next().unwrap());
        assert!(!hooked.send("PreToolUse", None).stdout.contains("deny"), "{host}");
        // The recording has three agents, of which the first is the one that was just let through.
        project.file(root, whole);
        assert!(!hooked.send("PreToolUse", None).stdout.contains("deny"), "{host}");
        hooked.send("PreToolUse", None).prints("max-dispatches");
    }
}

#[test]
fn a_missing_signal_is_asked_for_once() {
    for (host, event) in
        [("codebuddy", "Stop"), ("qwen", "Stop"), ("copilot", "Stop"), ("gemini", "AfterAgent")]
    {
        let hooked = Hooked::new(host);
        hooked.send(event, None).prints(r#""decision":"block""#).prints(SIGNAL);
        assert!(!hooked.send(event, None).stdout.contains("block"), "{host}");
    }
}

#[test]
fn a_nested_agent_is_registered_under_the_root_s_session_and_cleaned_up() {
    for host in ["codebuddy", "qwen", "copilot"] {
        let hooked = Hooked::new(host);
        hooked.send("SubagentStart", Some(0));
        hooked.send("SubagentStart", Some(1));
        let records = hooked.cart.project.records();
        assert_eq!(texts(&records, "name"), ["p8-cart", "p7-totals"], "{host}");
        assert_eq!(texts(&records, "session_id"), [&hooked.session; 2], "{host}");
        assert_eq!(records[1]["parent"], hooked.agents[0], "{host}");
        hooked.send("Stop", None);
        assert_eq!(texts(&hooked.cart.project.records(), "name"), ["p8-cart"], "{host}");
    }
}

#[test]
fn copilot_gets_no_answer_from_claude_code_s_settings_even_with_a_bad_configuration() {
    let project = Hooked::new("copilot").cart.project;
    project.file("teardown.toml", "tll = 5");
    for payload in [
        json!({"hook_event_name": "PreToolUse", "session_id": "s", "timestamp": "now", "tool_name": "Agent"}),
        json!({"sessionId": "s", "timestamp": 1, "agentName": "general-purpose", "agent_id": "a"}),
    ] {
        let run = project.run_with_input(&["hook", "claude"], payload.to_string()).exits(0);
        assert_eq!(run.stdout + &run.stderr, "");
    }
}
