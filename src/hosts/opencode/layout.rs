//! Where OpenCode keeps its files.
//!
//! Every project's sessions are in `opencode.db`. Before 1.2 they were `storage/session/<project>/<session>.json`,
//! `storage/message/<session>/<message>.json` and `storage/part/<message>/<part>.json`.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::base::paths;
use crate::hosts::files;
use crate::hosts::host::HostInfo;
use crate::store;
use crate::sys::listing;

const SESSIONS: &str = "session";
pub const MESSAGES: &str = "message";
pub const PARTS: &str = "part";

pub static INFO: HostInfo = HostInfo {
    id: "opencode",
    title: "OpenCode",
    home_folder: ".local/share/opencode",
    home_variable: "XDG_DATA_HOME",
    home_subfolder: "opencode",
    sidecar_suffix: None,
    agent_worktrees: None,
};

/// A build of another channel has `opencode-<channel>.db`.
pub fn is_database(name: &OsStr) -> bool {
    files::has_prefix(name, INFO.id) && name.as_encoded_bytes().ends_with(b".db")
}

pub fn is_session(name: &OsStr) -> bool {
    files::has_prefix(name, "ses_") && is_json(name)
}

fn is_json(name: &OsStr) -> bool {
    name.as_encoded_bytes().ends_with(b".json")
}

pub fn databases() -> Vec<PathBuf> {
    let Some(home) = INFO.home() else { return Vec::new() };
    let mut found = listing::entries(&home, |name, kind| !kind.is_dir() && is_database(name));
    let named = std::env::var_os("OPENCODE_DB").map(|name| paths::resolve(&home.join(name)));
    found.extend(named.filter(|path| path.is_file()));
    found
}

pub fn sessions_in(folder: &Path) -> Vec<PathBuf> {
    listing::entries(folder, |name, kind| kind.is_file() && is_session(name))
}

pub fn older_sessions() -> Vec<PathBuf> {
    let projects =
        INFO.folder("storage").into_iter().flat_map(|storage| listing::folders(&storage.join(SESSIONS)));
    projects.flat_map(|project| sessions_in(&project)).collect()
}

/// The `storage` of a session's own file.
pub fn storage_of(session: &Path) -> Option<&Path> {
    session.ancestors().nth(2).filter(|sessions| sessions.ends_with(SESSIONS))?.parent()
}

/// The files of a session's messages or a message's parts. Their names sort by time.
pub fn stored(storage: &Path, kind: &str, owner: &str) -> Vec<PathBuf> {
    let is_stored = |name: &OsStr, _| is_json(name) && !files::has_prefix(name, ".");
    let mut found = if store::is_file_safe(owner) {
        listing::entries(&storage.join(kind).join(owner), is_stored)
    } else {
        Vec::new()
    };
    found.sort();
    found
}

/// These files are read through their session.
pub fn holds_messages(folder: &Path) -> bool {
    (folder.ends_with(MESSAGES) || folder.ends_with(PARTS))
        && paths::folder_of(folder).ends_with("storage")
        && folder.with_file_name(SESSIONS).is_dir()
}
