//! One session as its reader gives it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::event::Event;
use crate::error::Error;
use crate::input::Damage;
use crate::time::Time;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Claude,
    ClaudeStream,
    Codex,
    CodexExec,
    Chat,
    EventLines,
    Text,
    /// Checked for `malformed-jsonl` alone.
    OtherJsonl,
}

impl Format {
    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "Claude Code session",
            Self::ClaudeStream => "Claude Code stream-json",
            Self::Codex => "Codex rollout",
            Self::CodexExec => "codex exec --json",
            Self::Chat => "chat JSON",
            Self::EventLines => "event lines",
            Self::Text => "text",
            Self::OtherJsonl => "JSONL of another kind",
        }
    }
}

/// A family of files as one sequence of events: the root's file, its forks and its agents' files.
#[derive(Debug)]
pub struct Transcript {
    pub format: Format,
    /// The root's file. Of forks, the one that shared records are attributed to.
    pub path: Arc<Path>,
    /// The other forks' files.
    pub forks: Vec<Arc<Path>>,
    /// The host's ids for the session and its forks.
    pub session_ids: Vec<String>,
    pub cwd: Option<PathBuf>,
    pub first_prompt: Option<String>,
    pub started: Option<Time>,
    /// The latest time stamp, or none if the file's own time has to stand in for it.
    pub last_word: Option<Time>,
    /// The format says that the session is over.
    pub has_ended: bool,
    /// In order, a dispatch before anything of its agent, and with repeats taken out.
    pub events: Vec<Event>,
    pub bystanders: Vec<Bystander>,
    /// With the modification time of the line's file.
    pub damaged: Vec<(Damage, Option<Time>)>,
    pub problems: Vec<Error>,
}

/// An agent with records and no dispatch. It raises nothing, but a registry record may stand for it.
#[derive(Debug, Clone)]
pub struct Bystander {
    pub id: String,
    pub last_activity: Option<Time>,
    pub in_flight: bool,
}

impl Transcript {
    pub fn new(format: Format, path: Arc<Path>) -> Self {
        Self {
            format,
            path,
            forks: Vec::new(),
            session_ids: Vec::new(),
            cwd: None,
            first_prompt: None,
            started: None,
            last_word: None,
            has_ended: false,
            events: Vec::new(),
            bystanders: Vec::new(),
            damaged: Vec::new(),
            problems: Vec::new(),
        }
    }
}
