//! Changing a file that is the user's.

use std::fs::{self, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use crate::error::{Error, Result};
use crate::input::Source;
use crate::paths;

/// Nothing, if there is no such file.
pub fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    match path.metadata() {
        Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        Ok(metadata) if !metadata.is_file() => Err(Error::at(path, "it is not a regular file")),
        _ => Source::disk(path).read_raw().map(Some).map_err(|cause| Error::io("read", path, &cause)),
    }
}

/// Replaces the content in one step. A link stays a link, and a file keeps its permissions.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let attempt = || match dunce::canonicalize(path) {
        Ok(target) => replace(&target, bytes),
        Err(_) => fs::create_dir_all(paths::folder_of(path)).and_then(|()| fs::write(path, bytes)),
    };
    attempt().map_err(|cause| Error::io("write", path, &cause))
}

fn replace(target: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = target.metadata()?;
    if old.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    let mut new = tempfile::NamedTempFile::new_in(paths::folder_of(target))?;
    new.write_all(bytes)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root can, and only root's new file would otherwise shut its owner out.
        drop(fchown(new.as_file(), Some(old.uid()), Some(old.gid())));
    }
    new.as_file().set_permissions(old.permissions())?;
    new.as_file().sync_all()?;
    new.persist(target).map(drop).map_err(|failure| failure.error)
}

pub fn remove(path: &Path) -> Result<()> {
    fs::remove_file(path).map_err(|cause| Error::io("remove", path, &cause))
}

pub fn rename(from: &Path, to: &Path) -> Result<()> {
    fs::rename(from, to).map_err(|cause| Error::io("move", from, &cause))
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
    changed.map_err(|cause| Error::io("set the permissions of", path, &cause))
}

#[cfg(not(unix))]
pub fn make_executable(_: &Path) -> Result<()> {
    Ok(())
}
