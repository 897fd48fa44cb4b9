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

/// The files of the session that `path` is in, as far as a narrow search finds them.
pub fn session_files(path: &Path) -> Vec<Candidate> {
    let named = paths::resolve(path);
    // An agent's file may have moved, or go on elsewhere, so start from its session's.
    let path = session_file_of(&named).unwrap_or_else(|| named.clone());
    let mut files: Vec<Candidate> = HOSTS.iter().flat_map(|host| host.agent_files(&path)).collect();
    if hosts::is_session_file(paths::name_of(&path)) {
        files.extend(HOSTS.iter().flat_map(|host| host.nearby_files(&path)).map(unselected));
    }
    let own = [path, named].into_iter().filter(|path| path.is_file());
    files.extend(own.map(|path| Candidate::on_disk(path, Provenance::Expected, true)));
    dedup_candidates(&mut files);
    files
}

fn unselected(path: PathBuf) -> Candidate {
    Candidate::on_disk(path, Provenance::Speculative, false)
}
