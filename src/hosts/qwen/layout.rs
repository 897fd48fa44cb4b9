//! Where Qwen Code keeps its files.
//!
//! A session is `<project>/chats/<session>.jsonl`. Its agents, at every depth, are
//! `<project>/subagents/<session>/agent-<id>.jsonl`, each with a `.meta.json` beside it.

use std::path::{Path, PathBuf};

use crate::base::paths;
use crate::hosts::files;
use crate::hosts::host::HostInfo;
use crate::sys::listing;

pub const AGENT_PREFIX: &str = "agent-";
const CHATS: &str = "chats";
const SUBAGENTS: &str = "subagents";

pub static INFO: HostInfo = HostInfo {
    id: "qwen",
    title: "Qwen Code",
    home_folder: ".qwen",
    home_variable: "QWEN_HOME",
    home_subfolder: "",
    sidecar_suffix: Some(".meta.json"),
    agent_worktrees: Some(".qwen/worktrees"),
};

/// For a file that was copied out of this layout, its own folder.
pub fn project_folder(file: &Path) -> &Path {
    let own = file.ancestors().take(3).find(|folder| folder.ends_with(CHATS) || folder.ends_with(SUBAGENTS));
    paths::folder_of(own.unwrap_or(file))
}

pub fn agents_folder(session: &Path) -> PathBuf {
    project_folder(session).join(SUBAGENTS).join(paths::stem_and_extension(session).0)
}

pub fn agents_in(folder: &Path) -> Vec<PathBuf> {
    files::session_files_in(folder, AGENT_PREFIX)
}

pub fn project_files(project: &Path) -> Vec<PathBuf> {
    let agents = listing::folders(&project.join(SUBAGENTS)).into_iter().flat_map(|folder| agents_in(&folder));
    files::session_files_under(&project.join(CHATS), |_| true).into_iter().chain(agents).collect()
}

pub fn is_session(file: &Path) -> bool {
    paths::folder_of(file).ends_with(CHATS) && paths::is_uuid(file.file_stem().unwrap_or_default())
}
