//! What the machine, and not a transcript, shows that an agent left behind.

use std::path::Path;
use std::sync::Arc;

use crate::base::time::Time;

/// A linked worktree that git lists for this repository.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Worktree {
    pub path: Arc<Path>,
    /// None where `HEAD` is detached.
    pub branch: Option<String>,
    pub head: String,
    pub created: Option<Time>,
    /// It is locked in the name of a process that is gone.
    pub has_dead_lock: bool,
    /// It lies where a host makes worktrees for its agents.
    pub is_in_hosts_folder: bool,
    /// How many of its commits the main checkout lacks.
    pub ahead: usize,
    pub has_unsaved_work: bool,
    pub has_ignored_files: bool,
}

/// A teammate's process whose lead is gone.
#[derive(Debug, Clone)]
pub struct OrphanProcess {
    pub name: String,
    pub pid: u32,
}
