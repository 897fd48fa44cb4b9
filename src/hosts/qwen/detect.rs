//! Recognises Qwen Code's files. Their envelope is Claude Code's, but a message has `parts`.

use super::layout;
use super::reader::{SESSION, STREAM_JSON};
use crate::hosts::host::Detector;
use crate::json::Json;
use crate::transcript::{Candidate, GroupKey, JsonLayout, SessionFile};

#[derive(Default)]
pub struct QwenDetector {
    is_streamed: bool,
    is_agent: bool,
    /// Its own, and the one that it is a fork of.
    sessions: Vec<String>,
}

impl Detector for QwenDetector {
    fn take(&mut self, record: Json<'_>) -> bool {
        let [session, uuid, message, system, version, agent, fork] = record.get_many([
            "sessionId",
            "uuid",
            "message",
            "systemPayload",
            "qwen_code_version",
            "agentId",
            "forkedFrom",
        ]);
        self.is_streamed = version.exists();
        let is_stored =
            session.is_string() && uuid.is_string() && (message.get("parts").is_array() || system.exists());
        if is_stored {
            self.is_agent = agent.is_string();
            self.sessions
                .extend([session, fork.get("sessionId")].into_iter().filter_map(Json::non_blank_string));
        }
        is_stored || self.is_streamed
    }

    fn finish(self: Box<Self>, candidate: &Candidate, layout: JsonLayout) -> SessionFile {
        let mut file =
            SessionFile::new(candidate, if self.is_streamed { &STREAM_JSON } else { &SESSION }, layout);
        let folder = layout::project_folder(&candidate.source.path);
        file.is_agent = self.is_agent;
        file.keys.extend(self.sessions.into_iter().map(|id| GroupKey {
            kind: "qwen session",
            folder: folder.into(),
            id,
        }));
        file
    }
}
