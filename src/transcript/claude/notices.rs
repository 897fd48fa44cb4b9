//! How the host tells a parent that a background agent or a teammate is done.

use super::turns::Turns;
use crate::json::{Index, Json};
use crate::transcript::content::{self, tagged};
use crate::transcript::event::{Kind, Who};
use crate::transcript::speech::Origin;
use crate::transcript::stream::digest;

/// Each kind of notice, and the element that names its agent.
const NOTICES: [[&str; 4]; 2] = [
    ["<task-notification>", "</task-notification>", "<task-id>", "</task-id>"],
    ["<agent-notification>", "</agent-notification>", "<agent-id>", "</agent-id>"],
];

/// What a task's status means for its agent. A failure is a return too: the parent has heard of it.
pub fn change_of(status: &str) -> Option<fn(Who) -> Kind> {
    match status {
        "" | "running" | "pending" | "started" | "in_progress" | "paused" => None,
        "killed" | "stopped" | "cancelled" => Some(Kind::Stopped),
        _ => Some(Kind::Returned),
    }
}

/// The name in `name@team` or `@name`.
pub fn teammate(address: &str) -> &str {
    address.split('@').find(|part| !part.is_empty()).unwrap_or_default()
}

impl Turns<'_> {
    pub fn queue(&mut self, record: Json<'_>, at: &Origin<'_>) {
        let [operation, content] = record.pick(["operation", "content"]);
        self.notices(&content::joined(content), operation.text() == "enqueue", at);
    }

    pub fn attachment(&mut self, attachment: Json<'_>, at: &Origin<'_>) {
        let [kind, prompt, task, status] = attachment.pick(["type", "prompt", "taskId", "status"]);
        match &*kind.text() {
            "queued_command" => self.notices(&content::joined(prompt), false, at),
            "task_status" => {
                if let Some(change) = change_of(&status.text()) {
                    self.stream.tell(at, "task_status", &task.text(), change);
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
                let change = tagged(fields, "<status>", "</status>").next().and_then(change_of);
                let Some(change) = change.filter(|_| self.is_news(notice, is_enqueued)) else { continue };
                let call = tagged(fields, "<tool-use-id>", "</tool-use-id>").next().unwrap_or_default();
                for id in tagged(fields, open_id, close_id) {
                    if let Some((dispatch, _)) =
                        self.stream.dispatched(call).filter(|(known, _)| known.id.is_empty())
                    {
                        dispatch.id = id.to_owned();
                    }
                    self.stream.tell(at, "notification", id, change);
                }
            }
        }
        for message in tagged(text, "<teammate-message ", "</teammate-message>") {
            let sender = tagged(message, "teammate_id=\"", "\"").next().unwrap_or_default();
            let body = message.split_once("\">").map_or("", |(_, body)| body);
            if self.is_news(message, is_enqueued) {
                self.teammate_message(sender, body, at);
            }
        }
    }

    /// A notice counts when it is queued. It can be delivered much later, after the agent has been resumed.
    fn is_news(&mut self, notice: &str, is_enqueued: bool) -> bool {
        if is_enqueued {
            self.enqueued.insert(digest(notice));
        }
        is_enqueued || !self.enqueued.contains(&digest(notice))
    }

    fn teammate_message(&mut self, sender: &str, body: &str, at: &Origin<'_>) {
        let mut index = Index::default();
        let body = index.read(body.trim());
        let [kind, words] = body.pick(["type", "message"]).map(Json::text);
        let sender = teammate(sender);
        match &*kind {
            "shutdown_approved" => self.stream.tell(at, "shutdown", sender, Kind::Stopped),
            "teammate_terminated" if sender == "system" => {
                let named = body.any(["from", "name", "teammate_id"]).text();
                let name =
                    if named.is_empty() { words.split(" has ").next().unwrap_or_default() } else { &named };
                self.stream.tell(at, "shutdown", teammate(name), Kind::Stopped)
            }
            "teammate_terminated" => self.stream.tell(at, "shutdown", sender, Kind::Stopped),
            // A lead that writes to its teammate has not returned.
            _ if !self.stream.is_root() && !self.has_dispatched(sender) => None,
            _ => self.stream.tell(at, "teammate-message", sender, Kind::Returned),
        };
    }

    fn has_dispatched(&self, name: &str) -> bool {
        self.names.contains(&digest(name))
    }
}
