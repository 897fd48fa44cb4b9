//! Where Copilot CLI keeps its files: a session is `session-state/<session>/events.jsonl`.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, UNIX_EPOCH};

use crate::hosts::files;
use crate::hosts::host::HostInfo;
use crate::store;
use crate::sys::listing;

pub const SESSIONS: &str = "session-state";
pub const EVENTS: &str = "events.jsonl";
/// More sessions than anyone runs at once.
const MAX_RUNNING: usize = 16;
const MAX_WAIT: Duration = Duration::from_secs(1);

pub static INFO: HostInfo = HostInfo {
    id: "copilot",
    title: "Copilot CLI",
    home_folder: ".copilot",
    home_variable: "COPILOT_HOME",
    home_subfolder: "",
    sidecar_suffix: None,
    agent_worktrees: None,
};

pub fn file_of(session: &str) -> Option<PathBuf> {
    Some(INFO.folder(SESSIONS).filter(|_| store::is_file_safe(session))?.join(session).join(EVENTS))
}

/// The file of the running session that has this root or this agent.
pub fn file_with_agent(id: &str) -> Option<PathBuf> {
    file_of(id).filter(|file| file.is_file()).or_else(|| {
        let key = format!("\"agentId\":\"{id}\"");
        let holds = |bytes: Vec<u8>| memchr::memmem::rfind(&bytes, key.as_bytes()).is_some();
        let sessions = files::newest_first(listing::folders(&INFO.folder(SESSIONS)?), EVENTS);
        let mut recent = sessions.into_iter().take(MAX_RUNNING).map(|session| session.join(EVENTS));
        recent.find(|file| file.is_file() && std::fs::read(file).is_ok_and(holds))
    })
}

/// Copilot writes its events about a tenth of a second late, so a hook can start before the words that led to it.
pub fn wait_for_write(file: &Path, since_epoch: Duration) {
    let written = || file.metadata().ok()?.modified().ok()?.duration_since(UNIX_EPOCH).ok();
    let start = Instant::now();
    while written() < Some(since_epoch) && start.elapsed() < MAX_WAIT {
        std::thread::sleep(Duration::from_millis(5));
    }
}
