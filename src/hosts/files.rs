//! Finding JSON-lines files, as most hosts write them.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::base::paths;
use crate::store;
use crate::sys::listing;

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
