//! `SessionFile`: a file whose `Format` is known, and the loop over its records.

use std::any::Any;
use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::candidate::Candidate;
use crate::input::{self, Damage, JsonRecord, Opened};
use crate::messages::{Action, Error, FormatName, InputFault};
use crate::model::{Settings, Transcript};

/// Events are kept in memory, and real sessions have a few thousand.
pub const MAX_EVENTS: usize = 500_000;

/// A way of recording sessions, and its reader.
pub struct Format {
    pub name: FormatName,
    /// It stamps every record, so a file's own time adds nothing.
    pub has_reliable_times: bool,
    /// Reads a group of files, roots first. None if they turn out to be no transcript.
    pub read: fn(&[SessionFile], &Settings) -> Option<Transcript>,
}

#[derive(Clone)]
pub struct SessionFile {
    pub candidate: Candidate,
    pub format: &'static Format,
    pub layout: JsonLayout,
    /// A sub-agent's own file.
    pub is_agent: bool,
    /// Files that share a key are read together, as one session.
    pub keys: Vec<GroupKey>,
    /// What detection learnt that the format's own reader needs.
    pub header: Option<Arc<dyn Any + Send + Sync>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum JsonLayout {
    Lines,
    Document,
}

/// An id that several files of one session hold.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct GroupKey {
    /// What it is an id of, so that ids of different kinds and hosts never match.
    pub kind: &'static str,
    /// The folder within which it is unique. Empty if it is unique everywhere.
    pub folder: PathBuf,
    pub id: String,
}

impl JsonLayout {
    pub fn read(
        self,
        path: &Arc<Path>,
        opened: Opened,
        damaged: &mut Vec<Damage>,
        visit: impl FnMut(JsonRecord<'_>) -> ControlFlow<()> + Send,
    ) -> io::Result<()> {
        match self {
            Self::Lines => input::read_records(path, opened, damaged, visit),
            Self::Document => input::read_document(opened, visit),
        }
    }
}

impl SessionFile {
    pub fn new(candidate: &Candidate, format: &'static Format, layout: JsonLayout) -> Self {
        Self { candidate: candidate.clone(), format, layout, is_agent: false, keys: Vec::new(), header: None }
    }

    pub fn header<T: Any>(&self) -> Option<&T> {
        self.header.as_deref()?.downcast_ref()
    }

    pub fn path(&self) -> &Arc<Path> {
        &self.candidate.source.path
    }

    /// Gives each record to `take`, which returns how many events it holds so far.
    /// The returned transcript has only the file's damaged lines and errors.
    pub fn read(&self, mut take: impl FnMut(JsonRecord<'_>) -> usize + Send) -> Transcript {
        let path = self.path();
        let mut transcript = Transcript::new(self.format.name, path.clone());
        transcript.has_reliable_times = self.format.has_reliable_times;
        let (mut damaged, mut modified, mut full_at) = (Vec::new(), None, None);
        let outcome = self.candidate.source.open().and_then(|opened| {
            modified = opened.modified;
            self.layout.read(path, opened, &mut damaged, |record| {
                if take(record) <= MAX_EVENTS {
                    return ControlFlow::Continue(());
                }
                full_at = Some(record.line);
                ControlFlow::Break(())
            })
        });
        transcript.damaged = damaged.into_iter().map(|damage| (damage, modified)).collect();
        transcript.is_refused = full_at.is_some() || outcome.as_ref().is_err_and(InputFault::is_limit);
        transcript.problems.extend(outcome.err().map(|cause| Error::io(Action::Read, path, cause)));
        transcript.problems.extend(
            full_at.map(|line| Error::at(path, InputFault::EventsByLine { limit: MAX_EVENTS, line })),
        );
        transcript
    }
}
