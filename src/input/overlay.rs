//! The files as a check sees them: the disk, with some contents replaced.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::source::Source;

#[derive(Debug, Default)]
pub struct Overlay {
    /// Files that differ from the disk or are missing from it, as staged ones may.
    pub replaced: BTreeMap<PathBuf, Arc<[u8]>>,
}

impl Overlay {
    pub fn source(&self, path: &Path) -> Source {
        match self.replaced.get(path) {
            Some(bytes) => Source::memory(path, bytes.clone()),
            None => Source::disk(path),
        }
    }

    /// The replaced files that lie directly in `folder`.
    pub fn replaced_in<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a Path> {
        self.replaced.keys().map(PathBuf::as_path).filter(move |path| path.parent() == Some(folder))
    }
}
