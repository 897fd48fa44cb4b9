//! Replaces a file in one step, so that a crash leaves the old content or the new.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::base::paths;

/// A file's next content, on the disk beside it. Dropping it leaves the file as it was.
pub struct PendingWrite {
    temporary: PathBuf,
    target: PathBuf,
}

impl PendingWrite {
    /// Writes `bytes` to a temporary file of that name beside `path`, with the permissions and owner of `model`.
    /// If `path` is a link, it stays one and its target is replaced.
    pub fn new(path: &Path, temporary: &str, bytes: &[u8], model: &Path) -> io::Result<Self> {
        let target = if path.is_symlink() { fs::canonicalize(path)? } else { path.to_owned() };
        let pending = Self { temporary: target.with_file_name(temporary), target };
        let _ = fs::remove_file(&pending.temporary);
        let mut file = File::create_new(&pending.temporary)?;
        if let Ok(model) = model.metadata() {
            copy_ownership(&file, &model);
        }
        file.write_all(bytes)?;
        file.sync_all()?;
        Ok(pending)
    }

    pub fn commit(self) -> io::Result<()> {
        // Windows refuses while any program has the target open, as editors and virus scanners do for a moment.
        let mut retries = if cfg!(windows) { 50 } else { 0 };
        while let Err(cause) = fs::rename(&self.temporary, &self.target) {
            if retries == 0 || cause.kind() != io::ErrorKind::PermissionDenied {
                return Err(cause);
            }
            retries -= 1;
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        sync_folder_of(&self.target);
        Ok(())
    }
}

impl Drop for PendingWrite {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.temporary);
    }
}

/// Failures are ignored: some file systems have no owners or modes, and only root can give a file away.
fn copy_ownership(file: &File, model: &Metadata) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let _ = fchown(file, Some(model.uid()), Some(model.gid()))
            .or_else(|_| fchown(file, None, Some(model.gid())));
    }
    let _ = file.set_permissions(model.permissions());
}

/// Failures are ignored, since not every system can sync a folder.
pub fn sync_folder_of(path: &Path) {
    let _ = File::open(paths::folder_of(path)).and_then(|folder| folder.sync_all());
}

/// Replaces or creates a file that no lock guards, and the folders above it.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::create_dir_all(paths::folder_of(path))?;
    PendingWrite::new(path, &format!(".teardown-{}.tmp", std::process::id()), bytes, path)?.commit()
}
