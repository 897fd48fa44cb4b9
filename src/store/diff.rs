//! Shows a `Change` as a unified diff, for `--diff`.

use std::path::Path;
use std::time::Duration;

use similar::TextDiff;

use super::change::Change;
use super::disk;
use super::names::{LOG, REGISTRY, REJECTED};
use super::snapshot::Snapshot;
use crate::base::{paths, text};
use crate::input::{self, Overlay};

impl Change {
    /// A unified diff of every file that would change. It holds the files' text as it is.
    pub fn diff(&self, snapshot: &Snapshot) -> String {
        let mut diff = String::new();
        if self.writes_log() {
            let old = text_of(snapshot.log.stored.bytes());
            let kept = self.repaired_log.as_ref().map_or_else(|| old.clone(), |log| text_of(&log.bytes));
            let new = extended(&kept, self.log_lines.iter().map(String::as_str));
            diff += &file_diff(&snapshot.dir.join(LOG), snapshot.log.stored.stamp.map(|_| &*old), Some(&new));
        }
        if let Some(log) = self.repaired_log.as_ref().filter(|log| !log.rejected.is_empty()) {
            let path = snapshot.dir.join(REJECTED);
            let (old, added) = (text_at(&path), text_of(&log.rejected));
            let new = extended(old.as_deref().unwrap_or(""), added.lines());
            diff += &file_diff(&path, old.as_deref(), Some(&new));
        }
        for (path, bytes) in self.backups(snapshot) {
            diff += &file_diff(&path, None, Some(&text_of(bytes)));
        }
        if let Some(bytes) = &self.registry {
            let stored = &snapshot.registry.stored;
            let old = stored.bytes.as_ref().map(|_| stored.text.as_str());
            diff += &file_diff(&snapshot.dir.join(REGISTRY), old, Some(&text_of(bytes)));
        }
        for path in &self.deleted {
            diff += &file_diff(path, Some(&text_at(path).unwrap_or_default()), None);
        }
        diff
    }
}

fn text_of(bytes: &[u8]) -> String {
    input::decode(bytes).text.into_owned()
}

/// A link is not followed, since what it points to does not change.
fn text_at(path: &Path) -> Option<String> {
    let bytes = disk::read(path, &Overlay::default()).ok().filter(|_| !path.is_symlink())?;
    Some(text_of(&bytes))
}

fn extended<'a>(text: &str, lines: impl Iterator<Item = &'a str>) -> String {
    let (mut text, end) = (text.to_owned(), text::line_end(text.as_bytes()));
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
