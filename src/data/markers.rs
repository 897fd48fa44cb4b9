//! Empty files under the user's state folder, by which short-lived processes remember things.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::fingerprint::Fingerprint;
use crate::{discover, paths};

const KEPT_FOR: Duration = Duration::from_hours(90 * 24);

fn folder() -> PathBuf {
    discover::state_home().with_file_name("markers")
}

pub fn path(key: &[&str]) -> PathBuf {
    folder().join(Fingerprint::of(&key.iter().map(|part| part.as_bytes()).collect::<Vec<_>>()).to_string())
}

/// Fails if it exists, so that of two processes only one succeeds.
pub fn create(path: &Path) -> io::Result<File> {
    fs::create_dir_all(paths::folder_of(path))?;
    File::create_new(path)
}

pub fn forget_old() {
    for entry in folder().read_dir().into_iter().flatten().flatten() {
        let age = entry.metadata().ok().and_then(|metadata| metadata.modified().ok()?.elapsed().ok());
        if age.is_some_and(|age| age > KEPT_FOR) {
            let _ = fs::remove_file(entry.path());
        }
    }
}
