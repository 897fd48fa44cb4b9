//! The `task_*` records of stream-json, which are all that it shows of agents below the first level.

use super::file::FileReader;
use super::notices::change_of;
use crate::base::text;
use crate::json::Json;
use crate::model::{Dispatch, EventKind, Evidence};
use crate::transcript::{DispatchState, LineTime, Origin};

impl FileReader<'_> {
    /// Notes who made the dispatches among an agent's events from `first` on.
    pub fn note_callers(&mut self, agent: usize, first: usize) {
        for event in self.agents[agent].log.events[first..].iter().flatten() {
            if let EventKind::Dispatch(dispatch) = &event.kind {
                self.callers.insert(dispatch.call.clone(), agent);
            }
        }
    }

    /// Returns whether the record may have given an event.
    pub fn task(&mut self, record: Json<'_>, at: &Origin<'_>) -> bool {
        let [subtype, task, status, patch] = record.get_many(["subtype", "task_id", "status", "patch"]);
        let Some(task) = task.non_blank() else { return false };
        match &*subtype.text() {
            "task_started" if self.tasks.contains_key(&*task) => {
                self.agents[0].log.push_state_change(at, "task_started", &task, EventKind::Resumed);
            }
            "task_started" => self.start(record, &task, at),
            "task_progress" => {
                let call = self.tasks.get(&*task).cloned().unwrap_or_default();
                if let Some((_, call)) = self.dispatched(&call) {
                    call.progress = Some((LineTime::from(at), true));
                }
                return false;
            }
            "task_notification" | "task_updated" => {
                if let Some(change) = change_of(&status.or(patch.get("status")).text()) {
                    let call = self.tasks.get(&*task).cloned().unwrap_or_default();
                    if let Some((dispatch, _)) = self.dispatched(&call) {
                        dispatch.is_awaited = false;
                    }
                    self.agents[0].log.push_state_change(at, "task_notification", &task, change);
                }
            }
            _ => return false,
        }
        true
    }

    fn dispatched(&mut self, call: &str) -> Option<(&mut Dispatch, &mut DispatchState)> {
        self.agents[*self.callers.get(call)?].log.dispatched(call)
    }

    fn start(&mut self, record: Json<'_>, task: &str, at: &Origin<'_>) {
        let [call, parent, task_type, kind, description, prompt, background] = record.get_many([
            "tool_use_id",
            "parent_task_id",
            "task_type",
            "subagent_type",
            "description",
            "prompt",
            "is_backgrounded",
        ]);
        let call = call.non_blank_string().unwrap_or_else(|| task.to_owned());
        let is_agent = task_type.text() == "local_agent" || (!task_type.exists() && kind.exists());
        if let Some((dispatch, _)) = self.dispatched(&call) {
            dispatch.id = task.to_owned();
            dispatch.is_background |= background.is_true();
        } else if let Some(parent) = self.tasks.get(&*parent.text()).cloned().filter(|_| is_agent) {
            let dispatch = Dispatch {
                call: call.clone(),
                id: task.to_owned(),
                kind: kind.text().into_owned(),
                description: text::first_line(&description.text()),
                prompt: text::first_line(&prompt.text()),
                briefing: self.settings.protocol.briefing(&prompt.text()),
                is_background: background.is_true(),
                is_awaited: !background.is_true(),
                evidence: Evidence::Partial,
                ..Dispatch::default()
            };
            let index = self.agent_of_call(&parent);
            self.agents[index].log.note_record(at);
            self.agents[index].log.dispatch("Agent", at, dispatch, DispatchState::default());
            self.callers.insert(call.clone(), index);
        } else {
            return;
        }
        self.tasks.insert(task.to_owned(), call);
    }
}
