//! The sessions that Claude Code has saved, in a folder for each project.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::layout::{self, INFO};
use crate::base::paths;
use crate::hosts::files;
use crate::hosts::scope::Scope;
use crate::input::{self, Source};
use crate::sys::listing;
use crate::transcript::Candidate;

pub fn projects_folder() -> Option<PathBuf> {
    INFO.home().map(|home| paths::resolve(&home.join("projects")))
}

pub fn sessions(scope: &Scope) -> Vec<Candidate> {
    let folders =
        projects_folder().into_iter().flat_map(|all| listing::entries(&all, |_, kind| !kind.is_file()));
    let wanted = folders.filter(|folder| may_be_in_scope(scope, folder));
    wanted.flat_map(|folder| sessions_in(scope, &paths::resolve(&folder))).collect()
}

/// A cheap filter by folder name. `shop-2` and `shop/2` have the same name, so each session's `cwd` decides.
fn may_be_in_scope(scope: &Scope, folder: &Path) -> bool {
    let name = folder_name(&paths::file_name(folder));
    scope.any_checkout(|checkout| {
        let own = folder_name(&checkout.to_string_lossy());
        name.strip_prefix(&own).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
    })
}

fn sessions_in(scope: &Scope, folder: &Path) -> Vec<Candidate> {
    let mut sessions: FxHashMap<PathBuf, Vec<PathBuf>> = FxHashMap::default();
    for path in files::session_files_under(folder, |inner| !layout::is_tool_results(inner)) {
        let enclosing = layout::enclosing_session_folder(&path).filter(|session| session.starts_with(folder));
        let session = enclosing.map_or_else(|| layout::session_folder(&path), Into::into);
        sessions.entry(session).or_default().push(path);
    }
    let name = folder_name(&paths::file_name(folder));
    let has_own_name = scope.any_checkout(|checkout| folder_name(&checkout.to_string_lossy()) == name);
    let candidates = |(_, mut files): (PathBuf, Vec<PathBuf>)| {
        // The session's own file says where it started. Its agents may have moved.
        files.sort_by_key(|path| path.components().count());
        let is_ours =
            || files.iter().find_map(|path| cwd_of(path)).map_or(has_own_name, |cwd| scope.contains(&cwd));
        let is_selected =
            files.iter().any(|path| scope.is_recent(path)) && (scope.is_everywhere() || is_ours());
        files.into_iter().map(move |path| layout::candidate(path, is_selected))
    };
    sessions.into_par_iter().flat_map_iter(candidates).collect()
}

fn cwd_of(file: &Path) -> Option<PathBuf> {
    input::find_in_opening(&Source::disk(file), |record| {
        record.get("cwd").non_blank_string().map(PathBuf::from)
    })
}

/// Claude Code cuts a longer folder name here, and adds a hash.
const FOLDER_NAME_LIMIT: usize = 200;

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
            assert_eq!(may_be_in_scope(&scope, Path::new(folder)), may_hold, "{checkout} in {folder}");
        }
    }
}
