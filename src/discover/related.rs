//! Finds the files that may be of one session with a given file. Their first records decide later.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::detect::{self, Detected};
use crate::base::paths;
use crate::hosts::{self, HOSTS};
use crate::transcript::{Candidate, Provenance, dedup_candidates};

/// Collects the related files of many files, and lists each folder only once.
#[derive(Default)]
pub struct Relatives {
    pub found: Vec<Candidate>,
    listed: FxHashSet<PathBuf>,
}

impl Relatives {
    pub fn add(&mut self, candidate: &Candidate) {
        let path = &*candidate.source.path;
        if !hosts::is_session_file(paths::name_of(path)) {
            return;
        }
        self.found.extend(HOSTS.iter().flat_map(|host| host.agent_files(path)));
        // Chat JSON and event lines stand alone, so their neighbours need not be opened.
        if let Ok(Detected { host: Some(host), .. }) = detect::detect(candidate) {
            self.found.extend(host.related_files(path, &mut self.listed).into_iter().map(unselected));
        }
    }

    /// A session's own folder holds its sub-agents but not its file.
    pub fn add_around_folder(&mut self, folder: &Path) {
        self.found.extend(session_file_of(folder).map(unselected));
    }
}

/// The session file that owns this agent's file or this folder.
pub fn session_file_of(path: &Path) -> Option<PathBuf> {
    HOSTS.iter().find_map(|host| host.session_file_of(path))
}

/// A session's file and those that may be its agents', without the forks that only a wide search finds.
pub fn session_files(path: &Path) -> Vec<Candidate> {
    let path = paths::resolve(path);
    let mut files: Vec<Candidate> = HOSTS.iter().flat_map(|host| host.agent_files(&path)).collect();
    if hosts::is_session_file(paths::name_of(&path)) {
        files.extend(HOSTS.iter().flat_map(|host| host.nearby_files(&path)).map(unselected));
    }
    files.extend(path.is_file().then(|| Candidate::on_disk(path, Provenance::Expected, true)));
    dedup_candidates(&mut files);
    files
}

fn unselected(path: PathBuf) -> Candidate {
    Candidate::on_disk(path, Provenance::Speculative, false)
}
