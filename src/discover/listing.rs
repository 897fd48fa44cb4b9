//! Reading folders without a system call or an allocation for each entry.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::cursor::{Dir, ReadDirBuffer};
use walkdir::{FileType, WalkDir};

use super::names;
use crate::input::{Flow, GO_ON, STOP};

pub fn each_entry(folder: &Path, mut visit: impl FnMut(&OsStr, FileType) -> Flow) -> io::Result<()> {
    let dir = Dir::open(folder)?;
    let mut entries = dir.read_dir(ReadDirBuffer::new())?;
    while let Some(entry) = entries.next() {
        let entry = entry?;
        if visit(entry.file_name(), entry.file_type()).is_break() {
            break;
        }
    }
    Ok(())
}

/// Whether any entry's name passes `test`, or nothing if the folder cannot be read.
pub fn has_entry(folder: &Path, test: impl Fn(&OsStr) -> bool) -> Option<bool> {
    let mut is_found = false;
    let listed = each_entry(folder, |name, _| {
        is_found = test(name);
        if is_found { STOP } else { GO_ON }
    });
    listed.ok().map(|()| is_found)
}

/// The entries that pass `test`. A folder that cannot be read has none.
pub fn entries(folder: &Path, test: impl Fn(&OsStr, FileType) -> bool) -> Vec<PathBuf> {
    let mut found = Vec::new();
    drop(each_entry(folder, |name, file_type| {
        found.extend(test(name, file_type).then(|| folder.join(name)));
        GO_ON
    }));
    found
}

pub fn folders(folder: &Path) -> Vec<PathBuf> {
    entries(folder, |_, file_type| file_type.is_dir())
}

/// Every `*.jsonl` under `folder`, through the sub-folders that pass `enters`.
pub fn session_files_under(folder: &Path, enters: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
    let walk = WalkDir::new(folder).min_depth(1).into_iter().filter_entry(|entry| {
        !entry.file_type().is_dir() || (enters(entry.path()) && !names::is_skipped_folder(entry.path()))
    });
    let files = walk
        .flatten()
        .filter(|entry| entry.file_type().is_file() && names::is_session_file(entry.file_name()));
    files.map(walkdir::DirEntry::into_path).collect()
}
