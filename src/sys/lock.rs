//! The writers' lock. It leaves no file behind, and the system frees it when its holder dies.

use std::fs::File;
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use crate::messages::{Action, Error, Result, StoreFault};

/// Holds the lock until the file is dropped.
pub fn acquire(dir: &Path, timeout: Duration) -> Result<File> {
    let started = Instant::now();
    loop {
        match attempt(dir).map_err(|cause| Error::io(Action::Lock, dir, cause))? {
            Some(held) => return Ok(held),
            None if started.elapsed() >= timeout => {
                return Err(Error::at(dir, StoreFault::LockHeld { timeout }));
            }
            // A short, even pause: with backing off, newcomers would starve those who have waited longest.
            None => std::thread::sleep(Duration::from_millis(2)),
        }
    }
}

#[cfg(not(windows))]
fn attempt(dir: &Path) -> io::Result<Option<File>> {
    let folder = File::open(dir.join("."))?;
    match folder.try_lock() {
        Ok(()) => Ok(Some(folder)),
        Err(std::fs::TryLockError::WouldBlock) => Ok(None),
        Err(std::fs::TryLockError::Error(cause)) => Err(cause),
    }
}

/// Windows cannot lock a folder, so the lock is a file that one process holds open and that is deleted on close.
#[cfg(windows)]
fn attempt(dir: &Path) -> io::Result<Option<File>> {
    use std::os::windows::fs::OpenOptionsExt;
    const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x0400_0000;
    // A link in its place is opened itself, and not followed.
    const FILE_FLAG_OPEN_REPARSE_POINT: u32 = 0x0020_0000;
    // A file that is being deleted denies access.
    const ERROR_ACCESS_DENIED: i32 = 5;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    let mut options = File::options();
    options
        .write(true)
        .create(true)
        .truncate(false)
        .share_mode(0)
        .custom_flags(FILE_FLAG_DELETE_ON_CLOSE | FILE_FLAG_OPEN_REPARSE_POINT);
    match options.open(dir.join(".teardown.lock")) {
        Ok(file) => Ok(Some(file)),
        Err(cause) if cause.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => Ok(None),
        // An unwritable folder denies access too, and then denies it for any name.
        Err(cause) if cause.raw_os_error() == Some(ERROR_ACCESS_DENIED) => {
            tempfile::tempfile_in(dir).map(|_| None)
        }
        Err(cause) => Err(cause),
    }
}
