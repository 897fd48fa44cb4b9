//! The sessions that Claude Code and Codex keep.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Host, Inventory, candidate, git, listing, project, relatives};
use crate::config::Settings;
use crate::error::{Error, Result};
use crate::input::{Candidate, Source, Standing};
use crate::paths;
use crate::time::{self, Time};

/// Claude Code cuts a longer folder name here, and adds a hash.
const FOLDER_NAME_LIMIT: usize = 200;

/// This project's sessions, or every project's, and the folders in which they were looked for.
pub fn history(all: bool, since: Option<Time>, settings: &Settings) -> Result<(Inventory, Vec<PathBuf>)> {
    let claude = Host::Claude.home().map(|home| paths::resolve(&home.join("projects")));
    let codex = Host::Codex.home();
    let codex: Vec<PathBuf> = codex
        .iter()
        .flat_map(|home| relatives::CODEX_FOLDERS.map(|name| paths::resolve(&home.join(name))))
        .collect();
    if claude.is_none() && codex.is_empty() {
        return Err(Error::new("there is no home folder; set HOME, CLAUDE_CONFIG_DIR or CODEX_HOME"));
    }
    let scope = Scope { checkouts: (!all).then(checkouts), since };
    let mut inventory = Inventory::default();
    for folder in claude.iter().flat_map(|projects| listing::entries(projects, |_, kind| !kind.is_file())) {
        if scope.may_hold(&folder) {
            inventory.candidates.extend(scope.claude_sessions(&paths::resolve(&folder)));
        }
    }
    let rollouts: Vec<PathBuf> =
        codex.iter().flat_map(|folder| listing::session_files_under(folder, |_| true)).collect();
    inventory.candidates.par_extend(rollouts.into_par_iter().filter_map(|path| scope.rollout(path)));
    if !inventory.candidates.iter().any(|candidate| candidate.is_selected) {
        inventory.candidates.clear();
    }

    let looked: Vec<PathBuf> = claude.into_iter().chain(codex).collect();
    for folder in looked.iter().filter(|folder| folder.exists()) {
        inventory.problems.extend(folder.read_dir().err().map(|cause| Error::io("list", folder, &cause)));
    }
    add_data_dirs(&mut inventory, all, settings);
    Ok((inventory.finish(), looked))
}

fn add_data_dirs(inventory: &mut Inventory, all: bool, settings: &Settings) {
    inventory.add_given_data_dir(settings);
    let own = project::registry_dir(settings, paths::working_dir(), false);
    if project::is_data_dir(&own) || project::is_unused(&own) {
        inventory.paired_with = (!all).then(|| own.as_path().into());
        inventory.data_dirs.push(own.into());
    }
    if all {
        let others =
            listing::folders(&project::state_home()).into_iter().filter(|dir| project::is_data_dir(dir));
        inventory.data_dirs.extend(others.map(Into::into));
    }
}

/// The working directory's project, and its other worktrees.
fn checkouts() -> Vec<PathBuf> {
    let root = project::top_of(paths::working_dir());
    let mut checkouts = git::worktrees(&root);
    checkouts.push(root);
    checkouts
}

struct Scope {
    /// Nothing, for every project.
    checkouts: Option<Vec<PathBuf>>,
    since: Option<Time>,
}

impl Scope {
    /// By its name alone, which `shop-2` shares with `shop/2`, and one Chinese name with another.
    fn may_hold(&self, folder: &Path) -> bool {
        let name = folder_name(&paths::file_name(folder));
        self.any_checkout(|checkout| {
            let own = folder_name(&checkout.to_string_lossy());
            name.strip_prefix(&own).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
        })
    }

