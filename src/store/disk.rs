//! File operations that leave a file as it was or as it should be, and nothing in between.

use std::fs::OpenOptions;
use std::io::{self};
use std::path::Path;
use std::path::PathBuf;
use std::time::SystemTime;

use crate::base::{paths, text};
use crate::input::{self, Overlay};
use crate::messages::{InputFault, Unwritable};
use crate::sys::atomic_write::PendingWrite;
use crate::sys::links;

/// The name is fixed, so that the next writer removes what a killed one left.
pub const TEMPORARY: &str = ".teardown.tmp";
/// The rejected file is written while the log's own temporary file is pending.
const REJECTED_TEMPORARY: &str = ".teardown.rejected.tmp";

/// Enough to tell that an appended or replaced file has changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FileStamp(u64, Option<SystemTime>);

impl FileStamp {
    pub fn read(path: &Path) -> Option<Self> {
        path.metadata().ok().map(|metadata| Self(metadata.len(), metadata.modified().ok()))
    }
}

/// Reads a regular file. A FIFO or device is refused, since opening one can block.
pub fn read(path: &Path, overlay: &Overlay) -> io::Result<Vec<u8>> {
    if !overlay.replaced.contains_key(path) && !path.metadata()?.is_file() {
        return Err(io::Error::other(InputFault::NotRegularFile));
    }
    overlay.source(path).read_raw()
}

/// Why the file cannot be appended to or created, found without doing either.
pub fn why_unwritable(path: &Path) -> Option<Unwritable> {
    let opened = match path.metadata() {
        Ok(metadata) if !metadata.is_file() => return Some(Unwritable::NotRegularFile),
        Ok(_) if links::leads_to_other_file(path) => return Some(Unwritable::LinksElsewhere),
        Ok(metadata) if metadata.permissions().readonly() => return Some(Unwritable::NoWriteBit),
        Ok(_) => OpenOptions::new().append(true).open(path).map(drop),
        Err(_) if path.is_symlink() => return Some(Unwritable::DanglingLink),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
            let refusal = may_create_in(paths::folder_of(path)).err();
            let refusal = refusal.filter(|cause| cause.kind() != io::ErrorKind::NotFound);
            return refusal.map(|cause| Unwritable::CannotCreate { cause: cause.into() });
        }
        Err(cause) => Err(cause),
    };
    opened.err().map(|cause| Unwritable::CannotOpen { cause: cause.into() })
}

#[cfg(unix)]
fn may_create_in(folder: &Path) -> io::Result<()> {
    Ok(rustix::fs::access(folder, rustix::fs::Access::WRITE_OK)?)
}

/// Windows has no access check, so this makes a file that is deleted as it closes.
#[cfg(not(unix))]
fn may_create_in(folder: &Path) -> io::Result<()> {
    tempfile::tempfile_in(folder).map(drop)
}

/// The first of `<path>.bak`, `<path>.bak.2`, … that does not exist.
pub fn backup_path(path: &Path) -> PathBuf {
    let (mut backup, mut number) = (path.with_added_extension("bak"), 1);
    while backup.symlink_metadata().is_ok() {
        number += 1;
        backup = path.with_added_extension(format!("bak.{number}"));
    }
    backup
}

/// Adds bytes to the rejected file. It is rewritten whole, so that one in UTF-16 can be converted.
pub fn add_rejected(path: &Path, added: &[u8]) -> io::Result<()> {
    let old = if path.exists() { read(path, &Overlay::default())? } else { Vec::new() };
    let converted = input::decode_utf16(&old);
    if converted.as_ref().is_some_and(|converted| converted.is_lossy) {
        PendingWrite::new(&backup_path(path), REJECTED_TEMPORARY, &old, path)?.commit()?;
    }
    let kept = converted.as_ref().map_or(&old[..], |converted| converted.text.as_bytes());
    let gap = if kept.is_empty() || kept.ends_with(b"\n") { "" } else { text::line_end(kept) };
    PendingWrite::new(path, REJECTED_TEMPORARY, &[kept, gap.as_bytes(), added].concat(), path)?.commit()
}
