//! A file that may be a transcript, and why it is being looked at.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::input::Source;

#[derive(Clone)]
pub struct Candidate {
    pub source: Source,
    pub provenance: Provenance,
    /// Its findings are wanted. Otherwise it is read only if it is in one group with a selected file.
    pub is_selected: bool,
    /// Where a file holds many sessions and only some are wanted: their ids.
    pub sessions: Option<Arc<FxHashSet<String>>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Provenance {
    /// Any other `*.jsonl`: read only if its records are of a known format.
    Speculative,
    /// Any other text file, which holds a session of the protocol.
    Recognised,
    /// It has a transcript's folder or name, or it is included.
    Expected,
    /// It was named: it is always read, and failing to understand it is an error.
    Named,
}

impl Candidate {
    pub fn on_disk(path: impl Into<Arc<Path>>, provenance: Provenance, is_selected: bool) -> Self {
        Self { source: Source::disk(path), provenance, is_selected, sessions: None }
    }

    pub fn named(source: Source) -> Self {
        Self { source, provenance: Provenance::Named, is_selected: true, sessions: None }
    }
}

/// Sorts by path, and makes one candidate of a file that was reached in several ways.
pub fn dedup_candidates(candidates: &mut Vec<Candidate>) {
    candidates.sort_unstable_by(|a, b| a.source.path.as_os_str().cmp(b.source.path.as_os_str()));
    candidates.dedup_by(|again, kept| {
        let is_same = again.source.path.as_os_str() == kept.source.path.as_os_str();
        if is_same {
            kept.provenance = kept.provenance.max(again.provenance);
            kept.is_selected |= again.is_selected;
        }
        is_same
    });
}
