//! Recognises Claude Code's files, and finds the ids by which they are grouped into sessions.

use std::sync::Arc;

use super::layout::{self, AGENT_PREFIX, INFO, SESSION_KEY, TOOL_RESULTS};
use super::reader::{SESSION, STREAM_JSON};
use super::teammate::Teammate;
use crate::base::paths;
use crate::hosts::host::Detector;
use crate::json::Json;
use crate::messages::{Result, SkipReason};
use crate::transcript::{Candidate, GroupKey, JsonLayout, Provenance, SessionFile};

#[derive(Debug, Default)]
pub struct ClaudeDetector {
    /// There was a record that only Claude Code writes, though no message yet.
    is_likely: bool,
    is_streamed: bool,
    sessions: Vec<String>,
    first_record: Option<(String, String)>,
    is_sidechain: bool,
    has_agent_id: bool,
    teammate: Option<Teammate>,
}

impl Detector for ClaudeDetector {
    fn take(&mut self, record: Json<'_>) -> bool {
        let [kind, message, role, session, stream_session, subtype, leaf, snapshot] = record.get_many([
            "type",
            "message",
            "role",
            "sessionId",
            "session_id",
            "subtype",
            "leafUuid",
            "snapshot",
        ]);
        let kind = kind.text();
        let is_message = matches!(&*kind, "user" | "assistant") && message.get("content").exists();
        let is_streamed = is_message || (matches!(&*kind, "system" | "result") && subtype.is_string());
        if is_streamed && stream_session.is_string() && !session.exists() {
            self.is_streamed = true;
            return true;
        }
        if !is_message && (kind.is_empty() || role.exists()) {
            return false;
        }
        let is_own =
            matches!(&*kind, "queue-operation" | "progress" | "attachment" | "system" | "last-prompt");
        self.is_likely |= leaf.is_string() || (is_own && session.is_string());
        self.is_likely |= kind == "file-history-snapshot" && snapshot.exists();
        if let Some(session) =
            session.non_blank_string().filter(|session| self.sessions.last() != Some(session))
        {
            self.sessions.push(session);
        }
        if !is_message {
            return false;
        }
        let [uuid, time, sidechain, agent] = record.get_many(["uuid", "timestamp", "isSidechain", "agentId"]);
        self.first_record = uuid.non_blank_string().zip(time.non_blank_string());
        self.is_sidechain = sidechain.is_true();
        self.has_agent_id = agent.is_string();
        self.teammate = Teammate::from_message(record);
        true
    }

    fn is_likely(&self) -> bool {
        self.is_likely
    }

    fn finish(self: Box<Self>, candidate: &Candidate, layout: JsonLayout) -> SessionFile {
        if self.is_streamed {
            return SessionFile::new(candidate, &STREAM_JSON, layout);
        }
        let (path, mut file) = (&*candidate.source.path, SessionFile::new(candidate, &SESSION, layout));
        let stem = paths::stem_and_extension(path).0;
        let home = layout::enclosing_session_folder(path).filter(|_| stem.starts_with(AGENT_PREFIX));
        file.is_agent =
            home.is_some() || (self.is_sidechain && (self.has_agent_id || stem.starts_with(AGENT_PREFIX)));
        let project = paths::folder_of(home.unwrap_or(path));
        let named = match home {
            Some(home) => Some(paths::file_name(home).into_owned()),
            None => (!file.is_agent).then_some(stem),
        };
        let sessions = self.sessions.into_iter().chain(named);
        let key = |kind, id| GroupKey { kind, folder: project.to_owned(), id };
        file.keys.extend(sessions.map(|id| key(SESSION_KEY, id)));
        // A fork starts with the same record as its original.
        let first_record = self.first_record.filter(|_| !file.is_agent);
        file.keys.extend(first_record.map(|(uuid, time)| key("claude record", format!("{uuid} {time}"))));
        file.header = self.teammate.map(|teammate| Arc::new(teammate) as _);
        file
    }
}

/// Most files are agents' files in their usual place, and those need not be opened to be grouped.
pub fn by_path(candidate: &Candidate) -> Option<Result<SessionFile, SkipReason>> {
    let path = &candidate.source.path;
    if candidate.provenance == Provenance::Named {
        return None;
    }
    if paths::folder_of(path).ends_with(TOOL_RESULTS) {
        return Some(Err(SkipReason::SavedToolResult { host: INFO.title }));
    }
    let (name, session) = (paths::file_name(path), layout::enclosing_session_folder(path)?);
    // Other hosts have the same folders, and shorter ids.
    let id = name.strip_prefix(AGENT_PREFIX)?.strip_suffix(".jsonl")?;
    (paths::is_uuid(paths::name_of(session)) && id.starts_with('a') && id.len() > 16)
        .then(|| Ok(Box::new(ClaudeDetector::default()).finish(candidate, JsonLayout::Lines)))
}
