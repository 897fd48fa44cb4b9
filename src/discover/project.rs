//! Where a project starts, and where its registry is kept.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use etcetera::BaseStrategy;

use super::names::{self, DATA};
use super::{git, listing};
use crate::config::{self, Settings};
use crate::fingerprint::Fingerprint;
use crate::paths;

/// The nearest folder with a `.git` or a `teardown.toml`.
fn root_of(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|above| is_root(above)).filter(|root| *root == folder || !is_home(root))
}

pub fn is_root(folder: &Path) -> bool {
    folder.join(".git").exists() || folder.join(config::FILE_NAME).is_file()
}

/// The project's root, or else the working directory if `folder` is in it, or else `folder`.
pub fn top_of(folder: &Path) -> PathBuf {
    root_of(folder).or_else(|| working_dir_above(folder)).unwrap_or(folder).to_owned()
}

pub fn working_dir_above(folder: &Path) -> Option<&'static Path> {
    Some(paths::working_dir()).filter(|dir| folder.starts_with(dir) && dir.parent().is_some())
}

pub fn home() -> Option<&'static Path> {
    static HOME: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
        std::env::home_dir().filter(|home| home.is_absolute()).map(|home| paths::resolve(&home))
    });
    HOME.as_deref()
}

/// A home folder's dotfiles do not make one project of everything in it.
pub fn is_home(folder: &Path) -> bool {
    home() == Some(folder)
}

/// A folder that many projects share: the temporary or the home folder, or one above them.
pub fn is_shared(folder: &Path) -> bool {
    static TEMPORARY: LazyLock<[PathBuf; 3]> = LazyLock::new(|| {
        [std::env::temp_dir(), "/tmp".into(), "/var/tmp".into()].map(|dir| paths::resolve(&dir))
    });
    folder.parent().is_none()
        || TEMPORARY.iter().map(PathBuf::as_path).chain(home()).any(|dir| dir.starts_with(folder))
}

pub fn is_data_dir(folder: &Path) -> bool {
    listing::has_entry(folder, names::is_data_file) == Some(true)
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
    let root = root_of(cwd).unwrap_or(cwd);
    let folders = || cwd.ancestors().take_while(|folder| folder.starts_with(root));
    // Git keeps no empty folder, so someone made that one. A `.gitkeep` may be keeping a place for data sets.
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
    let hash = Fingerprint::of(&[root.as_os_str().as_encoded_bytes()]).to_string();
    state_home().join(format!("{name}-{}", &hash[..12]))
}

/// The folder that holds every project's `state_dir`.
pub fn state_home() -> PathBuf {
    let base =
        etcetera::choose_base_strategy().map(|dirs| dirs.state_dir().unwrap_or_else(|| dirs.cache_dir()));
    paths::resolve(&base.unwrap_or_else(|_| std::env::temp_dir()).join("teardown").join("projects"))
}

/// An agent that Claude Code gives a worktree of its own is still in its session's project.
fn outside_agent_worktrees(folder: &Path) -> &Path {
    let outermost = folder.ancestors().filter(|above| above.ends_with(".claude/worktrees")).last();
    outermost.and_then(|worktrees| worktrees.ancestors().nth(2)).unwrap_or(folder)
}
