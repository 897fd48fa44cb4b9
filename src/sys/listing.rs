//! Reading folders without a system call or an allocation for each entry.

use std::ffi::OsStr;
use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use walkdir::FileType;
use walkdir::cursor::{Dir, ReadDirBuffer};

pub fn each_entry(
    folder: &Path,
    mut visit: impl FnMut(&OsStr, FileType) -> ControlFlow<()>,
) -> io::Result<()> {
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
        if is_found { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    listed.ok().map(|()| is_found)
}

/// The entries that pass `test`. A folder that cannot be read has none.
pub fn entries(folder: &Path, test: impl Fn(&OsStr, FileType) -> bool) -> Vec<PathBuf> {
    let mut found = Vec::new();
    drop(each_entry(folder, |name, file_type| {
        found.extend(test(name, file_type).then(|| folder.join(name)));
        ControlFlow::Continue(())
    }));
    found
}

pub fn folders(folder: &Path) -> Vec<PathBuf> {
    entries(folder, |_, file_type| file_type.is_dir())
}
