//! The `Host` trait: what a program has to tell about its files.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::hooks::Hooks;
use super::scope::Scope;
use crate::base::paths;
use crate::json::Json;
use crate::messages::{Result, SkipReason};
use crate::model::OrphanProcess;
use crate::protocol::Protocol;
use crate::transcript::{Candidate, JsonLayout, SessionFile, TextLayout};

pub struct HostInfo {
    /// As it is typed on the command line.
    pub id: &'static str,
    pub title: &'static str,
    /// Its folder in the user's home.
    pub home_folder: &'static str,
    /// The environment variable that names another folder for that.
    pub home_variable: &'static str,
    /// Joined to the variable's value. Empty if the variable names the folder itself.
    pub home_subfolder: &'static str,
    /// The ending of the files that describe a transcript and are none themselves.
    pub sidecar_suffix: Option<&'static str>,
    /// Where in a project it makes worktrees for its agents.
    pub agent_worktrees: Option<&'static str>,
}

impl HostInfo {
    /// The folder with the user's own settings and sessions.
    pub fn home(&self) -> Option<PathBuf> {
        let named = folder_in(self.home_variable)
            .map(|folder| folder.join(self.home_subfolder).components().collect());
        named.or_else(|| Some(paths::home()?.join(self.home_folder)))
    }

    /// A folder in its home.
    pub fn folder(&self, name: &str) -> Option<PathBuf> {
        self.home().map(|home| paths::resolve(&home.join(name)))
    }
}

/// The folder that an environment variable names.
pub fn folder_in(variable: &str) -> Option<PathBuf> {
    std::env::var_os(variable)
        .filter(|value| !value.is_empty())
        .map(|value| paths::resolve(Path::new(&value)))
}

/// A host with hooks.
#[derive(Clone, Copy)]
pub struct HookHost {
    pub info: &'static HostInfo,
    pub hooks: &'static dyn Hooks,
}

pub trait Host: Sync {
    fn info(&self) -> &'static HostInfo;

    /// Whether a walk should look into a file of this name, wherever it lies. Every `*.jsonl` is looked into anyway.
    fn has_file_name(&self, _name: &OsStr) -> bool {
        false
    }

    /// Recognises or skips a file by its path alone, without opening it.
    fn detect_by_path(&self, _candidate: &Candidate) -> Option<Result<SessionFile, SkipReason>> {
        None
    }

    /// Recognises a file that is no list of records by its first bytes, and gives each session in it.
    fn detect_by_head(&self, _candidate: &Candidate, _head: &[u8]) -> Option<Result<Vec<SessionFile>>> {
        None
    }

    /// A new detector, for one file.
    fn detector(&self) -> Box<dyn Detector>;

    /// Adds the group keys that no file shows by itself. It is given every file of the run, of any format.
    fn link_files(&self, _files: &mut [SessionFile]) {}

    /// Recognises text that was saved from its screen.
    fn text_layout(&self, _head: &str, _protocol: &Protocol) -> Option<Box<dyn TextLayout>> {
        None
    }

    /// The files that certainly belong to this session file. They are checked whenever it is.
    fn agent_files(&self, _session: &Path) -> Vec<Candidate> {
        Vec::new()
    }

    /// The files that may be of this session's agents. Hooks call it, so the search has to be narrow.
    fn nearby_files(&self, _session: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Every file that may be in one group with `file`, forks included. Their first records decide later.
    /// `listed` holds the folders that earlier calls have searched.
    fn related_files(&self, _file: &Path, _listed: &mut FxHashSet<PathBuf>) -> Vec<PathBuf> {
        Vec::new()
    }

    /// The session file that owns this agent's file or this folder.
    fn session_file_of(&self, _path: &Path) -> Option<PathBuf> {
        None
    }

    /// Whether this is a folder of its own that holds no transcript.
    fn skips_folder(&self, _folder: &Path) -> bool {
        false
    }

    /// The folders in which it keeps its sessions.
    fn history_folders(&self) -> Vec<PathBuf>;

    /// Its saved sessions. Those outside `scope` may be included, unselected, where a wanted one could need them.
    fn history(&self, scope: &Scope) -> Vec<Candidate>;

    /// The agents of these sessions that are processes of their own, and have outlived their lead.
    fn orphans(&self, _session_ids: &[String]) -> Vec<OrphanProcess> {
        Vec::new()
    }

    /// The pid and start time in the reason of a worktree's lock, if it took that lock for an agent.
    fn lock_holder(&self, _reason: &str) -> Option<(u32, Option<u64>)> {
        None
    }

    fn hooks(&self) -> Option<&'static dyn Hooks> {
        None
    }
}

/// Is shown a file's first records, one at a time.
pub trait Detector: Send {
    /// Returns true once the file is certainly this host's.
    fn take(&mut self, record: Json<'_>) -> bool;

    /// Whether the records so far suggest this host, should nothing more certain follow.
    fn is_likely(&self) -> bool {
        false
    }

    fn finish(self: Box<Self>, candidate: &Candidate, layout: JsonLayout) -> SessionFile;
}
