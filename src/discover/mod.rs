//! Which files a run reads, which data directory each belongs with, and what git knows of them.

mod file_times;
pub mod git;
mod history;
mod host;
mod listing;
mod named;
mod names;
mod pairing;
mod project;
mod relatives;
mod staged;
mod walk;

use std::path::Path;
use std::sync::Arc;

pub use file_times::file_times;
pub use history::history;
pub use host::Host;
pub use named::paths;
pub use pairing::{Pairing, project_transcripts};
pub use project::{registry_dir, state_home, top_of as project_of};
pub use relatives::session_files;
pub use staged::staged;

use crate::config::Settings;
use crate::error::Error;
use crate::input::{Candidate, Source, Standing, View};

#[derive(Default)]
pub struct Inventory {
    /// By path, each once.
    pub candidates: Vec<Candidate>,
    /// Those that were found or given. The ones that transcripts are paired with may be others.
    pub data_dirs: Vec<Arc<Path>>,
    pub view: View,
    /// Text files that the walk did not take for transcripts.
    pub passed_over: Vec<Arc<Path>>,
    pub problems: Vec<Error>,
    /// The project may have transcripts that are not among the candidates.
    pub is_partial: bool,
    pub is_staged: bool,
    /// The data directory of the transcripts that have none near them.
    pub paired_with: Option<Arc<Path>>,
}

impl Inventory {
    fn add_given_data_dir(&mut self, settings: &Settings) {
        let Some(dir) = &settings.data_dir else { return };
        match dir.metadata() {
            Ok(metadata) if metadata.is_dir() => self.data_dirs.push(dir.as_path().into()),
            Ok(_) => {
                self.problems.push(Error::at(dir, "the data directory must be a folder, and this is a file"))
            }
            Err(_) if settings.is_data_dir_configured => {}
            Err(cause) => self.problems.push(Error::io("open the data directory", dir, &cause)),
        }
    }

    /// Puts everything in order, and merges what was reached in several ways.
    fn finish(mut self) -> Self {
        merge(&mut self.candidates);
        for paths in [&mut self.data_dirs, &mut self.passed_over] {
            paths.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
            paths.dedup();
        }
        self.passed_over.retain(|path| !holds(&self.candidates, path));
        self.problems.sort();
        self.problems.dedup();
        self
    }
}

fn candidate(path: impl Into<Arc<Path>>, standing: Standing, is_selected: bool) -> Candidate {
    Candidate { source: Source::disk(path), standing, is_selected }
}

fn merge(candidates: &mut Vec<Candidate>) {
    candidates.sort_unstable_by(|a, b| a.source.path.as_os_str().cmp(b.source.path.as_os_str()));
    candidates.dedup_by(|again, kept| {
        let is_same = again.source.path.as_os_str() == kept.source.path.as_os_str();
        if is_same {
            kept.standing = kept.standing.max(again.standing);
            kept.is_selected |= again.is_selected;
        }
        is_same
    });
}

fn holds(merged: &[Candidate], path: &Path) -> bool {
    merged.binary_search_by(|candidate| candidate.source.path.as_os_str().cmp(path.as_os_str())).is_ok()
}
