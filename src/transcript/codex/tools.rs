//! The agent tools of both versions, and their outputs.

use super::header::last_segment;
use super::rollout::Rollout;
use crate::config::Settings;
use crate::json::{Index, Json};
use crate::transcript::content;
use crate::transcript::event::{Dispatch, Evidence, Kind, Who};
use crate::transcript::speech::{self, Origin};
use crate::transcript::stream::{Call, Stream, digest};
use crate::words;

pub enum Pending {
    Spawn,
    Wait,
    /// The place of an event that is taken back if the call fails.
    Attempt(Option<usize>),
    Resume(String, Option<usize>),
}

impl Rollout<'_> {
    pub fn call(&mut self, item: Json<'_>, at: &Origin<'_>) {
        let [tool, arguments] = item.pick(["name", "arguments"]);
        let (tool, Some(id)) = (tool.text(), at.id) else { return };
        let tool = tool.rsplit('.').next().unwrap_or_default();
        let is_spawn = self.settings.protocol.is_dispatch_tool(tool);
        let is_ours = tool.ends_with("_agent")
            || matches!(tool, "wait" | "send_input" | "send_message" | "followup_task");
        if !(is_spawn || is_ours) || self.stream.calls.contains_key(id) || self.pending.contains_key(id) {
            return;
        }
        let (encoded, mut index) = (arguments.text(), Index::default());
        let arguments = if arguments.is_object() { arguments } else { index.read(&encoded) };
        let target = self.resolve(&arguments.any(["target", "id", "agent_id"]).text());
        let body = content::joined(arguments.any(["message", "items"]));
        let pending = match tool {
            _ if is_spawn => self.spawn(tool, id, arguments, &body, at),
            "wait" | "wait_agent" => Pending::Wait,
            "close_agent" => Pending::Attempt(self.stream.tell(at, tool, &target, Kind::Closed)),
            "interrupt_agent" => Pending::Attempt(self.stream.tell(at, tool, &target, Kind::Stopped)),
            "send_input" | "send_message" | "followup_task" => {
                Pending::Attempt(send(&mut self.stream, tool, &target, &body, at, self.settings))
            }
            "resume_agent" => {
                let event = self.stream.tell(at, tool, &target, |to| Kind::Message { to, is_work: true });
                Pending::Resume(target, event)
            }
            _ => return,
        };
        self.pending.insert(id.to_owned(), pending);
    }

    fn spawn(&mut self, tool: &str, id: &str, arguments: Json<'_>, body: &str, at: &Origin<'_>) -> Pending {
        let name = words::headline(last_segment(&arguments.get("task_name").text()));
        let is_first_version = name.is_empty();
        let call = Call {
            clue: Some(digest((&*self.header.identity.id, &*name))),
            is_doubtful: true,
            ..Call::default()
        };
        let dispatch = Dispatch {
            call: id.to_owned(),
            name,
            kind: words::headline(&arguments.get("agent_type").text()),
            prompt: if is_first_version { words::headline(body) } else { String::new() },
            is_background: true,
            holds_slot: is_first_version,
            evidence: Evidence::Partial,
            ..Dispatch::default()
        };
        self.stream.dispatch(tool, at, dispatch, call);
        Pending::Spawn
    }

    /// The host says that a spawn has made the thread `child`.
    pub fn started(&mut self, call: &str, child: &str) {
        if let Some((dispatch, known)) = self.stream.dispatched(call).filter(|_| !child.is_empty()) {
            dispatch.id = child.to_owned();
            known.is_doubtful = false;
            self.children.insert(dispatch.name.clone(), call.to_owned());
        }
    }

    /// The call, id or name that an id or an agent path stands for.
    pub fn resolve(&self, target: &str) -> String {
        let name = last_segment(target);
        let own_path = if self.header.agent_path.is_empty() { "/root" } else { &self.header.agent_path };
        let is_child = target == name
            || target.strip_prefix(own_path).and_then(|rest| rest.strip_prefix('/')) == Some(name);
        self.children
            .get(name)
            .filter(|_| is_child && !name.is_empty())
            .map_or(name, String::as_str)
            .to_owned()
    }

    pub fn output(&mut self, output: Json<'_>, at: &Origin<'_>) {
        let Some((id, pending)) = at.id.and_then(|id| self.pending.remove_entry(id)) else { return };
        let (text, mut index) = (content::joined(output), Index::default());
        let answer = if output.is_object() { output } else { index.read(&text) };
        let has_failed = is_failure(&text, answer);
        match pending {
            Pending::Spawn => self.spawned(&id, answer, at),
            Pending::Wait => {
                for (agent, status) in answer.get("status").fields() {
                    let target = self.resolve(&agent.text());
                    report_status(&mut self.stream, &target, status, at);
                }
            }
            Pending::Attempt(Some(event)) | Pending::Resume(_, Some(event)) if has_failed => {
                // An agent that cannot be found holds no slot.
                let is_gone = text.contains("not found");
                self.stream.events[event]
                    .take_if(|event| !(is_gone && matches!(event.kind, Kind::Closed(_))));
            }
            Pending::Attempt(_) => {}
            Pending::Resume(target, _) => {
                // It holds a slot again, and is idle until it is sent something.
                self.stream.tell(at, "resumed", &target, Kind::Resumed);
                if answer.get("status").text() != "running" {
                    self.stream.tell(at, "idle", &target, Kind::Returned);
                }
            }
        }
    }

    fn spawned(&mut self, id: &str, answer: Json<'_>, at: &Origin<'_>) {
        let Some((dispatch, call)) = self.stream.dispatched(id) else { return };
        let [agent_id, path, nickname] = answer.pick(["agent_id", "task_name", "nickname"]).map(Json::owned);
        if agent_id.is_none() && path.is_none() {
            call.ended = at.time.filter(|_| call.is_doubtful);
            return;
        }
        call.is_doubtful = false;
        dispatch.holds_slot = path.is_none();
        if let Some(agent_id) = agent_id {
            dispatch.id = agent_id;
        }
        if dispatch.name.is_empty() {
            dispatch.name = words::headline(last_segment(&path.or(nickname).unwrap_or_default()));
        }
        self.children.insert(dispatch.name.clone(), id.to_owned());
    }
}

