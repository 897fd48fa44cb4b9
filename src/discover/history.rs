//! The sessions that the hosts have saved in their own folders.

use std::path::Path;
use std::path::PathBuf;

use super::classify::DATA;
use super::inventory::Inventory;
use super::{data_dir, plugins, project};
use crate::base::paths;
use crate::base::time::Time;
use crate::hosts::{self, HOSTS, Scope};
use crate::messages::{Action, Choices, Error, Result};
use crate::model::Settings;
use crate::sys::{git, listing, user_state};
use crate::transcript::Candidate;

/// This project's sessions, or every project's, and the folders in which they were looked for.
pub fn history(all: bool, since: Option<Time>, settings: &Settings) -> Result<(Inventory, Vec<PathBuf>)> {
    let folders: Vec<PathBuf> = HOSTS.iter().flat_map(|host| host.history_folders()).collect();
    if folders.is_empty() {
        return Err(Error::NoHome {
            variables: Choices(
                [vec![if cfg!(windows) { "USERPROFILE" } else { "HOME" }], hosts::home_variables()].concat(),
            ),
        });
    }
    let scope = Scope { checkouts: (!all).then(checkouts), since };
    let candidates = HOSTS.iter().flat_map(|host| host.history(&scope)).collect();
    let mut inventory = Inventory { candidates, ..Inventory::default() };
    inventory.candidates.retain(|candidate| !is_excluded(&candidate.source.path, &folders, settings));
    if !inventory.candidates.iter().any(|candidate| candidate.is_selected) {
        inventory.candidates.clear();
    }
    for folder in folders.iter().filter(|folder| folder.exists()) {
        inventory
            .problems
            .extend(folder.read_dir().err().map(|cause| Error::io(Action::List, folder, cause)));
    }
    add_data_dirs(&mut inventory, all, settings);
    Ok((inventory.finish(), folders))
}

fn add_data_dirs(inventory: &mut Inventory, all: bool, settings: &Settings) {
    inventory.add_given_data_dir(settings);
    let own = data_dir::registry_dir(settings, paths::working_dir(), false);
    if data_dir::is_data_dir(&own) || data_dir::is_unused(&own) {
        inventory.paired_with = (!all).then(|| own.as_path().into());
        inventory.data_dirs.push(own.into());
    }
    inventory
        .data_dirs
        .extend(plugins::plugin_dirs(settings, paths::working_dir()).into_iter().map(Into::into));
    if all {
        let others = listing::folders(&user_state::projects_folder())
            .into_iter()
            .filter(|dir| data_dir::is_data_dir(dir));
        inventory.data_dirs.extend(others.map(Into::into));
    }
}

/// The working directory's project, and its other worktrees.
fn checkouts() -> Vec<PathBuf> {
    let root = project::project_of(paths::working_dir());
    let mut checkouts = git::worktrees(&root);
    checkouts.push(root);
    checkouts
}

/// Adds this project's sessions that were written to since its last commit.
pub fn add_sessions_since_commit(inventory: &mut Inventory, settings: &Settings) -> Result<()> {
    let committed = git::output(git::command(paths::working_dir()).args([
        "log",
        "-1",
        "--no-show-signature",
        "--format=%ct",
    ]));
    let seconds = committed.ok().and_then(|seconds| String::from_utf8_lossy(&seconds).trim().parse().ok());
    let (recent, _) = history(false, seconds.and_then(|seconds| Time::from_second(seconds).ok()), settings)?;
    if !recent.candidates.is_empty() {
        inventory.sessions_since_commit =
            recent.candidates.iter().map(|candidate| candidate.source.path.clone()).collect();
        inventory.candidates.extend(recent.candidates);
        inventory.problems.extend(recent.problems);
        inventory.paired_with = recent.paired_with;
        *inventory = std::mem::take(inventory).finish();
    }
    Ok(())
}

fn is_excluded(file: &Path, folders: &[PathBuf], settings: &Settings) -> bool {
    folders.iter().any(|folder| file.starts_with(folder) && settings.history_exclude.matches(file, folder))
}

/// The sessions that could show a data directory's agent or loop at work. Any project may use a plugin's directory.
pub fn sessions_within_ceiling(data_dir: &Path, settings: &Settings) -> Vec<Candidate> {
    let since =
        settings.ceiling.and_then(|ceiling| settings.clock.now.checked_sub(ceiling.max(settings.ttl)).ok());
    let checkouts = (!plugins::is_plugins_dir(data_dir)).then(|| {
        let is_own = data_dir.ends_with(DATA) && settings.data_dir.is_none();
        vec![project::project_of(if is_own { paths::folder_of(data_dir) } else { paths::working_dir() })]
    });
    let scope = Scope { checkouts, since };
    HOSTS.iter().flat_map(|host| host.history(&scope)).collect()
}
