//! State files, of which only the name and the time matter.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::paths;
use crate::base::time::{self, Time};
use crate::input::{Overlay, Source};

/// The directory's entries, by name.
pub fn list(dir: &Path, overlay: &Overlay) -> io::Result<Vec<Arc<Path>>> {
    let mut files: Vec<Arc<Path>> = overlay.replaced_in(dir).map(Arc::from).collect();
    match dir.read_dir() {
        Ok(entries) => files.extend(entries.flatten().map(|entry| Arc::from(entry.path()))),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => {}
        Err(cause) => return Err(cause),
    }
    files.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    files.dedup();
    Ok(files)
}

/// Whether an id can be part of a file's name on every system, and lead nowhere else.
pub fn is_file_safe(id: &str) -> bool {
    (1..=200).contains(&id.len()) && id.chars().all(|c| c.is_alphanumeric() || "-_.@".contains(c))
}

pub fn state_path(dir: &Path, id: &str) -> Option<PathBuf> {
    is_file_safe(id).then(|| dir.join(format!("agent-{id}.state")))
}

pub fn agent_of(file_name: &str) -> Option<&str> {
    file_name.strip_prefix("agent-")?.strip_suffix(".state").filter(|id| !id.is_empty())
}

pub fn read(path: &Arc<Path>, overlay: &Overlay) -> Option<StateFile> {
    let name = paths::file_name(path);
    let agent = agent_of(&name);
    if agent.is_none() && !(name.starts_with("loop-") && name.ends_with(".md")) {
        return None;
    }
    let metadata = path.symlink_metadata().ok().filter(|metadata| !metadata.is_dir())?;
    if agent.is_none() && !(path.is_file() && has_active_key(&overlay.source(path))) {
        return None;
    }
    let time = time::from_system(metadata.modified().ok()?)?;
    Some(StateFile { path: path.clone(), agent: agent.map(str::to_owned), time })
}

fn has_active_key(source: &Source) -> bool {
    let Ok(opened) = source.open() else { return false };
    let head = String::from_utf8_lossy(&opened.head);
    let mut lines = head.lines().map(str::trim_end).skip_while(|line| line.is_empty());
    lines.next() == Some("---")
        && lines.take_while(|line| *line != "---").any(|line| line.starts_with("active:"))
}

#[derive(Debug, Clone)]
pub struct StateFile {
    pub path: Arc<Path>,
    /// The `<id>` of `agent-<id>.state`. A `loop-*.md` has none.
    pub agent: Option<String>,
    pub time: Time,
}
