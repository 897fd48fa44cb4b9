//! File operations that leave a file as it was or as it should be, and nothing in between.

use std::fs::{self, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::SystemTime;

use crate::base::{paths, text};
use crate::input::{Encoding, Overlay};
use crate::messages::{InputFault, Unwritable};
use crate::sys::atomic_write;

/// The name is fixed, so that the next writer removes what a killed one left.
pub const TEMPORARY: &str = ".teardown.tmp";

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

/// Windows has no access check, so assume that the folder is writable.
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
        0 => (if_new, if_new.bom().to_vec()),
        _ => (Encoding::detect(&head), Vec::new()),
    };
    let end = text::line_end(encoding.decode_lossily(if length == 0 { &bytes } else { &head }).as_bytes());
    let is_cut = encoding.is_wide() && length % 2 == 1;
    if is_cut {
        bytes.push(0);
    }
    if is_cut || (length > encoding.bom().len() as u64 && !tail.ends_with(&encoding.encode("\n"))) {
        bytes.extend_from_slice(&encoding.encode(end));
    }
    bytes.extend(body(encoding, end));
    file.write_all(&bytes).and_then(|()| file.sync_data()).inspect_err(|_| {
        // A handle that only appends cannot truncate on Windows.
        let cut_back = || OpenOptions::new().write(true).open(path)?.set_len(length);
        let _ = if is_new { fs::remove_file(path) } else { cut_back() };
    })?;
    if is_new {
        atomic_write::sync_folder_of(path);
    }
    Ok(())
}
