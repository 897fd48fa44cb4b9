//! Finds the files that may be of one session with a given file. Their first records decide later.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::detect;
use crate::base::paths;
use crate::hosts::{self, HOSTS, Host};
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
        let name = paths::name_of(path);
        if !hosts::is_session_file(name) && !HOSTS.iter().any(|host| host.has_file_name(name)) {
            return;
        }
        let host = host_of(candidate);
        self.found.extend(possible_hosts(host).flat_map(|host| host.agent_files(path)));
        // Chat JSON and event lines stand alone, so their neighbours need not be opened.
        if let Some(host) = host {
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
    let own = [&path, &named].into_iter().filter(|path| path.is_file());
    let mut files: Vec<Candidate> =
        own.map(|path| Candidate::on_disk(&**path, Provenance::Expected, true)).collect();
    let host = files.first().and_then(host_of);
    files.extend(possible_hosts(host).flat_map(|host| host.agent_files(&path)));
    if hosts::is_session_file(paths::name_of(&path)) {
        files.extend(possible_hosts(host).flat_map(|host| host.nearby_files(&path)).map(unselected));
    }
    dedup_candidates(&mut files);
    files
}

fn host_of(candidate: &Candidate) -> Option<&'static dyn Host> {
    detect::detect(candidate).ok()?.host
}

/// A file that is missing or has no records yet could be any host's.
fn possible_hosts(known: Option<&'static dyn Host>) -> impl Iterator<Item = &'static dyn Host> {
    HOSTS.iter().copied().filter(move |host| known.is_none_or(|known| known.info().id == host.info().id))
}

fn unselected(path: PathBuf) -> Candidate {
    Candidate::on_disk(path, Provenance::Speculative, false)
}
