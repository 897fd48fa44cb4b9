//! File operations that leave a file as it was or as it should be, and nothing in between.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::mend::line_end;
use crate::input::{Encoding, View};
use crate::paths;

/// One name, so that the next writer clears what a killed one left.
pub const TEMPORARY: &str = ".teardown.tmp";

/// Enough to tell that an appended or replaced file has changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stamp(u64, Option<SystemTime>);

impl Stamp {
    pub fn of(path: &Path) -> Option<Self> {
        path.metadata().ok().map(|metadata| Self(metadata.len(), metadata.modified().ok()))
    }
}

/// Opens no FIFO or device.
pub fn read(path: &Path, view: &View) -> io::Result<Vec<u8>> {
    if !view.replaced.contains_key(path) && !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    view.source(path).read_raw()
}

/// Why the file cannot be appended to or created, found without doing either.
pub fn why_unwritable(path: &Path) -> Option<String> {
    let opened = match path.metadata() {
        Ok(metadata) if !metadata.is_file() => return Some("it is not a regular file".to_owned()),
        Ok(metadata) if metadata.permissions().readonly() => return Some("it has no write bit".to_owned()),
        Ok(_) => OpenOptions::new().append(true).open(path).map(drop),
        Err(_) if path.is_symlink() => return Some("it is a link to a file that does not exist".to_owned()),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
            let refusal = may_create_in(paths::folder_of(path)).err();
            let refusal = refusal.filter(|cause| cause.kind() != io::ErrorKind::NotFound);
            return refusal.map(|cause| format!("it cannot be created: {cause}"));
        }
        Err(cause) => Err(cause),
    };
    opened.err().map(|cause| format!("it cannot be opened for appending: {cause}"))
}

#[cfg(unix)]
fn may_create_in(folder: &Path) -> io::Result<()> {
    Ok(rustix::fs::access(folder, rustix::fs::Access::WRITE_OK)?)
}

/// Only trying would tell.
#[cfg(not(unix))]
fn may_create_in(_: &Path) -> io::Result<()> {
    Ok(())
}

/// Appends lines in the file's own encoding and line ends.
pub fn append_lines(path: &Path, lines: &[String]) -> io::Result<()> {
    append(path, Encoding::Utf8, |encoding, end| encoding.encode(&(lines.join(end) + end)).into_owned())
}

/// Ends a torn last line, appends and syncs. A failure takes back what was written.
pub fn append(path: &Path, if_new: Encoding, body: impl FnOnce(Encoding, &str) -> Vec<u8>) -> io::Result<()> {
    let is_new = !path.exists();
    let mut file = OpenOptions::new().read(true).append(true).create(true).open(path)?;
    let length = file.metadata()?.len();
    let (mut head, mut tail) = (Vec::new(), Vec::new());
    (&file).take(8 << 10).read_to_end(&mut head)?;
    file.seek(SeekFrom::Start(length.saturating_sub(2)))?;
    (&file).take(2).read_to_end(&mut tail)?;

    let (encoding, mut bytes) = match length {
        0 => (if_new, if_new.mark().to_vec()),
        _ => (Encoding::of(&head), Vec::new()),
    };
    let end = line_end(encoding.decode_lossily(if length == 0 { &bytes } else { &head }).as_bytes());
    let is_cut = encoding.is_wide() && length % 2 == 1;
    if is_cut {
        bytes.push(0);
    }
    if is_cut || (length > encoding.mark().len() as u64 && !tail.ends_with(&encoding.encode("\n"))) {
        bytes.extend_from_slice(&encoding.encode(end));
    }
    bytes.extend(body(encoding, end));
    file.write_all(&bytes).and_then(|()| file.sync_data()).inspect_err(|_| {
        // A handle that only appends cannot truncate on Windows.
        let cut_back = || OpenOptions::new().write(true).open(path)?.set_len(length);
        let _ = if is_new { fs::remove_file(path) } else { cut_back() };
    })?;
    if is_new {
        sync_folder_of(path);
    }
    Ok(())
}

/// A file's next content, on the disk beside it. Dropping it leaves the file as it was.
pub struct Staged {
    temporary: PathBuf,
    target: PathBuf,
}

impl Staged {
    /// The new file has the permissions and owner of `model`. A link stays one, and its target is replaced.
    pub fn new(path: &Path, bytes: &[u8], model: &Path) -> io::Result<Self> {
        let target = if path.is_symlink() { fs::canonicalize(path)? } else { path.to_owned() };
        let staged = Self { temporary: target.with_file_name(TEMPORARY), target };
        let _ = fs::remove_file(&staged.temporary);
        let mut file = File::create_new(&staged.temporary)?;
        if let Ok(model) = model.metadata() {
            imitate(&file, &model);
        }
        file.write_all(bytes)?;
        file.sync_all()?;
        Ok(staged)
    }

    pub fn put_in_place(self) -> io::Result<()> {
        fs::rename(&self.temporary, &self.target)?;
        sync_folder_of(&self.target);
        Ok(())
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.temporary);
    }
}

/// Some file systems have no owners or modes, and only root can give a file away.
fn imitate(file: &File, model: &Metadata) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let _ = fchown(file, Some(model.uid()), Some(model.gid()))
            .or_else(|_| fchown(file, None, Some(model.gid())));
    }
    let _ = file.set_permissions(model.permissions());
}

/// Not every system can sync a folder.
fn sync_folder_of(path: &Path) {
    let _ = File::open(paths::folder_of(path)).and_then(|folder| folder.sync_all());
}
