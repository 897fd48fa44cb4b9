//! What is to be written to a data directory, as plain data.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::log::RepairedLog;
use super::names::REGISTRY;
use super::snapshot::Snapshot;

/// Its parts are written in this order.
#[derive(Debug, Default)]
pub struct Change {
    pub repaired_log: Option<RepairedLog>,
    /// Without their line ends.
    pub log_lines: Vec<String>,
    pub registry: Option<Vec<u8>>,
    pub deleted: Vec<Arc<Path>>,
    /// State files to make, or to mark as in use.
    pub touched: Vec<PathBuf>,
}

impl Change {
    pub fn is_empty(&self) -> bool {
        !self.writes_log() && self.registry.is_none() && self.deleted.is_empty() && self.touched.is_empty()
    }

    pub fn writes_log(&self) -> bool {
        self.repaired_log.is_some() || !self.log_lines.is_empty()
    }

    /// Where the damaged registry that this replaces is kept, and its bytes.
    pub fn backup<'a>(&self, snapshot: &'a Snapshot) -> Option<(PathBuf, &'a [u8])> {
        let stored = &snapshot.registry.stored;
        let is_lost = self.registry.is_some() && stored.list.is_none() && !stored.text.trim().is_empty();
        let bytes = stored.bytes.as_deref().filter(|_| is_lost)?;
        let suffix = |number: u32| if number == 1 { String::new() } else { format!(".{number}") };
        let mut names = (1..).map(|number| snapshot.dir.join(format!("{REGISTRY}.bak{}", suffix(number))));
        Some((names.find(|path| path.symlink_metadata().is_err())?, bytes))
    }
}