    fn claude_sessions(&self, folder: &Path) -> Vec<Candidate> {
        let mut sessions: FxHashMap<PathBuf, Vec<PathBuf>> = FxHashMap::default();
        for path in listing::session_files_under(folder, |_| true) {
            let inside = relatives::session_folder_of(&path).filter(|session| session.starts_with(folder));
            let session =
                inside.map_or_else(|| path.with_file_name(paths::stem_and_extension(&path).0), Into::into);
            sessions.entry(session).or_default().push(path);
        }
        let name = folder_name(&paths::file_name(folder));
        let has_own_name = self.any_checkout(|checkout| folder_name(&checkout.to_string_lossy()) == name);
        let judge = |(_, mut files): (PathBuf, Vec<PathBuf>)| {
            // The session's own file says where it started. Its agents may have moved.
            files.sort_by_key(|path| path.components().count());
            let is_ours = || {
                files.iter().find_map(|path| self.origin(path)).map_or(has_own_name, |origin| origin.is_ours)
            };
            let is_selected = files.iter().any(|path| self.is_recent(path)) && is_ours();
            files.into_iter().map(move |path| {
                let standing = relatives::standing_among_sessions(&path);
                candidate(path, standing, is_selected)
            })
        };
        sessions.into_par_iter().flat_map_iter(judge).collect()
    }

    /// An agent that worked elsewhere may still be the child of a session that is wanted.
    fn rollout(&self, path: PathBuf) -> Option<Candidate> {
        let origin =
            self.origin(&path).unwrap_or(Origin { is_ours: self.checkouts.is_none(), is_child: false });
        let is_selected = origin.is_ours && self.is_recent(&path);
        (origin.is_ours || origin.is_child).then(|| candidate(path, Standing::Expected, is_selected))
    }

    /// What the file's first records say of where it was run. With every project wanted, it is not opened.
    fn origin(&self, path: &Path) -> Option<Origin> {
        if self.checkouts.is_none() {
            return Some(Origin { is_ours: true, is_child: false });
        }
        relatives::first_in(&Source::disk(path), |record| {
            let [own, payload] = record.pick(["cwd", "payload"]);
            let cwd = PathBuf::from(own.or(payload.get("cwd")).owned()?);
            let is_in = |cwd: &Path| self.any_checkout(|checkout| cwd.starts_with(checkout));
            let is_ours = is_in(&cwd) || (cwd.is_absolute() && is_in(&paths::resolve(&cwd)));
            Some(Origin { is_ours, is_child: payload.get("source").get("subagent").exists() })
        })
    }

    fn any_checkout(&self, test: impl Fn(&Path) -> bool) -> bool {
        self.checkouts.as_ref().is_none_or(|checkouts| checkouts.iter().any(|checkout| test(checkout)))
    }

    fn is_recent(&self, path: &Path) -> bool {
        let modified = || time::from_system(path.metadata().ok()?.modified().ok()?);
        self.since.is_none_or(|since| modified().is_none_or(|modified| modified >= since))
    }
}

struct Origin {
    is_ours: bool,
    is_child: bool,
}

/// As Claude Code names a project's folder, but in lower case and with one `-` for each run of them.
fn folder_name(path: &str) -> String {
    let units = path.encode_utf16().take(FOLDER_NAME_LIMIT);
    let mut name: Vec<char> = units
        .map(|unit| u8::try_from(unit).ok().filter(u8::is_ascii_alphanumeric).map_or('-', char::from))
        .collect();
    name.dedup_by(|next, previous| *next == '-' && *previous == '-');
    String::from_iter(name).trim_end_matches('-').to_ascii_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_name_narrows_the_search() {
        let long = format!("/{}", "a".repeat(300));
        let cut = format!("-{}-1x2y3z", "a".repeat(199));
        for (checkout, folder, may_hold) in [
            ("/code/my_shop", "-code-my-shop", true),
            ("/code/shop", "-code-shop--claude-worktrees-a", true),
            ("/code/shop", "-code-shopping", false),
            ("/code/商店/api", "-code----api", true),
            (&long, &cut, true),
        ] {
            let scope = Scope { checkouts: Some(vec![checkout.into()]), since: None };
            assert_eq!(scope.may_hold(Path::new(folder)), may_hold, "{checkout} in {folder}");
        }
    }
}
