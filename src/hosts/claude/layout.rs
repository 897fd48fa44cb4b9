//! Where Claude Code keeps its files.
//!
//! A session is `<project>/<session>.jsonl`. Since 2.1 its agents are
//! `<project>/<session>/subagents/**/agent-<id>.jsonl`, each with a `.meta.json` beside it.

use std::path::{Path, PathBuf};

use crate::base::paths;
use crate::hosts::files;
use crate::hosts::host::HostInfo;
use crate::sys::listing;
use crate::transcript::{Candidate, Provenance};

pub const AGENT_PREFIX: &str = "agent-";
/// The kind of the group key that holds a session's id.
pub const SESSION_KEY: &str = "claude session";
pub const META_SUFFIX: &str = ".meta.json";
pub const SUBAGENTS: &str = "subagents";
pub const TOOL_RESULTS: &str = "tool-results";
/// How many folders deep an agent's file may lie in `subagents`, that one included.
const MAX_AGENT_DEPTH: usize = 4;

pub static INFO: HostInfo = HostInfo {
    id: "claude",
    title: "Claude Code",
    home_folder: ".claude",
    home_variable: "CLAUDE_CONFIG_DIR",
    home_subfolder: "",
    sidecar_suffix: Some(META_SUFFIX),
    agent_worktrees: Some(".claude/worktrees"),
};

/// The folder that goes with a session's file.
pub fn session_folder(session: &Path) -> PathBuf {
    session.with_file_name(paths::stem_and_extension(session).0)
}

/// The `<session>` of a path in `<session>/subagents`.
pub fn enclosing_session_folder(path: &Path) -> Option<&Path> {
    path.ancestors().take(MAX_AGENT_DEPTH + 1).find(|folder| folder.ends_with(SUBAGENTS))?.parent()
}

pub fn session_file_of(path: &Path) -> Option<PathBuf> {
    let folder = enclosing_session_folder(path).or_else(|| path.join(SUBAGENTS).is_dir().then_some(path))?;
    let spellings =
        |folder: &Path| ["jsonl", "jsonl.gz", "jsonl.zst"].map(|ending| folder.with_added_extension(ending));
    let moved = || {
        let others = worktree_projects(paths::folder_of(folder)).into_iter();
        others
            .flat_map(|project| spellings(&project.join(paths::name_of(folder))))
            .find(|path| path.is_file())
    };
    spellings(folder).into_iter().find(|path| path.is_file()).or_else(moved)
}

/// A project folder's path without the part that names a worktree.
pub fn main_project(project: &Path) -> PathBuf {
    let name = paths::file_name(project);
    project.with_file_name(name.split("--claude-worktrees-").next().unwrap_or_default())
}

/// The other folders of this project. A session's files move between them when it enters or leaves a worktree.
pub fn worktree_projects(project: &Path) -> Vec<PathBuf> {
    let (all, main) = (paths::folder_of(project), main_project(project));
    let folders = if all.ends_with("projects") { listing::folders(all) } else { Vec::new() };
    folders.into_iter().filter(|other| other != project && main_project(other) == main).collect()
}

pub fn agent_files(session_folder: &Path) -> Vec<PathBuf> {
    files::session_files_under(&session_folder.join(SUBAGENTS), |folder| !is_tool_results(folder))
}

/// A session's folder also holds journals, which are read only if their records are of a known format.
pub fn candidate(path: PathBuf, is_selected: bool) -> Candidate {
    let is_journal =
        enclosing_session_folder(&path).is_some() && !files::has_prefix(paths::name_of(&path), AGENT_PREFIX);
    Candidate::on_disk(
        path,
        if is_journal { Provenance::Speculative } else { Provenance::Expected },
        is_selected,
    )
}

/// The folder for a session's tool results that were too long to keep in its file.
pub fn is_tool_results(folder: &Path) -> bool {
    let session = paths::folder_of(folder);
    folder.ends_with(TOOL_RESULTS)
        && (paths::is_uuid(paths::name_of(session))
            || session.join(SUBAGENTS).is_dir()
            || session.with_added_extension("jsonl").is_file())
}
