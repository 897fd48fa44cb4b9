//! What a file's records say of the session as a whole.

use super::marker_events::Origin;
use crate::base::location::Location;
use crate::base::text;
use crate::json::Json;
use crate::model::Transcript;

#[derive(Default)]
pub struct FileFacts {
    session_ids: Vec<String>,
    pub cwd: Option<String>,
    unknown_record: Option<Location>,
}

impl FileFacts {
    pub fn note(&mut self, session: Json<'_>, cwd: Json<'_>) {
        let session =
            session.non_blank().filter(|session| self.session_ids.last().is_none_or(|last| last != session));
        self.session_ids.extend(session.map(String::from));
        self.cwd = self.cwd.take().or_else(|| cwd.non_blank_string());
    }

    /// A record of a type that the reader has never heard of.
    pub fn note_unknown(&mut self, kind: &str, at: &Origin<'_>) {
        self.unknown_record
            .get_or_insert_with(|| Location::line(at.path, at.line).quoting_all(&text::first_line(kind)));
    }

    pub fn add_to(self, transcript: Transcript) -> Transcript {
        let Self { session_ids, cwd, unknown_record } = self;
        Transcript { session_ids, cwd: cwd.map(Into::into), unknown_record, ..transcript }
    }
}
