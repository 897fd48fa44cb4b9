//! What is to be written to a data directory, as plain data.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use similar::TextDiff;

use super::mend::line_end;
use super::{LOG, REGISTRY, REJECTED, Snapshot};
use crate::input::{Encoding, View};
use crate::paths;

/// Its parts are written in this order.
#[derive(Debug, Default)]
pub struct Change {
    pub mended_log: Option<MendedLog>,
    /// Without their line ends.
    pub log_lines: Vec<String>,
    pub registry: Option<Vec<u8>>,
    pub deleted: Vec<Arc<Path>>,
    /// State files to make, or to mark as in use.
    pub touched: Vec<PathBuf>,
}

#[derive(Debug)]
pub struct MendedLog {
    pub bytes: Vec<u8>,
    pub rejected: Vec<u8>,
    pub encoding: Encoding,
}

impl Change {
    pub fn is_empty(&self) -> bool {
        !self.writes_log() && self.registry.is_none() && self.deleted.is_empty() && self.touched.is_empty()
    }

    pub(super) fn writes_log(&self) -> bool {
        self.mended_log.is_some() || !self.log_lines.is_empty()
    }

    /// Where the damaged registry that this replaces is kept, and its bytes.
    pub(super) fn backup<'a>(&self, snapshot: &'a Snapshot) -> Option<(PathBuf, &'a [u8])> {
        let stored = &snapshot.registry.stored;
        let is_lost = self.registry.is_some() && stored.list.is_none() && !stored.text.trim().is_empty();
        let bytes = stored.bytes.as_deref().filter(|_| is_lost)?;
        let suffix = |number: u32| if number == 1 { String::new() } else { format!(".{number}") };
        let mut names = (1..).map(|number| snapshot.dir.join(format!("{REGISTRY}.bak{}", suffix(number))));
        Some((names.find(|path| path.symlink_metadata().is_err())?, bytes))
    }

    /// A unified diff of every file that would change. It holds the files' text as it is.
    pub fn diff(&self, snapshot: &Snapshot) -> String {
        let mut diff = String::new();
        if self.writes_log() {
            let old = text_of(&snapshot.log.stored.bytes);
            let kept = self.mended_log.as_ref().map_or_else(|| old.clone(), |log| text_of(&log.bytes));
            let new = extended(&kept, self.log_lines.iter().map(String::as_str));
            diff += &file_diff(&snapshot.dir.join(LOG), snapshot.log.stored.stamp.map(|_| &*old), Some(&new));
        }
        if let Some(log) = self.mended_log.as_ref().filter(|log| !log.rejected.is_empty()) {
            let path = snapshot.dir.join(REJECTED);
            let (old, added) = (text_at(&path), text_of(&[log.encoding.mark(), &log.rejected].concat()));
            let new = extended(old.as_deref().unwrap_or(""), added.lines());
            diff += &file_diff(&path, old.as_deref(), Some(&new));
        }
        if let Some((path, bytes)) = self.backup(snapshot) {
            diff += &file_diff(&path, None, Some(&text_of(bytes)));
        }
        if let Some(bytes) = &self.registry {
            let stored = &snapshot.registry.stored;
            let old = stored.bytes.as_ref().map(|_| stored.text.as_str());
            diff +=
                &file_diff(&snapshot.dir.join(REGISTRY), old, Some(&stored.encoding.decode_lossily(bytes)));
        }
        for path in &self.deleted {
            diff += &file_diff(path, Some(&text_at(path).unwrap_or_default()), None);
        }
        diff
    }
}

fn text_of(bytes: &[u8]) -> String {
    Encoding::of(bytes).decode_lossily(bytes).into_owned()
}

/// A link is not followed, since what it points to does not change.
fn text_at(path: &Path) -> Option<String> {
    let bytes = super::disk::read(path, &View::default()).ok().filter(|_| !path.is_symlink())?;
    Some(text_of(&bytes))
}

fn extended<'a>(text: &str, lines: impl Iterator<Item = &'a str>) -> String {
    let (mut text, end) = (text.to_owned(), line_end(text.as_bytes()));
    for line in lines {
        let is_torn = !text.is_empty() && !text.ends_with('\n');
        text.extend([if is_torn { end } else { "" }, line, end]);
    }
    text
}

fn file_diff(path: &Path, old: Option<&str>, new: Option<&str>) -> String {
    let name = |side: Option<&str>| side.map_or("/dev/null".to_owned(), |_| paths::show(path));
    // Past the limit the diff is longer than it need be, and still right.
    let lines = TextDiff::configure()
        .timeout(Duration::from_secs(1))
        .diff_lines(old.unwrap_or(""), new.unwrap_or(""));
    format!("--- {}\n+++ {}\n{}", name(old), name(new), lines.unified_diff())
}
