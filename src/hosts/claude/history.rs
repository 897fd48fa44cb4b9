//! The sessions that Claude Code has saved, in a folder for each project.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::layout::{self, INFO};
use crate::base::paths;
use crate::hosts::files;
use crate::hosts::scope::Scope;
use crate::sys::listing;
use crate::transcript::Candidate;

pub fn projects_folder() -> Option<PathBuf> {
    INFO.folder("projects")
}

pub fn sessions(scope: &Scope) -> Vec<Candidate> {
    let folders =
        projects_folder().into_iter().flat_map(|all| listing::entries(&all, |_, kind| !kind.is_file()));
    let wanted = folders.filter(|folder| scope.may_be_in(folder) || has_chosen_name(folder));
    wanted.flat_map(|folder| sessions_in(scope, &paths::resolve(&folder))).collect()
}

/// `CLAUDE_CODE_PROJECT_DIR_NAME` gives a folder any name, and may have been set only for that session.
fn has_chosen_name(folder: &Path) -> bool {
    let name = paths::file_name(folder);
    let is_from_path = name.starts_with('-') || name.get(1..3) == Some("--");
    !is_from_path || std::env::var_os("CLAUDE_CODE_PROJECT_DIR_NAME").is_some_and(|chosen| chosen == *name)
}

fn sessions_in(scope: &Scope, folder: &Path) -> Vec<Candidate> {
    let mut sessions: FxHashMap<PathBuf, Vec<PathBuf>> = FxHashMap::default();
    for path in files::session_files_under(folder, |inner| !layout::is_tool_results(inner)) {
        let enclosing = layout::enclosing_session_folder(&path).filter(|session| session.starts_with(folder));
        let session = enclosing.map_or_else(|| layout::session_folder(&path), Into::into);
        sessions.entry(session).or_default().push(path);
    }
    let has_own_name = scope.is_name_of(folder);
    let candidates = |(_, mut files): (PathBuf, Vec<PathBuf>)| {
        // The session's own file says where it started. Its agents may have moved.
        files.sort_by_key(|path| path.components().count());
        let is_ours = || {
            files.iter().find_map(|path| files::cwd_of(path)).map_or(has_own_name, |cwd| scope.contains(&cwd))
        };
        let is_selected =
            files.iter().any(|path| scope.is_recent(path)) && (scope.is_everywhere() || is_ours());
        files.into_iter().map(move |path| layout::candidate(path, is_selected))
    };
    sessions.into_par_iter().flat_map_iter(candidates).collect()
}
