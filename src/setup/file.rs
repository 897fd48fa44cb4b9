//! Changing a file that is the user's.

use std::fs::{self, Metadata};
use std::io::{self, ErrorKind};
use std::path::Path;

use crate::input::Source;
use crate::messages::{Action, Error, InputFault, Result};
use crate::sys::{atomic_write, links};

/// Nothing, if there is no such file.
pub fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    match path.metadata() {
        Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        Ok(metadata) if !metadata.is_file() => Err(Error::at(path, InputFault::NotRegularFile)),
        _ => Source::disk(path).read_raw().map(Some).map_err(|cause| Error::io(Action::Read, path, cause)),
    }
}

/// Replaces the content in one step. A link stays a link, and a file keeps its permissions.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    if path.metadata().is_ok_and(|old| old.permissions().readonly()) {
        return Err(Error::io(Action::Write, path, io::Error::other(InputFault::ReadOnly)));
    }
    links::refuse_escape(path).map_err(|cause| Error::io(Action::Write, path, cause))?;
    // A link to a file that is not there yet is written through, so that it stays a link.
    let written = if path.is_symlink() && !path.exists() {
        fs::write(path, bytes)
    } else {
        atomic_write::replace(path, bytes)
    };
    written.map_err(|cause| Error::io(Action::Write, path, cause))
}

pub fn remove(path: &Path) -> Result<()> {
    fs::remove_file(path).map_err(|cause| Error::io(Action::Remove, path, cause))
}

pub fn rename(from: &Path, to: &Path) -> Result<()> {
    fs::rename(from, to).map_err(|cause| Error::io(Action::Move, from, cause))
}

pub fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| metadata.is_file() && has_execute_bit(&metadata))
}

#[cfg(unix)]
fn has_execute_bit(metadata: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::mode(metadata) & 0o111 != 0
}

#[cfg(not(unix))]
fn has_execute_bit(_: &Metadata) -> bool {
    true
}

#[cfg(unix)]
pub fn make_executable(path: &Path) -> Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let changed = path.metadata().and_then(|metadata| {
        let mode = metadata.permissions().mode();
        fs::set_permissions(path, PermissionsExt::from_mode(mode | (mode & 0o444) >> 2))
    });
    changed.map_err(|cause| Error::io(Action::SetPermissions, path, cause))
}

#[cfg(not(unix))]
pub fn make_executable(_: &Path) -> Result<()> {
    Ok(())
}
