//! Appends to the log, in a way that can be taken back.

use std::fs::OpenOptions;
use std::io::SeekFrom;
use std::io::{Read, Seek, Write};
use std::path::Path;
use std::{fs, io};

use crate::base::text;
use crate::input;
use crate::sys::atomic_write;

/// Bytes that this process has added to the log.
pub struct Appended<'a> {
    path: &'a Path,
    bytes: Vec<u8>,
    start: u64,
    made_file: bool,
}

/// Appends lines with the file's own line ends, and syncs. A torn last line is ended first.
/// A failure takes back what was written.
pub fn append_lines<'a>(path: &'a Path, lines: &[String]) -> io::Result<Appended<'a>> {
    let made_file = !path.exists();
    let mut file = OpenOptions::new().read(true).append(true).create(true).open(path)?;
    let length = file.metadata()?.len();
    let (mut head, mut last) = (Vec::new(), Vec::new());
    (&file).take(8 << 10).read_to_end(&mut head)?;
    file.seek(SeekFrom::Start(length.saturating_sub(1)))?;
    (&file).take(1).read_to_end(&mut last)?;
    let end = text::line_end(&head);
    let is_torn = length > input::kept_bom(&head).len() as u64 && last != b"\n";
    let text = [if is_torn { end } else { "" }, &lines.join(end), end].concat();

    let mut appended = Appended { path, bytes: Vec::new(), start: length, made_file };
    // One call, so that no other program's line gets in between. Only a full disk cuts it short.
    let written = file.write(text.as_bytes()).and_then(|count| {
        appended.bytes.extend_from_slice(&text.as_bytes()[..count]);
        appended.start = file.stream_position()?.saturating_sub(count as u64);
        if count < text.len() { Err(io::ErrorKind::StorageFull.into()) } else { file.sync_data() }
    });
    if let Err(cause) = written {
        // The first error is the one to report.
        let _ = appended.take_back();
        return Err(cause);
    }
    if made_file {
        atomic_write::sync_folder_of(path);
    }
    Ok(appended)
}

impl Appended<'_> {
    /// Cuts the bytes off, or turns them into blank lines if another program has appended since.
    pub fn take_back(self) -> io::Result<()> {
        // A handle that only appends can neither overwrite nor, on Windows, truncate.
        let mut file = OpenOptions::new().write(true).open(self.path)?;
        if file.metadata()?.len() == self.start + self.bytes.len() as u64 {
            return if self.made_file && self.start == 0 {
                fs::remove_file(self.path)
            } else {
                file.set_len(self.start)
            };
        }
        let blank = |&byte: &u8| if matches!(byte, b'\r' | b'\n') { byte } else { b' ' };
        file.seek(SeekFrom::Start(self.start))?;
        file.write_all(&self.bytes.iter().map(blank).collect::<Vec<u8>>())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn taking_lines_back_spares_those_of_other_programs() {
        let scratch = tempfile::tempdir().unwrap();
        let path = scratch.path().join("log");
        let append = |line: &str| append_lines(&path, &[line.to_owned()]).unwrap();
        append("1");
        append("2").take_back().unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "1\n");
        let ours = append("33");
        append("4");
        ours.take_back().unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "1\n  \n4\n");
    }
}
