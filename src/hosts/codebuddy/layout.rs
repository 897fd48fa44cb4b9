//! Where CodeBuddy keeps its files.
//!
//! A session is `<project>/<session>.jsonl`, and an agent `<project>/<parent>/subagents/agent-<id>.jsonl`. Every agent
//! has a session id of its own, so a nested agent's folder lies beside the session's folder.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::base::paths;
use crate::hosts::files;
use crate::hosts::host::HostInfo;
use crate::input::{self, Source};
use crate::store;
use crate::sys::listing;

pub const AGENT_PREFIX: &str = "agent-";
const SUBAGENTS: &str = "subagents";

pub static INFO: HostInfo = HostInfo {
    id: "codebuddy",
    title: "CodeBuddy Code",
    home_folder: ".codebuddy",
    home_variable: "CODEBUDDY_CONFIG_DIR",
    home_subfolder: "",
    sidecar_suffix: Some(".meta.json"),
    agent_worktrees: Some(".codebuddy/worktrees"),
};

/// The `<parent>` of an agent's file.
pub fn parent_folder(file: &Path) -> Option<&Path> {
    Some(paths::folder_of(file)).filter(|folder| folder.ends_with(SUBAGENTS))?.parent()
}

pub fn project_folder(file: &Path) -> &Path {
    paths::folder_of(parent_folder(file).unwrap_or(file))
}

pub fn project_files(project: &Path) -> Vec<PathBuf> {
    let agents = listing::folders(project).into_iter().flat_map(|parent| agents_in(&parent));
    files::session_files_in(project, "").into_iter().chain(agents).collect()
}

fn agents_in(parent: &Path) -> Vec<PathBuf> {
    files::session_files_in(&parent.join(SUBAGENTS), AGENT_PREFIX)
}

/// The id that names the folder of this file's own agents.
pub fn session_id_in(file: &Path) -> Option<String> {
    if !paths::file_name(file).starts_with(AGENT_PREFIX) {
        return Some(paths::stem_and_extension(file).0);
    }
    let id = input::find_in_opening(&Source::disk(file), |record| record.get("sessionId").non_blank_string());
    id.filter(|id| store::is_file_safe(id))
}

/// The files of the agents below a session or an agent, at any depth.
pub fn descendants(file: &Path) -> Vec<PathBuf> {
    let (project, mut seen) = (project_folder(file), FxHashSet::default());
    let (mut found, mut parents) = (Vec::new(), vec![file.to_owned()]);
    while let Some(parent) = parents.pop() {
        let Some(id) = session_id_in(&parent).filter(|id| seen.insert(id.clone())) else { continue };
        let children = agents_in(&project.join(id));
        parents.extend(children.iter().cloned());
        found.extend(children);
    }
    found
}

/// The session's file, from its own id or from that of any agent below it.
pub fn root_file(project: &Path, id: &str) -> Option<PathBuf> {
    let mut id = id.to_owned();
    for _ in 0..files::MAX_ANCESTORS {
        let file = project.join(format!("{id}.jsonl"));
        if file.is_file() {
            return Some(file);
        }
        let is_owner = |agent: &PathBuf| session_id_in(agent).is_some_and(|own| own == id);
        let parents = files::newest_first(listing::folders(project), SUBAGENTS);
        id = paths::file_name(&parents.into_iter().find(|parent| agents_in(parent).iter().any(is_owner))?)
            .into();
    }
    None
}
