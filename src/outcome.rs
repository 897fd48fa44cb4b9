//! What a run found, for the renderers.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::Error;
use crate::finding::Finding;
use crate::fingerprint::Fingerprint;
use crate::time::Time;
use crate::transcript::Format;

#[derive(Debug, Default)]
pub struct Outcome {
    /// By path and line. After a fix, what is left.
    pub findings: Vec<Finding>,
    pub fixed: Vec<Finding>,
    /// What the fixes would change, as a unified diff, where only that was asked for.
    pub diff: String,
    pub transcripts: usize,
    pub data_dirs: usize,
    pub agents: usize,
    /// Findings that the log settles.
    pub settled: usize,
    /// Findings that the baseline holds.
    pub baselined: usize,
    /// Text files that the walk did not take for transcripts.
    pub passed_over: usize,
    /// Only what is staged was looked at.
    pub is_staged: bool,
    /// Things worth knowing that fail nothing.
    pub notes: Vec<Note>,
    /// Files that could not be read, and fixes that could not be written. Any of them means exit status 2.
    pub problems: Vec<Error>,
    /// Each file and what it was read as, or why it was not. Only for `--verbose`.
    pub files: Vec<(Arc<Path>, String)>,
    /// By path. Only where the output draws them.
    pub sessions: Vec<SessionView>,
}

impl Outcome {
    /// There was nothing to check.
    pub fn is_empty(&self) -> bool {
        self.transcripts + self.data_dirs == 0 && self.findings.is_empty()
    }
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Note {
    /// The same for notes that differ only in their subject, so that many can be shown as one.
    pub kind: &'static str,
    pub text: String,
}

#[derive(Debug, Clone)]
pub struct SessionView {
    pub path: Arc<Path>,
    pub format: Format,
    /// Where the session was run.
    pub cwd: Option<PathBuf>,
    pub first_prompt: Option<String>,
    pub started: Option<Time>,
    pub last_word: Option<Time>,
    /// Without the root. A parent comes before its children.
    pub agents: Vec<AgentView>,
    /// Every finding of this session, those of its agents included. Some may since be settled or baselined.
    pub findings: Vec<Fingerprint>,
}

#[derive(Debug, Clone)]
pub struct AgentView {
    /// The host's id for it, else its name.
    pub id: String,
    pub name: String,
    /// A position in `agents`, or none for the root.
    pub parent: Option<usize>,
    /// 8 for a P8.
    pub level: i32,
    /// From 1.
    pub depth: u32,
    pub state: State,
    pub last_activity: Option<Time>,
    pub tokens: Option<u64>,
    /// In order, and never empty.
    pub moments: Vec<Moment>,
    pub findings: Vec<Fingerprint>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Running,
    Returned,
    Released,
}

#[derive(Debug, Clone, Copy)]
pub struct Moment {
    pub turn: Turn,
    /// Its position among all the session's events, for transcripts with no time stamps.
    pub order: u32,
    pub time: Option<Time>,
}

/// A turn in an agent's life.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Turn {
    Dispatched,
    /// First named, with no dispatch on record.
    Appeared,
    Returned,
    Accepted,
    Rejected,
    /// Sent work, which may wake nobody.
    Messaged,
    Resumed,
    Reassigned,
    TornDown,
    /// Stopped or closed by the host.
    Stopped,
}
