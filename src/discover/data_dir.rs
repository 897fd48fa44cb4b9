//! Recognises a data directory, and chooses the one that the registry commands and the hooks use.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::classify::DATA;
use super::classify::PUA;
use super::{content, project};
use crate::base::fingerprint::Fingerprint;
use crate::base::paths;
use crate::hosts::HOSTS;
use crate::model::Settings;
use crate::store;
use crate::sys::{git, listing, user_state};

pub fn is_data_dir(folder: &Path) -> bool {
    let is_ours = |name: &OsStr| store::is_data_file(name) && content::is_our_data(&folder.join(name));
    listing::has_entry(folder, |name| is_ours(name) || is_puas_loop(folder, name)) == Some(true)
}

/// A `data/` that holds only the like of `.gitkeep`, or a lock.
pub fn is_unused(folder: &Path) -> bool {
    listing::has_entry(folder, |name| !name.as_encoded_bytes().starts_with(b".")) == Some(false)
}

/// The data directory that the registry commands and the hooks use in `cwd`. It may not exist yet.
pub fn registry_dir(settings: &Settings, cwd: &Path, for_hook: bool) -> PathBuf {
    if let Some(given) = &settings.data_dir {
        return given.clone();
    }
    let cwd = paths::resolve(cwd);
    let cwd = outside_agent_worktrees(&cwd);
    let root = project::root_of(cwd).unwrap_or(cwd);
    let folders = || cwd.ancestors().take_while(|folder| folder.starts_with(root));
    // Git keeps no empty folder, so an empty `data/` was made on purpose. One with a `.gitkeep` may be for data sets.
    let is_meant = |data: &PathBuf| is_data_dir(data) || listing::has_entry(data, |_| true) == Some(false);
    let existing = folders().find_map(|folder| {
        Some(folder.join(DATA)).filter(is_meant).or_else(|| is_data_dir(folder).then(|| folder.into()))
    });
    let in_state = || Some(state_dir(root)).filter(|dir| for_hook || dir.is_dir());
    let unused = || folders().map(|folder| folder.join(DATA)).find(|data| is_unused(data));
    paths::resolve(&existing.or_else(in_state).or_else(unused).unwrap_or_else(|| root.join(DATA)))
}

/// The project's own folder under the user's state folder. All of a repository's worktrees share it.
fn state_dir(root: &Path) -> PathBuf {
    let root = git::main_checkout(root).unwrap_or_else(|| root.to_owned());
    let name: String =
        paths::file_name(&root).chars().filter(|&c| c.is_alphanumeric() || c == '-').take(40).collect();
    let hash = Fingerprint::new(&[root.as_os_str().as_encoded_bytes()]).to_string();
    user_state::projects_folder().join(format!("{name}-{}", &hash[..12]))
}

/// An agent that a host gives a worktree of its own is still in its session's project.
fn outside_agent_worktrees(folder: &Path) -> &Path {
    let mut known = HOSTS.iter().filter_map(|host| host.info().agent_worktrees).map(Path::new);
    let project = known.find_map(|worktrees| {
        let outermost = folder.ancestors().filter(|above| above.ends_with(worktrees)).last()?;
        outermost.ancestors().nth(worktrees.components().count())
    });
    project.unwrap_or(folder)
}

/// Whether a link or the configuration, which a cloned repository controls, leads to a folder that is used for
/// something else.
pub fn is_foreign(dir: &Path, cwd: &Path, settings: &Settings) -> bool {
    let cwd = paths::resolve(cwd);
    let cwd = outside_agent_worktrees(&cwd);
    let is_from_flag = settings.data_dir.is_some() && !settings.is_data_dir_configured;
    let is_inside = paths::resolve(dir).starts_with(project::root_of(cwd).unwrap_or(cwd));
    let is_theirs =
        |name: &OsStr| !store::is_data_sidecar(name) && !name.as_encoded_bytes().starts_with(b".teardown");
    !is_from_flag
        && !is_inside
        && !user_state::holds(dir)
        && !is_data_dir(dir)
        && listing::has_entry(dir, is_theirs) == Some(true)
}

/// In the plugin's own folder a loop file may have any name.
pub fn is_puas_loop(folder: &Path, name: &OsStr) -> bool {
    store::is_loop_file(Path::new(name)) && folder.ends_with(PUA)
}
