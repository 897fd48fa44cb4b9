//! State files. The name and the time are what counts. Those that the hooks make also name their agent's session.

use std::fs;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::names::{self, PROJECT_LOOP};
use crate::base::paths;
use crate::base::time::{self, Time};
use crate::input::{Overlay, Source};

/// In bytes: the most that the hooks write, and the most that any state file holds.
const MAX_OWN_SIZE: u64 = 256;
const MAX_SIZE: u64 = 64 << 10;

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

/// Other programs save a model or a checkpoint as `agent-1.state`. Ours are empty, or a few lines of text.
pub fn is_foreign(path: &Path, metadata: &fs::Metadata) -> bool {
    let is_binary = || Source::disk(path).open().is_ok_and(|opened| opened.head.contains(&0));
    metadata.is_file() && metadata.len() >= MAX_OWN_SIZE && (metadata.len() > MAX_SIZE || is_binary())
}

pub fn read(path: &Arc<Path>, overlay: &Overlay) -> Option<StateFile> {
    let name = paths::file_name(path);
    let agent = agent_of(&name);
    if agent.is_none() && !names::is_loop_file(path) {
        return None;
    }
    let metadata = path.symlink_metadata().ok().filter(|metadata| !metadata.is_dir())?;
    if agent.is_some() && is_foreign(path, &metadata) {
        return None;
    }
    let owner = if agent.is_none() { Some(loop_owner(&overlay.source(path))?) } else { None };
    let time = time::from_system(metadata.modified().ok()?)?;
    Some(StateFile { path: path.clone(), agent: agent.map(str::to_owned), owner, time })
}

#[derive(Debug, Clone)]
pub struct StateFile {
    pub path: Arc<Path>,
    /// The `<id>` of `agent-<id>.state`. A `loop-*.md` has none.
    pub agent: Option<String>,
    pub owner: Option<LoopOwner>,
    pub time: Time,
}

/// Whose a loop is, as far as its file says.
#[derive(Debug, Clone)]
pub struct LoopOwner {
    pub session_id: Option<String>,
    pub project: Option<PathBuf>,
}

/// None for a file that is not a loop's state: its front matter has no `active:` key.
fn loop_owner(source: &Source) -> Option<LoopOwner> {
    let opened = source.path.is_file().then(|| source.open().ok())??;
    let head = String::from_utf8_lossy(&opened.head);
    let mut lines = head.lines().map(str::trim_end).skip_while(|line| line.is_empty()).peekable();
    // Models that write the file by hand often leave the fence out.
    let is_fenced = lines.next_if_eq(&"---").is_some();
    let keys: Vec<&str> =
        lines.take_while(|line| *line != "---" && (is_fenced || line.contains(':'))).collect();
    let value =
        |key: &str| keys.iter().find_map(|line| Some(line.strip_prefix(key)?.trim().trim_matches('"')));
    value("active:")?;
    let [session_id, started_in] =
        ["session_id:", "started_cwd:"].map(|key| value(key).filter(|text| !text.is_empty()));
    let lies_in =
        source.path.ends_with(PROJECT_LOOP).then(|| paths::folder_of(paths::folder_of(&source.path)));
    Some(LoopOwner {
        session_id: session_id.map(str::to_owned),
        project: started_in.map(Path::new).or(lies_in).map(Into::into),
    })
}

const SESSION_PREFIX: &str = "session: ";

/// Marks a state file as in use now. It needs no lock, makes no file and follows no link.
pub fn mark_active(path: &Path, time: Time) -> io::Result<()> {
    if !path.symlink_metadata()?.is_file() {
        return Ok(());
    }
    let file = File::options().write(true).open(path)?;
    match file.set_modified(time.try_into().map_err(io::Error::other)?) {
        // Only the owner may name a time, but anyone who can write may ask for the present one.
        #[cfg(unix)]
        Err(cause) if cause.kind() == io::ErrorKind::PermissionDenied => {
            let now = rustix::fs::Timespec { tv_sec: 0, tv_nsec: rustix::fs::UTIME_NOW };
            Ok(rustix::fs::futimens(
                &file,
                &rustix::fs::Timestamps { last_access: now, last_modification: now },
            )?)
        }
        outcome => outcome,
    }
}

/// Makes the file if it is missing, notes the session in it, and marks it as in use.
pub fn create_or_touch(path: &Path, session_id: Option<&str>, time: Time) -> io::Result<()> {
    if path.symlink_metadata().is_err() {
        File::create_new(path)?;
    }
    if let Some(session_id) = session_id.filter(|id| needs_session(path, id)) {
        fs::write(path, format!("{SESSION_PREFIX}{session_id}\n"))?;
    }
    mark_active(path, time)
}

/// Whether the session's id should be written to the file: it is empty, or a hook noted another session in it.
/// False for a link, and for another program's content.
pub fn needs_session(path: &Path, session_id: &str) -> bool {
    let is_ours =
        path.symlink_metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() < MAX_OWN_SIZE);
    let Some(Ok(text)) = is_ours.then(|| fs::read_to_string(path)) else { return false };
    text.is_empty()
        || text.strip_prefix(SESSION_PREFIX).is_some_and(|noted| noted.trim_end() != session_id.trim_end())
}
