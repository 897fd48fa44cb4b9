//! Where Gemini CLI keeps its files.
//!
//! A session is `tmp/<project>/chats/session-<time>-<start of id>.jsonl`, and its agents are
//! `chats/<session>/<agent>.jsonl`. No record names the project's folder: `<project>/.project_root` does.

use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use crate::base::paths;
use crate::hosts::files;
use crate::hosts::host::HostInfo;
use crate::hosts::scope::Scope;
use crate::input::{self, Source};
use crate::store;
use crate::sys::listing;

pub const CHATS: &str = "chats";

pub static INFO: HostInfo = HostInfo {
    id: "gemini",
    title: "Gemini CLI",
    home_folder: ".gemini",
    home_variable: "GEMINI_CLI_HOME",
    home_subfolder: ".gemini",
    sidecar_suffix: None,
    agent_worktrees: Some(".gemini/worktrees"),
};

pub fn chats_folder(file: &Path) -> Option<&Path> {
    file.ancestors().take(3).find(|folder| folder.ends_with(CHATS))
}

/// Earlier versions wrote each session as one JSON document.
pub fn chat_files(chats: &Path) -> Vec<PathBuf> {
    let mut found =
        listing::entries(chats, |name, kind| kind.is_file() && name.as_encoded_bytes().ends_with(b".json"));
    found.extend(files::session_files_under(chats, |_| true));
    found
}

pub fn agent_files(session: &Path) -> Vec<PathBuf> {
    let id =
        input::find_in_opening(&Source::disk(session), |record| record.get("sessionId").non_blank_string());
    let folder = id.filter(|id| store::is_file_safe(id)).map(|id| session.with_file_name(id));
    folder.map_or_else(Vec::new, |folder| files::session_files_in(&folder, ""))
}

/// The folder that the sessions in `project` ran in.
pub fn project_root(project: &Path) -> Option<PathBuf> {
    let file = Some(project.join(".project_root")).filter(|file| file.is_file())?;
    Some(std::fs::read_to_string(file).ok()?.trim().into())
}

/// Earlier versions named the folder by the SHA-256 of the project's path.
pub fn is_in_scope(project: &Path, scope: &Scope) -> bool {
    let is_hash_of = |checkout: &Path| {
        let hash = Sha256::digest(checkout.as_os_str().as_encoded_bytes());
        hash.iter().map(|byte| format!("{byte:02x}")).collect::<String>() == paths::file_name(project)
    };
    scope.any_checkout(is_hash_of) || project_root(project).is_some_and(|root| scope.contains(&root))
}
