//! Recognises Gemini CLI's files.

use std::sync::Arc;

use memchr::memmem;

use super::reader::{SESSION, SessionId};
use super::stream::STREAM_JSON;
use crate::base::paths;
use crate::hosts::host::Detector;
use crate::json::{Index, Json};
use crate::transcript::{Candidate, GroupKey, JsonLayout, SessionFile};

#[derive(Default)]
pub struct GeminiDetector {
    is_streamed: bool,
    is_agent: bool,
    session: String,
}

impl Detector for GeminiDetector {
    fn take(&mut self, record: Json<'_>) -> bool {
        let [session, hash, role, kind, stream_session, model, time, tokens] = record.get_many([
            "sessionId",
            "projectHash",
            "kind",
            "type",
            "session_id",
            "model",
            "timestamp",
            "tokens",
        ]);
        self.is_streamed =
            kind.text() == "init" && [stream_session, model, time].into_iter().all(Json::is_string);
        (self.is_agent, self.session) = (role.text() == "subagent", session.text().into());
        self.is_streamed
            || (session.is_string() && hash.is_string())
            || (kind.text() == "gemini" && tokens.exists())
    }

    fn finish(self: Box<Self>, candidate: &Candidate, layout: JsonLayout) -> SessionFile {
        if self.is_streamed {
            return SessionFile::new(candidate, &STREAM_JSON, layout);
        }
        let mut file = SessionFile::new(candidate, &SESSION, layout);
        let folder = paths::folder_of(&candidate.source.path);
        let (folder, id) = match self.is_agent {
            true => (paths::folder_of(folder), paths::file_name(folder).into_owned()),
            false => (folder, self.session.clone()),
        };
        file.keys.extend((!id.is_empty()).then(|| GroupKey {
            kind: "gemini session",
            folder: folder.into(),
            id,
        }));
        file.is_agent = self.is_agent;
        file.header = Some(Arc::new(SessionId(self.session)));
        file
    }
}

/// A session as one document has its header's keys before `messages`, where a reader of records does not see them.
pub fn document(candidate: &Candidate, head: &[u8]) -> Option<SessionFile> {
    let start = head.trim_ascii_start().strip_prefix(b"{")?.trim_ascii_start();
    let keys =
        &start[..memmem::find(start.starts_with(b"\"sessionId\"").then_some(start)?, b"\"messages\"")?];
    let header = format!("{{{}}}", str::from_utf8(keys).ok()?.trim_end().strip_suffix(',')?);
    let mut detector = Box::new(GeminiDetector::default());
    let is_document = paths::stem_and_extension(&candidate.source.path).1 != "jsonl";
    (is_document && detector.take(Index::default().read(&header)))
        .then(|| detector.finish(candidate, JsonLayout::Document))
}
