//! The `task_*` records of stream-json, which are all that it shows of agents below the first level.

use super::file::File;
use super::notices::change_of;
use crate::json::Json;
use crate::transcript::event::{Dispatch, Evidence, Kind};
use crate::transcript::speech::Origin;
use crate::transcript::stream::{Call, Moment};
use crate::words;

impl File<'_> {
    /// Notes who made the dispatches among an agent's events from `first` on.
    pub fn note_callers(&mut self, agent: usize, first: usize) {
        for event in self.agents[agent].stream.events[first..].iter().flatten() {
            if let Kind::Dispatch(dispatch) = &event.kind {
                self.callers.insert(dispatch.call.clone(), agent);
            }
        }
    }

    /// Returns whether the record may have given an event.
    pub fn task(&mut self, record: Json<'_>, at: &Origin<'_>) -> bool {
        let [subtype, task, status, patch] = record.pick(["subtype", "task_id", "status", "patch"]);
        let Some(task) = task.word() else { return false };
        match &*subtype.text() {
            "task_started" if self.tasks.contains_key(&*task) => {
                self.agents[0].stream.tell(at, "task_started", &task, Kind::Resumed);
            }
            "task_started" => self.start(record, &task, at),
            "task_progress" => {
                let call = self.tasks.get(&*task).cloned().unwrap_or_default();
                if let Some((_, call)) = self.dispatched(&call) {
                    call.progress = Some((Moment::from(at), true));
                }
                return false;
            }
            "task_notification" | "task_updated" => {
                if let Some(change) = change_of(&status.or(patch.get("status")).text()) {
                    let call = self.tasks.get(&*task).cloned().unwrap_or_default();
                    if let Some((dispatch, _)) = self.dispatched(&call) {
                        dispatch.is_awaited = false;
                    }
                    self.agents[0].stream.tell(at, "task_notification", &task, change);
                }
            }
            _ => return false,
        }
        true
    }

    fn dispatched(&mut self, call: &str) -> Option<(&mut Dispatch, &mut Call)> {
        self.agents[*self.callers.get(call)?].stream.dispatched(call)
    }

    fn start(&mut self, record: Json<'_>, task: &str, at: &Origin<'_>) {
        let [call, parent, task_type, kind, description, prompt, background] = record.pick([
            "tool_use_id",
            "parent_task_id",
            "task_type",
            "subagent_type",
            "description",
            "prompt",
            "is_backgrounded",
        ]);
        let call = call.owned().unwrap_or_else(|| task.to_owned());
        let is_agent = task_type.text() == "local_agent" || (!task_type.exists() && kind.exists());
        if let Some((dispatch, _)) = self.dispatched(&call) {
            dispatch.id = task.to_owned();
            dispatch.is_background |= background.is_true();
        } else if let Some(parent) = self.tasks.get(&*parent.text()).cloned().filter(|_| is_agent) {
            let dispatch = Dispatch {
                call: call.clone(),
                id: task.to_owned(),
                kind: kind.text().into_owned(),
                description: words::headline(&description.text()),
                prompt: words::headline(&prompt.text()),
                is_background: background.is_true(),
                is_awaited: !background.is_true(),
                evidence: Evidence::Partial,
                ..Dispatch::default()
            };
            let index = self.agent_of_call(&parent);
            self.agents[index].stream.touch(at);
            self.agents[index].stream.dispatch("Agent", at, dispatch, Call::default());
            self.callers.insert(call.clone(), index);
        } else {
            return;
        }
        self.tasks.insert(task.to_owned(), call);
    }
}
