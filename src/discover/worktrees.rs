//! The linked worktrees of one repository, as git tells of them.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::project;
use crate::base::{paths, time};
use crate::hosts::HOSTS;
use crate::messages::Result;
use crate::model::Worktree;
use crate::sys::{git, process};

pub struct Repository {
    folder: PathBuf,
    listed: OnceLock<Vec<Listed>>,
}

/// One entry of `git worktree list`. The first is the main checkout.
#[derive(Default)]
struct Listed {
    path: PathBuf,
    head: String,
    branch: Option<String>,
    lock: Option<String>,
}

impl Repository {
    /// The one that `folder` lies in, if any. Git is not run before it is needed.
    pub fn around(folder: &Path) -> Self {
        Self { folder: paths::resolve(folder), listed: OnceLock::new() }
    }

    /// None for a path that git does not list, for the worktree in use here, and for one that somebody holds locked.
    pub fn inspect(&self, path: &Path) -> Option<Worktree> {
        let path = paths::resolve(Some(path).filter(|path| path.is_absolute() && path.is_dir())?);
        let (main, linked) = self.listed().split_first()?;
        let listed = linked.iter().find(|listed| listed.path == path && !self.folder.starts_with(&path))?;
        if listed.lock.as_deref().is_some_and(|reason| !is_dead_lock(reason)) {
            return None;
        }
        let ask = |question: &[&str]| git::output(git::elsewhere(&path).args(question)).ok();
        let status = ask(&[
            "status",
            "--porcelain",
            "-z",
            "--ignored",
            "--untracked-files=normal",
            "--ignore-submodules=none",
        ])?;
        // `status` passes over a file that is marked as unchanged, or as outside a sparse checkout.
        let is_hidden = |entry: &[u8]| match entry {
            [b'H', ..] | [] | [_] => false,
            [_, _, file @ ..] => path.join(git::path_of(file)).symlink_metadata().is_ok(),
        };
        let has_hidden_files = git::fields(&ask(&["ls-files", "-v", "-z"])?).any(is_hidden);
        let ahead = ask(&["rev-list", "--count", &format!("{}..{}", main.head, listed.head)])?;
        let mut hosts_folders = HOSTS.iter().filter_map(|host| host.info().agent_worktrees);
        Some(Worktree {
            branch: listed.branch.clone(),
            head: listed.head.clone(),
            created: path
                .join(".git")
                .metadata()
                .and_then(|it| it.modified())
                .ok()
                .and_then(time::from_system),
            has_dead_lock: listed.lock.is_some(),
            is_in_hosts_folder: hosts_folders.any(|folder| paths::folder_of(&path).ends_with(folder)),
            ahead: String::from_utf8_lossy(&ahead).trim().parse().ok()?,
            has_unsaved_work: has_hidden_files || git::fields(&status).any(|entry| !entry.starts_with(b"!!")),
            has_ignored_files: git::fields(&status).any(|entry| entry.starts_with(b"!!")),
            path: path.into(),
        })
    }

    /// The paths of those that are locked for an agent whose process is gone.
    pub fn with_dead_locks(&self) -> Vec<&Path> {
        let has_linked = !git::worktrees(&project::project_of(&self.folder)).is_empty();
        let listed = if has_linked { self.listed() } else { &[] };
        listed
            .iter()
            .filter(|listed| listed.lock.as_deref().is_some_and(is_dead_lock))
            .map(|listed| &*listed.path)
            .collect()
    }

    /// Never forces, so git makes its own check too. A branch goes only if it is merged and was made for the worktree.
    pub fn remove(&self, worktree: &Worktree) -> Result<()> {
        let git = || git::elsewhere(&self.folder);
        if worktree.has_dead_lock {
            git::output(git().args(["worktree", "unlock", "--"]).arg(&*worktree.path))?;
        }
        git::output(
            git()
                .args(["-c", "status.showUntrackedFiles=normal", "worktree", "remove", "--"])
                .arg(&*worktree.path),
        )?;
        let own_branch = format!("worktree-{}", paths::file_name(&worktree.path));
        if worktree.ahead == 0 && worktree.branch.as_ref() == Some(&own_branch) {
            // If git will not delete it, a branch that stays does no harm.
            let _ = git::output(git().args(["branch", "-d", "--", &own_branch]));
        }
        Ok(())
    }

    fn listed(&self) -> &[Listed] {
        self.listed.get_or_init(|| {
            let output = git::output(git::elsewhere(&self.folder).args(["worktree", "list", "--porcelain"]));
            parse_list(&output.unwrap_or_default())
        })
    }
}

/// Git before 2.36 has no `-z` here. A path with a line break is then cut short, and matches nothing.
fn parse_list(output: &[u8]) -> Vec<Listed> {
    let mut all: Vec<Listed> = Vec::new();
    for line in output.split(|&byte| byte == b'\n') {
        if let Some(path) = line.strip_prefix(b"worktree ") {
            all.push(Listed { path: paths::resolve(&git::path_of(path)), ..Listed::default() });
        }
        let (line, Some(listed)) = (String::from_utf8_lossy(line), all.last_mut()) else { continue };
        match line.split_once(' ').unwrap_or((&line, "")) {
            ("HEAD", head) => listed.head = head.to_owned(),
            ("branch", name) => listed.branch = Some(name.trim_start_matches("refs/heads/").to_owned()),
            ("locked", reason) => listed.lock = Some(reason.to_owned()),
            _ => {}
        }
    }
    all
}

fn is_dead_lock(reason: &str) -> bool {
    let holder = HOSTS.iter().find_map(|host| host.lock_holder(reason));
    holder.is_some_and(|(pid, started)| process::is_pid_gone(pid, started))
}
