//! One session as its reader gives it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::event::Event;
use crate::base::location::Location;
use crate::base::time::Time;
use crate::input::Damage;
use crate::messages::{Error, FormatName};

/// A session as one sequence of events, from the root's file, its forks and its agents' files.
#[derive(Debug)]
pub struct Transcript {
    pub format: FormatName,
    /// The format stamps every record, so the file's own time adds nothing.
    pub has_reliable_times: bool,
    /// Nothing but its content says that the file is a transcript, so a finding in it needs more evidence.
    pub is_found_by_content: bool,
    /// The encoding that some of its lines were read in, where that was a guess.
    pub guessed_encoding: Option<&'static str>,
    /// Every file that was read for it.
    pub files: Vec<Arc<Path>>,
    /// The root's file. Where there are forks, the one that their shared records are attributed to.
    pub path: Arc<Path>,
    /// The other forks' files.
    pub forks: Vec<Arc<Path>>,
    /// The host's ids for the session and its forks.
    pub session_ids: Vec<String>,
    pub cwd: Option<PathBuf>,
    pub first_prompt: Option<String>,
    pub started: Option<Time>,
    /// None if the file's modification time has to be used instead.
    pub last_timestamp: Option<Time>,
    /// The format says that the session is over.
    pub has_ended: bool,
    /// When the root's last turn began, if its records end in the middle of it.
    pub open_turn: Option<Time>,
    /// In order and without repeats. An agent's dispatch comes before its other events.
    pub events: Vec<Event>,
    pub unlinked_agents: Vec<UnlinkedAgent>,
    /// With the modification time of the line's file.
    pub damaged: Vec<(Damage, Option<Time>)>,
    /// The first record of a type that its reader does not know. The quote is the type.
    pub unknown_record: Option<Location>,
    /// Its file holds other sessions too.
    pub shares_file: bool,
    pub problems: Vec<Error>,
    /// It is past a limit. A part may lack the signal that answers an acceptance, so none of it is judged.
    pub is_refused: bool,
}

/// An agent that has records but no dispatch. It gives no finding, but its activity keeps its registry record alive.
#[derive(Debug, Clone)]
pub struct UnlinkedAgent {
    pub id: String,
    pub last_activity: Option<Time>,
    pub in_flight: bool,
}

impl Transcript {
    /// A host recorded it, so every dispatch and return is there as a fact.
    pub fn is_of_a_host(&self) -> bool {
        matches!(self.format, FormatName::HostSession { .. } | FormatName::Proper { .. })
    }

    pub fn new(format: FormatName, path: Arc<Path>) -> Self {
        Self {
            format,
            has_reliable_times: false,
            is_found_by_content: false,
            guessed_encoding: None,
            files: vec![path.clone()],
            path,
            forks: Vec::new(),
            session_ids: Vec::new(),
            cwd: None,
            first_prompt: None,
            started: None,
            last_timestamp: None,
            has_ended: false,
            open_turn: None,
            events: Vec::new(),
            unlinked_agents: Vec::new(),
            damaged: Vec::new(),
            unknown_record: None,
            shares_file: false,
            problems: Vec::new(),
            is_refused: false,
        }
    }
}
