//! How the host tells a parent that a background agent or a teammate is done.

use super::agent::AgentReader;
use crate::json::{Index, Json};
use crate::model::{AgentRef, EventKind};
use crate::transcript::{Origin, content, digest, tagged};

/// Each kind of notice, and the element that names its agent.
const NOTICES: [[&str; 4]; 2] = [
    ["<task-notification>", "</task-notification>", "<task-id>", "</task-id>"],
    ["<agent-notification>", "</agent-notification>", "<agent-id>", "</agent-id>"],
];

/// What a task's status means for its agent. A failure is a return too: the parent has heard of it.
pub fn change_of(status: &str) -> Option<fn(AgentRef) -> EventKind> {
    match status {
        "" | "running" | "pending" | "started" | "in_progress" | "paused" => None,
        "killed" | "stopped" | "cancelled" => Some(EventKind::Stopped),
        _ => Some(EventKind::Returned),
    }
}

/// The name in `name@team` or `@name`.
pub fn teammate(address: &str) -> &str {
    address.split('@').find(|part| !part.is_empty()).unwrap_or_default()
}

impl AgentReader<'_> {
    pub fn queue(&mut self, record: Json<'_>, at: &Origin<'_>) {
        let [operation, content] = record.get_many(["operation", "content"]);
        self.notices(&content::joined(content), operation.text() == "enqueue", at);
    }

    pub fn attachment(&mut self, attachment: Json<'_>, at: &Origin<'_>) {
        let [kind, prompt, task, status, hook] =
            attachment.get_many(["type", "prompt", "taskId", "status", "hookName"]);
        self.hook_ran(hook, at);
        match &*kind.text() {
            "queued_command" => self.notices(&content::joined(prompt), false, at),
            "task_status" => {
                if let Some(change) = change_of(&status.text()) {
                    self.log.push_state_change(at, "task_status", &task.text(), change);
                }
            }
            "teammate_mailbox" => {
                for message in attachment.get("messages").items() {
                    self.teammate_message(&message.get("from").text(), &message.get("text").text(), at);
                }
            }
            _ => {}
        }
    }

    pub fn notices(&mut self, text: &str, is_enqueued: bool, at: &Origin<'_>) {
        if !text.contains('<') {
            return;
        }
        for [open, close, open_id, close_id] in NOTICES {
            for notice in tagged(text, open, close) {
                // The agent's report comes after these fields, and may quote anything.
                let fields = content::split(notice, "<result>").map_or(notice, |(fields, _)| fields);
                let status = tagged(fields, "<status>", "</status>").next().unwrap_or_default();
                let Some(change) = change_of(status).filter(|_| self.is_first_sighting(notice, is_enqueued))
                else {
                    continue;
                };
                let call = tagged(fields, "<tool-use-id>", "</tool-use-id>").next().unwrap_or_default();
                if let Some((dispatch, _)) = self.log.dispatched(call)
                    && let Some(path) = tagged(notice, "<worktreePath>", "</worktreePath>").last()
                {
                    dispatch.worktree = Some(path.into());
                }
                for id in tagged(fields, open_id, close_id) {
                    if let Some((dispatch, _)) =
                        self.log.dispatched(call).filter(|(known, _)| known.id.is_empty())
                    {
                        dispatch.id = id.to_owned();
                    }
                    self.log.push_state_change(at, "notification", id, change);
                    self.told(
                        id,
                        status,
                        content::split(notice, "<result>").map_or("", |(_, report)| report),
                        at,
                    );
                    self.task_ended(id, at);
                    if is_enqueued {
                        self.early_notices.insert(id.to_owned(), (at.time, change));
                    }
                }
            }
        }
        for message in tagged(text, "<teammate-message ", "</teammate-message>") {
            let sender = tagged(message, "teammate_id=\"", "\"").next().unwrap_or_default();
            let body = message.split_once("\">").map_or("", |(_, body)| body);
            if self.is_first_sighting(message, is_enqueued) {
                self.teammate_message(sender, body, at);
            }
        }
    }

    /// A notice counts when it is queued. It can be delivered much later, after the agent has been resumed.
    fn is_first_sighting(&mut self, notice: &str, is_enqueued: bool) -> bool {
        if is_enqueued {
            self.enqueued.insert(digest(notice));
        }
        is_enqueued || !self.enqueued.contains(&digest(notice))
    }

    fn teammate_message(&mut self, sender: &str, body: &str, at: &Origin<'_>) {
        let mut index = Index::default();
        let body = index.read(body.trim());
        let [kind, words, written] = body.get_many(["type", "message", "timestamp"]).map(Json::text);
        let sender = teammate(sender);
        match &*kind {
            "shutdown_approved" => self.log.push_state_change(at, "shutdown", sender, EventKind::Closed),
            "teammate_terminated" if sender == "system" => {
                let named = body.first_of(["from", "name", "teammate_id"]).text();
                let name =
                    if named.is_empty() { words.split(" has ").next().unwrap_or_default() } else { &named };
                self.log.push_state_change(at, "shutdown", teammate(name), EventKind::Closed)
            }
            "teammate_terminated" => self.log.push_state_change(at, "shutdown", sender, EventKind::Closed),
            // It is waiting for permission, or for its plan to be approved.
            request if request.ends_with("_request") => None,
            // A lead that writes to its teammate has not returned.
            _ if !self.log.is_root() && !self.has_dispatched(sender) => None,
            _ => {
                let at = Origin { time: self.settings.zone.parse(&written).or(at.time), ..*at };
                self.log.push_state_change(&at, "teammate-message", sender, EventKind::Idle)
            }
        };
    }

    fn has_dispatched(&self, name: &str) -> bool {
        self.names.contains(&digest(name))
    }
}
