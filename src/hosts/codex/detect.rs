//! Recognises Codex's files.

use super::header::Header;
use super::reader::{EXEC, ROLLOUT};
use crate::hosts::host::Detector;
use crate::json::Json;
use crate::transcript::{Candidate, Format, JsonLayout, SessionFile};

#[derive(Default)]
pub struct CodexDetector {
    format: Option<&'static Format>,
    header: Header,
}

impl Detector for CodexDetector {
    fn take(&mut self, record: Json<'_>) -> bool {
        self.format = format_of(record);
        if self.format.is_some() {
            self.header = Header::from_json(record).unwrap_or_default();
        }
        self.format.is_some()
    }

    fn finish(self: Box<Self>, candidate: &Candidate, layout: JsonLayout) -> SessionFile {
        let mut file = SessionFile::new(candidate, self.format.unwrap_or(&ROLLOUT), layout);
        self.header.attach_to(&mut file);
        file
    }
}

fn format_of(record: Json<'_>) -> Option<&'static Format> {
    let [kind, payload, item, thread, record_type, call] =
        record.get_many(["type", "payload", "item", "thread_id", "record_type", "call_id"]);
    match &*kind.text() {
        "session_meta" | "response_item" | "event_msg" | "turn_context" if payload.is_object() => {
            Some(&ROLLOUT)
        }
        "function_call" if call.is_string() => Some(&ROLLOUT),
        "thread.started" if thread.is_string() => Some(&EXEC),
        "item.started" | "item.completed" if item.is_object() => Some(&EXEC),
        "" if record_type.text() == "state" || Header::from_json(record).is_some() => Some(&ROLLOUT),
        _ => None,
    }
}
