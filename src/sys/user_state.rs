//! The program's folder in the user's state folder, where short-lived processes remember things.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::path::PathBuf;
use std::time::Duration;

use etcetera::BaseStrategy;

use super::lock;
use crate::base::fingerprint::Fingerprint;
use crate::base::paths;
use crate::base::time::Time;
use crate::messages::{Action, Error, Result};

const FLAG_LIFETIME: Duration = Duration::from_hours(90 * 24);

fn folder(name: &str) -> PathBuf {
    let base =
        etcetera::choose_base_strategy().map(|dirs| dirs.state_dir().unwrap_or_else(|| dirs.cache_dir()));
    paths::resolve(&base.unwrap_or_else(|_| std::env::temp_dir()).join("teardown").join(name))
}

/// Holds a data directory for each project that has none of its own.
pub fn projects_folder() -> PathBuf {
    folder("projects")
}

pub fn holds(data_dir: &Path) -> bool {
    data_dir.starts_with(projects_folder())
}

/// A file that stands for the key, and is removed with the old flags.
pub fn file_for(key: &[&str]) -> PathBuf {
    folder("markers").join(Fingerprint::from_texts(key).to_string())
}

/// An empty file that records that something has been done once.
pub struct OnceFlag {
    path: PathBuf,
}

impl OnceFlag {
    pub fn new(key: &[&str]) -> Self {
        Self { path: file_for(key) }
    }

    pub fn is_set(&self) -> bool {
        self.path.exists()
    }

    /// Fails if it is set already, so that of two processes only one succeeds.
    pub fn set(&self) -> io::Result<File> {
        fs::create_dir_all(paths::folder_of(&self.path))?;
        File::create_new(&self.path)
    }

    pub fn remove_old() {
        for entry in folder("markers").read_dir().into_iter().flatten().flatten() {
            let age = entry.metadata().ok().and_then(|metadata| metadata.modified().ok()?.elapsed().ok());
            if age.is_some_and(|age| age > FLAG_LIFETIME) {
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}

/// One session's tool calls that were let through, each with its time. They are locked while this lives.
pub struct Reservations {
    path: PathBuf,
    _lock: File,
}

impl Reservations {
    pub fn lock(session_id: &str) -> Result<Self> {
        let path = file_for(&["reservations", session_id]);
        let folder = paths::folder_of(&path);
        fs::create_dir_all(folder).map_err(|cause| Error::io(Action::Create, folder, cause))?;
        Ok(Self { _lock: lock::acquire(folder, Duration::from_secs(2))?, path })
    }

    pub fn read(&self) -> Vec<(String, Time)> {
        let text = fs::read_to_string(&self.path).unwrap_or_default();
        let reservation = |line: &str| {
            line.split_once(' ').and_then(|(time, call)| Some((call.to_owned(), time.parse().ok()?)))
        };
        text.lines().filter_map(reservation).collect()
    }

    pub fn write(&self, calls: &[(String, Time)]) -> Result<()> {
        let text: String = calls.iter().map(|(call, time)| format!("{time} {call}\n")).collect();
        fs::write(&self.path, text).map_err(|cause| Error::io(Action::Write, &self.path, cause))
    }
}
