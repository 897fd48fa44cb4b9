//! Recognises CodeBuddy's files.

use super::layout::{self, AGENT_PREFIX};
use super::reader::{SESSION, STREAM_JSON};
use crate::base::paths;
use crate::hosts::host::Detector;
use crate::json::Json;
use crate::transcript::{Candidate, GroupKey, JsonLayout, SessionFile};

#[derive(Default)]
pub struct CodeBuddyDetector {
    is_streamed: bool,
    /// A fork's first record keeps the id of the session that it copies.
    session: Option<String>,
}

impl Detector for CodeBuddyDetector {
    fn take(&mut self, record: Json<'_>) -> bool {
        let [kind, session, provider, cwd, stream_session, stream_time] =
            record.get_many(["type", "sessionId", "providerData", "cwd", "session_id", "__timestamp"]);
        self.is_streamed = stream_session.is_string() && stream_time.is_string();
        self.session = session.non_blank_string();
        let is_item =
            matches!(&*kind.text(), "message" | "function_call" | "function_call_result" | "reasoning");
        self.is_streamed || (is_item && session.is_string() && (provider.is_object() || cwd.is_string()))
    }

    fn finish(self: Box<Self>, candidate: &Candidate, layout: JsonLayout) -> SessionFile {
        if self.is_streamed {
            return SessionFile::new(candidate, &STREAM_JSON, layout);
        }
        let (path, mut file) = (&*candidate.source.path, SessionFile::new(candidate, &SESSION, layout));
        let stem = paths::stem_and_extension(path).0;
        file.is_agent = stem.starts_with(AGENT_PREFIX);
        let named = layout::parent_folder(path).map_or(stem, |parent| paths::file_name(parent).into_owned());
        let key =
            |id| GroupKey { kind: "codebuddy session", folder: layout::project_folder(path).into(), id };
        file.keys.extend(self.session.into_iter().chain([named]).map(key));
        file
    }
}
