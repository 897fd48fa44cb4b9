//! The program's folder in the user's state folder, where short-lived processes remember things.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::path::PathBuf;
use std::time::Duration;

use etcetera::BaseStrategy;

use crate::base::fingerprint::Fingerprint;
use crate::base::paths;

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

/// An empty file that records that something has been done once.
pub struct OnceFlag {
    pub path: PathBuf,
}

impl OnceFlag {
    pub fn new(key: &[&str]) -> Self {
        Self { path: folder("markers").join(Fingerprint::from_texts(key).to_string()) }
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
