//! Recognises Copilot CLI's events, as it stores them and as it prints them.

use super::reader::SESSION;
use crate::hosts::host::Detector;
use crate::json::Json;
use crate::transcript::{Candidate, JsonLayout, SessionFile};

pub struct CopilotDetector;

impl Detector for CopilotDetector {
    fn take(&mut self, record: Json<'_>) -> bool {
        let [kind, data, parent] = record.get_many(["type", "data", "parentId"]);
        match &*kind.text() {
            "session.start" => data.get("copilotVersion").exists(),
            "user.message" | "assistant.turn_start" | "assistant.message" | "tool.execution_start" => {
                data.is_object() && parent.is_string()
            }
            _ => false,
        }
    }

    fn finish(self: Box<Self>, candidate: &Candidate, layout: JsonLayout) -> SessionFile {
        SessionFile::new(candidate, &SESSION, layout)
    }
}
