//! The `Inventory`: the files and data directories that a run will read.

use std::path::Path;
use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::input::Overlay;
use crate::messages::{Action, Error, StoreFault};
use crate::model::Settings;
use crate::transcript::{Candidate, dedup_candidates};

#[derive(Default)]
pub struct Inventory {
    /// By path, each once.
    pub candidates: Vec<Candidate>,
    /// Those that were found or given. The ones that transcripts are paired with may be others.
    pub data_dirs: Vec<Arc<Path>>,
    pub overlay: Overlay,
    /// Text files that the walk did not take for transcripts.
    pub skipped: Vec<Arc<Path>>,
    pub problems: Vec<Error>,
    /// The project may have transcripts that are not among the candidates.
    pub is_partial: bool,
    pub is_staged: bool,
    /// The data directories whose staged registry holds records that the hooks wrote.
    pub staged_live_records: Vec<PathBuf>,
    /// The files that come from the hosts' own folders, for a check at a commit.
    pub sessions_since_commit: FxHashSet<Arc<Path>>,
    /// The data directory of the transcripts that have none near them.
    pub paired_with: Option<Arc<Path>>,
}

impl Inventory {
    pub fn add_given_data_dir(&mut self, settings: &Settings) {
        let Some(dir) = &settings.data_dir else { return };
        match dir.metadata() {
            Ok(metadata) if metadata.is_dir() => self.data_dirs.push(dir.as_path().into()),
            Ok(_) => self.problems.push(Error::at(dir, StoreFault::NotFolder)),
            Err(_) if settings.is_data_dir_configured => {}
            Err(cause) => self.problems.push(Error::io(Action::OpenDataDir, dir, cause)),
        }
    }

    /// Puts everything in order, and merges what was reached in several ways.
    pub fn finish(mut self) -> Self {
        dedup_candidates(&mut self.candidates);
        for paths in [&mut self.data_dirs, &mut self.skipped] {
            paths.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
            paths.dedup();
        }
        self.skipped.retain(|path| !has_candidate(&self.candidates, path));
        Error::sort(&mut self.problems);
        self
    }
}

/// Whether sorted candidates include `path`.
pub fn has_candidate(merged: &[Candidate], path: &Path) -> bool {
    merged.binary_search_by(|candidate| candidate.source.path.as_os_str().cmp(path.as_os_str())).is_ok()
}
