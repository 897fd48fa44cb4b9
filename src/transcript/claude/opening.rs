//! What a Claude Code file's first records and its path say of its family.

use std::path::Path;

use crate::input::{Candidate, Standing};
use crate::json::Json;
use crate::paths;
use crate::transcript::member::{Key, Layout, Member};
use crate::transcript::session::Format;

#[derive(Debug, Default)]
pub struct Opening {
    /// There was a record that only Claude Code writes, though no message yet.
    pub is_likely: bool,
    sessions: Vec<String>,
    first_record: Option<(String, String)>,
    is_sidechain: bool,
    has_agent_id: bool,
}

impl Opening {
    /// The format, once a record settles it.
    pub fn recognise(&mut self, record: Json<'_>) -> Option<Format> {
        let [kind, message, role, session, stream_session, subtype, leaf, snapshot] = record.pick([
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
        let is_message = matches!(&*kind, "user" | "assistant") && message.is_object();
        let is_streamed = is_message || (matches!(&*kind, "system" | "result") && subtype.is_string());
        if is_streamed && stream_session.is_string() && !session.exists() {
            return Some(Format::ClaudeStream);
        }
        if !is_message && (kind.is_empty() || role.exists()) {
            return None;
        }
        let is_own =
            matches!(&*kind, "queue-operation" | "progress" | "attachment" | "system" | "last-prompt");
        self.is_likely |= leaf.is_string() || (is_own && session.is_string());
        self.is_likely |= kind == "file-history-snapshot" && snapshot.exists();
        if let Some(session) = session.owned().filter(|session| self.sessions.last() != Some(session)) {
            self.sessions.push(session);
        }
        if !is_message {
            return None;
        }
        let [uuid, time, sidechain, agent] = record.pick(["uuid", "timestamp", "isSidechain", "agentId"]);
        self.first_record = uuid.owned().zip(time.owned());
        self.is_sidechain = sidechain.is_true();
        self.has_agent_id = agent.is_string();
        Some(Format::Claude)
    }

    pub fn introduce(self, path: &Path, member: &mut Member) {
        let stem = paths::stem_and_extension(path).0;
        let home = session_folder(path).filter(|_| stem.starts_with("agent-"));
        member.is_agent =
            home.is_some() || (self.is_sidechain && (self.has_agent_id || stem.starts_with("agent-")));
        let project = paths::folder_of(home.unwrap_or(path));
        let named = match home {
            Some(home) => Some(paths::file_name(home).into_owned()),
            None => (!member.is_agent).then_some(stem),
        };
        let sessions = self.sessions.into_iter().chain(named);
        member.keys.extend(sessions.map(|id| Key::Session { project: project.to_owned(), id }));
        if let Some((uuid, time)) = self.first_record.filter(|_| !member.is_agent) {
            member.keys.push(Key::FirstRecord { project: project.to_owned(), uuid, time });
        }
    }
}

/// An agent's file in its usual place need not be opened to tell its family, and most files are those.
pub fn known_by_path(candidate: &Candidate) -> Option<Member> {
    let path = &candidate.source.path;
    let name = paths::file_name(path);
    (paths::is_uuid(session_folder(path)?.file_name()?)
        && name.starts_with("agent-")
        && name.ends_with(".jsonl")
        && candidate.standing < Standing::Named)
        .then(|| {
            let mut member = Member::new(candidate, Format::Claude, Layout::Lines);
            Opening::default().introduce(path, &mut member);
            member
        })
}

/// `<session>`, for a file under `<session>/subagents`.
fn session_folder(path: &Path) -> Option<&Path> {
    path.ancestors().skip(1).take(4).find(|folder| folder.ends_with("subagents"))?.parent()
}

/// A tool result that was too long to keep in the session's file.
pub fn is_saved_result(path: &Path) -> bool {
    paths::folder_of(path).ends_with("tool-results")
}
