//! The agent tools of both versions, and their outputs.

use super::collab::{report_status, send};
use super::rollout::{PendingCall, RolloutReader};
use crate::base::text;
use crate::hosts::codex::header::last_segment;
use crate::json::{Index, Json};
use crate::model::{Dispatch, EventKind, Evidence};
use crate::transcript::{DispatchState, Origin, content, digest};

/// Only the first version of the tools has it.
const CLOSE_TOOL: &str = "close_agent";

impl RolloutReader<'_> {
    pub fn call(&mut self, item: Json<'_>, at: &Origin<'_>) {
        let [tool, arguments] = item.get_many(["name", "arguments"]);
        let (tool, Some(id)) = (tool.text(), at.id) else { return };
        let tool = tool.rsplit('.').next().unwrap_or_default();
        let is_spawn = self.settings.protocol.is_dispatch_tool(tool);
        let is_ours = tool.ends_with("_agent")
            || matches!(tool, "wait" | "send_input" | "send_message" | "followup_task");
        if !(is_spawn || is_ours) || self.log.calls.contains_key(id) || self.pending.contains_key(id) {
            return;
        }
        let (encoded, mut index) = (arguments.text(), Index::default());
        let arguments = if arguments.is_object() { arguments } else { index.read(&encoded) };
        let target = self.resolve(&arguments.first_of(["target", "id", "agent_id"]).text());
        let body = content::joined(arguments.first_of(["message", "items"]));
        let pending = match tool {
            _ if is_spawn => self.spawn(tool, id, arguments, &body, at),
            "wait" | "wait_agent" => PendingCall::Wait,
            "close_agent" => {
                PendingCall::Attempt(self.log.push_state_change(at, tool, &target, EventKind::Closed))
            }
            "interrupt_agent" => {
                PendingCall::Attempt(self.log.push_state_change(at, tool, &target, EventKind::Stopped))
            }
            "send_input" | "send_message" | "followup_task" => {
                PendingCall::Attempt(send(&mut self.log, tool, &target, &body, at, self.settings))
            }
            "resume_agent" => {
                let event = self
                    .log
                    .push_state_change(at, tool, &target, |to| EventKind::Message { to, is_work: true });
                PendingCall::Resume(target, event)
            }
            _ => return,
        };
        self.pending.insert(id.to_owned(), pending);
    }

    fn spawn(
        &mut self,
        tool: &str,
        id: &str,
        arguments: Json<'_>,
        body: &str,
        at: &Origin<'_>,
    ) -> PendingCall {
        let name = text::first_line(last_segment(&arguments.get("task_name").text()));
        let is_first_version = name.is_empty();
        let call = DispatchState {
            match_key: Some(digest((&*self.header.identity.id, &*name))),
            is_unconfirmed: true,
            ..DispatchState::default()
        };
        let dispatch = Dispatch {
            call: id.to_owned(),
            name,
            kind: text::first_line(&arguments.get("agent_type").text()),
            prompt: if is_first_version { text::first_line(body) } else { String::new() },
            briefing: self.settings.protocol.briefing(body),
            is_background: true,
            close_tool: is_first_version.then_some(CLOSE_TOOL),
            evidence: Evidence::Partial,
            ..Dispatch::default()
        };
        self.log.dispatch(tool, at, dispatch, call);
        PendingCall::Spawn
    }

    /// The host says that a spawn has made the thread `child`.
    pub fn started(&mut self, call: &str, child: &str) {
        if let Some((dispatch, known)) = self.log.dispatched(call).filter(|_| !child.is_empty()) {
            dispatch.id = child.to_owned();
            known.is_unconfirmed = false;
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
            PendingCall::Spawn => self.spawned(&id, answer, at),
            PendingCall::Wait => {
                for (agent, status) in answer.get("status").fields() {
                    let target = self.resolve(&agent.text());
                    report_status(&mut self.log, &target, status, at);
                }
            }
            PendingCall::Attempt(Some(event)) | PendingCall::Resume(_, Some(event)) if has_failed => {
                // An agent that cannot be found holds no slot.
                let is_gone = text.contains("not found");
                self.log.events[event]
                    .take_if(|event| !(is_gone && matches!(event.kind, EventKind::Closed(_))));
            }
            PendingCall::Attempt(_) => {}
            PendingCall::Resume(target, _) => {
                // It holds a slot again, and is idle until it is sent something.
                self.log.push_state_change(at, "resumed", &target, EventKind::Resumed);
                if answer.get("status").text() != "running" {
                    self.log.push_state_change(at, "idle", &target, EventKind::Returned);
                }
            }
        }
    }

    fn spawned(&mut self, id: &str, answer: Json<'_>, at: &Origin<'_>) {
        let Some((dispatch, call)) = self.log.dispatched(id) else { return };
        let [agent_id, path, nickname] =
            answer.get_many(["agent_id", "task_name", "nickname"]).map(Json::non_blank_string);
        if agent_id.is_none() && path.is_none() {
            call.ended = at.time.filter(|_| call.is_unconfirmed);
            return;
        }
        call.is_unconfirmed = false;
        dispatch.close_tool = path.is_none().then_some(CLOSE_TOOL);
        if let Some(agent_id) = agent_id {
            dispatch.id = agent_id;
        }
        if dispatch.name.is_empty() {
            dispatch.name = text::first_line(last_segment(&path.or(nickname).unwrap_or_default()));
        }
        self.children.insert(dispatch.name.clone(), id.to_owned());
    }
}

/// The tools answer in JSON or with nothing, and fail in words.
fn is_failure(text: &str, answer: Json<'_>) -> bool {
    const SIGNS: [&str; 9] =
        ["fail", "error", "not found", "invalid", "cannot", "can't", "unknown", "is closed", "aborted"];
    let text = text.to_lowercase();
    answer.get("error").exists() || (!answer.exists() && SIGNS.iter().any(|sign| text.contains(sign)))
}
