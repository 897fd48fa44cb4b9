//! Finding JSON-lines files, as most hosts write them.

use std::cmp::Reverse;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use walkdir::WalkDir;

use super::scope::Scope;
use crate::base::paths;
use crate::input::{self, Source};
use crate::json::{Index, Json};
use crate::store;
use crate::sys::listing;
use crate::transcript::{Candidate, Provenance};

/// Far deeper than any host lets agents nest.
pub const MAX_ANCESTORS: usize = 64;

/// A `*.jsonl`, compressed or not, that is not the teardown log or a macOS resource fork.
pub fn is_session_file(name: &OsStr) -> bool {
    paths::stem_and_extension(Path::new(name)).1 == "jsonl"
        && !store::is_data_sidecar(name)
        && !name.as_encoded_bytes().starts_with(b"._")
}

pub fn has_prefix(name: &OsStr, prefix: &str) -> bool {
    name.as_encoded_bytes()
        .get(..prefix.len())
        .is_some_and(|head| head.eq_ignore_ascii_case(prefix.as_bytes()))
}

/// The session files directly in `folder` whose names start with `prefix`.
pub fn session_files_in(folder: &Path, prefix: &str) -> Vec<PathBuf> {
    listing::entries(folder, |name, kind| kind.is_file() && has_prefix(name, prefix) && is_session_file(name))
}

/// Every session file under `folder`, through the sub-folders that pass `enters`.
pub fn session_files_under(folder: &Path, enters: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
    let walk = WalkDir::new(folder).min_depth(1).into_iter();
    let entries = walk.filter_entry(|entry| !entry.file_type().is_dir() || enters(entry.path())).flatten();
    let files = entries.filter(|entry| entry.file_type().is_file() && is_session_file(entry.file_name()));
    files.map(walkdir::DirEntry::into_path).collect()
}

/// Reads a small file that holds one JSON object.
pub fn read_json<T>(path: &Path, read: impl FnOnce(Json<'_>) -> T) -> Option<T> {
    let bytes = path.is_file().then(|| Source::disk(path).read_raw().ok())??;
    let (text, mut index) = (input::decode(&bytes).text, Index::default());
    Some(index.read(&text)).filter(|json| json.is_object()).map(read)
}

/// The `cwd` of the first record that has one.
pub fn cwd_of(file: &Path) -> Option<PathBuf> {
    input::find_in_opening(&Source::disk(file), |record| {
        record.get("cwd").non_blank_string().map(PathBuf::from)
    })
}

/// A saved session of a wanted project.
pub fn saved(scope: &Scope, path: PathBuf) -> Candidate {
    let is_recent = scope.is_recent(&path);
    Candidate::on_disk(path, Provenance::Expected, is_recent)
}

/// The history of a host that has a folder for each project, named after its path, and a `cwd` in its records.
pub fn history_by_project(
    scope: &Scope,
    homes: &[PathBuf],
    files_of: fn(&Path) -> Vec<PathBuf>,
) -> Vec<Candidate> {
    let projects = homes.iter().flat_map(|home| listing::entries(home, |_, kind| !kind.is_file()));
    let files: Vec<PathBuf> =
        projects.filter(|project| scope.may_be_in(project)).flat_map(|project| files_of(&project)).collect();
    let candidate = |path| {
        let mut candidate = saved(scope, path);
        let is_ours = || cwd_of(&candidate.source.path).is_some_and(|cwd| scope.contains(&cwd));
        candidate.is_selected = candidate.is_selected && (scope.is_everywhere() || is_ours());
        candidate
    };
    files.into_par_iter().map(candidate).collect()
}

/// Sorts folders by when `inner` last changed in each, so that a search meets a running session early.
pub fn newest_first(mut folders: Vec<PathBuf>, inner: &str) -> Vec<PathBuf> {
    folders.sort_by_cached_key(|folder| {
        Reverse(folder.join(inner).metadata().and_then(|it| it.modified()).ok())
    });
    folders
}
