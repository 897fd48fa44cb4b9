//! The locks that a writer of a data directory takes.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use super::names::{LOG, REGISTRY};
use crate::base::paths;
use crate::messages::Result;
use crate::sys::{links, lock};

/// Locks the directory, and each folder that holds a data file which it shares through a link.
pub fn lock_all(dir: &Path, timeout: std::time::Duration) -> Result<Vec<File>> {
    let links = [REGISTRY, LOG].map(|name| dir.join(name)).into_iter().filter(|path| path.is_symlink());
    let targets = links.filter_map(|link| links::same_named_target(&link));
    // Every writer locks in the same order, so that no two wait for each other.
    let mut folders: BTreeSet<PathBuf> =
        targets.map(|target| paths::resolve(paths::folder_of(&target))).collect();
    folders.insert(paths::resolve(dir));
    folders.iter().map(|folder| lock::acquire(folder, timeout)).collect()
}
