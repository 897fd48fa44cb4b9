//! One file of a family, and the walk over its records.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::codex::Header;
use super::session::{Format, Transcript};
use crate::error::Error;
use crate::input::{self, Candidate, Damage, Flow, GO_ON, Opened, Record, STOP};

/// Events are kept in memory, and real sessions have a few thousand.
const MAX_EVENTS: usize = 1_000_000;

#[derive(Clone)]
pub struct Member {
    pub candidate: Candidate,
    pub format: Format,
    pub layout: Layout,
    /// A sub-agent's own file.
    pub is_agent: bool,
    /// Files that share one are a family.
    pub keys: Vec<Key>,
    pub header: Option<Box<Header>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Lines,
    Document,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Key {
    Session { project: PathBuf, id: String },
    FirstRecord { project: PathBuf, uuid: String, time: String },
    Thread(String),
}

impl Layout {
    pub fn read(
        self,
        path: &Arc<Path>,
        opened: Opened,
        damaged: &mut Vec<Damage>,
        visit: impl FnMut(Record<'_>) -> Flow + Send,
    ) -> io::Result<()> {
        match self {
            Self::Lines => input::read_records(path, opened, damaged, visit),
            Self::Document => input::read_document(opened, visit),
        }
    }
}

impl Member {
    pub fn new(candidate: &Candidate, format: Format, layout: Layout) -> Self {
        Self { candidate: candidate.clone(), format, layout, is_agent: false, keys: Vec::new(), header: None }
    }

    pub fn path(&self) -> &Arc<Path> {
        &self.candidate.source.path
    }

    /// Gives each record to `take`, which answers with how many events it holds.
    /// The transcript has the file's damage and problems, and nothing else yet.
    pub fn read(&self, mut take: impl FnMut(Record<'_>) -> usize + Send) -> Transcript {
        let path = self.path();
        let mut transcript = Transcript::new(self.format, path.clone());
        let (mut damaged, mut modified, mut full_at) = (Vec::new(), None, None);
        let outcome = self.candidate.source.open().and_then(|opened| {
            modified = opened.modified;
            self.layout.read(path, opened, &mut damaged, |record| {
                if take(record) <= MAX_EVENTS {
                    return GO_ON;
                }
                full_at = Some(record.line);
                STOP
            })
        });
        transcript.damaged = damaged.into_iter().map(|damage| (damage, modified)).collect();
        transcript.problems.extend(outcome.err().map(|cause| Error::io("read", path, &cause)));
        transcript.problems.extend(full_at.map(|line| {
            Error::at(
                path,
                format!("it has more than {MAX_EVENTS} events by line {line}, which is the limit"),
            )
        }));
        transcript
    }
}
