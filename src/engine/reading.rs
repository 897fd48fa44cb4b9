//! From a family of files to its roster.

use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use rayon::prelude::*;

use crate::config::Settings;
use crate::discover::Pairing;
use crate::roster::Session;
use crate::transcript::{self, Family};

pub struct Job {
    pub family: Family,
    key: String,
}

pub struct Reading {
    pub job: Job,
    /// None for chat JSON that turned out to be no transcript.
    pub session: Option<Session>,
    pub started: SystemTime,
}

impl Job {
    pub fn new(family: Family, pairing: &mut Pairing) -> Self {
        Self { key: pairing.key_of(family.root()), family }
    }

    pub fn read(self, settings: &Settings) -> Reading {
        let started = SystemTime::now();
        Reading { session: self.session(settings), job: self, started }
    }

    pub fn session(&self, settings: &Settings) -> Option<Session> {
        self.session_ending_in(None, settings)
    }

    pub fn session_ending_in(&self, last_words: Option<&str>, settings: &Settings) -> Option<Session> {
        let mut transcript = transcript::read(&self.family, settings)?;
        if let Some(words) = last_words {
            transcript.add_last_words(words, settings);
        }
        let unselected = self.family.files().filter(|file| !file.is_selected).map(|file| &file.source.path);
        let unselected_forks: Vec<Arc<Path>> =
            unselected.filter(|path| transcript.forks.contains(path)).cloned().collect();
        Some(Session { unselected_forks, ..Session::fold(transcript, self.key.clone(), settings) })
    }

    /// File systems keep coarse times, so a write just before the reading counts as well.
    pub fn has_changed_since(&self, started: SystemTime) -> bool {
        let is_newer = |modified: SystemTime| {
            started.duration_since(modified).is_ok_and(|lead| lead.as_millis() < 20)
                || (modified > started && modified <= SystemTime::now())
        };
        self.family.files().all(|file| file.source.is_on_disk())
            && self.family.files().any(|file| {
                file.source.path.metadata().and_then(|metadata| metadata.modified()).is_ok_and(is_newer)
            })
    }
}

/// In order, and in parallel unless there is too little to be worth starting threads.
pub fn read_all(jobs: Vec<Job>, read: impl Fn(Job) -> Reading + Sync + Send) -> Vec<Reading> {
    match jobs.len() {
        0 | 1 => jobs.into_iter().map(read).collect(),
        length => jobs.into_par_iter().with_max_len(length.div_ceil(512)).map(read).collect(),
    }
}