/// The tools answer in JSON or with nothing, and fail in words.
fn is_failure(text: &str, answer: Json<'_>) -> bool {
    const SIGNS: [&str; 8] =
        ["fail", "error", "not found", "invalid", "cannot", "can't", "unknown", "is closed"];
    let text = text.to_lowercase();
    answer.get("error").exists() || (!answer.exists() && SIGNS.iter().any(|sign| text.contains(sign)))
}

pub fn send(
    stream: &mut Stream,
    tool: &str,
    target: &str,
    body: &str,
    at: &Origin<'_>,
    settings: &Settings,
) -> Option<usize> {
    // `send_message` only leaves a note, and starts no turn.
    let is_work = tool != "send_message" && speech::is_work(body, &settings.protocol);
    let event = (!target.is_empty()).then(|| {
        let mark = stream.mark(at, &format!("{tool}({target})"));
        stream.push(mark, Kind::Message { to: Who::Id(target.to_owned()), is_work })
    });
    stream.hear(body, at, settings);
    event
}

/// A status is a word, `{"completed": "…"}` or `{"status": "completed"}`.
pub fn report_status(stream: &mut Stream, target: &str, status: Json<'_>, at: &Origin<'_>) {
    let status = status.get("status").or(status);
    let word = status.fields().next().map_or(status, |(key, _)| key).text();
    let change = match &*word {
        "completed" | "errored" => Kind::Returned,
        "interrupted" => Kind::Stopped,
        "shutdown" | "not_found" => Kind::Closed,
        _ => return,
    };
    stream.tell(at, &word, target, change);
}

/// What a finished call of an agent tool, other than a spawn, shows of its agents.
pub fn collaboration(stream: &mut Stream, item: Json<'_>, at: &Origin<'_>) {
    let [tool, status, receivers, states] =
        item.pick(["tool", "status", "receiver_thread_ids", "agents_states"]);
    match &*tool.text() {
        "wait" | "wait_agent" => {
            states.fields().for_each(|(agent, status)| report_status(stream, &agent.text(), status, at));
        }
        "close_agent" if status.text() != "failed" => {
            receivers
                .items()
                .for_each(|agent| _ = stream.tell(at, "close_agent", &agent.text(), Kind::Closed));
        }
        _ => {}
    }
}
