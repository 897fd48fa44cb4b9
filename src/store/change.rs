//! What is to be written to a data directory, as plain data.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::disk;
use super::log::RepairedLog;
use super::names::{LOG, REGISTRY};
use super::snapshot::Snapshot;

/// Its parts are written in this order.
#[derive(Debug, Default)]
pub struct Change {
    pub repaired_log: Option<RepairedLog>,
    /// Without their line ends.
    pub log_lines: Vec<String>,
    pub registry: Option<Vec<u8>>,
    pub deleted: Vec<Arc<Path>>,
    /// State files to make, or to mark as in use, each with the session that a hook saw its agent in.
    pub touched: Vec<(PathBuf, Option<String>)>,
}

impl Change {
    pub fn is_empty(&self) -> bool {
        !self.writes_log() && self.registry.is_none() && self.deleted.is_empty() && self.touched.is_empty()
    }

    pub fn writes_log(&self) -> bool {
        self.repaired_log.is_some() || !self.log_lines.is_empty()
    }

    /// The files that this change rewrites with some loss, as the path of each one's backup and its present bytes.
    pub fn backups<'a>(&self, snapshot: &'a Snapshot) -> Vec<(PathBuf, &'a [u8])> {
        let (registry, log) = (&snapshot.registry.stored, &snapshot.log.stored);
        let is_damaged = registry.list.is_none() && !registry.text.trim().is_empty();
        let loses_registry = self.registry.is_some() && (is_damaged || registry.guessed_encoding.is_some());
        let files = [
            (REGISTRY, registry.bytes.as_deref().filter(|_| loses_registry)),
            (LOG, Some(log.bytes()).filter(|_| self.repaired_log.is_some() && log.is_lossy)),
        ];
        files
            .into_iter()
            .filter_map(|(name, bytes)| Some((disk::backup_path(&snapshot.dir.join(name)), bytes?)))
            .collect()
    }
}
