//! A `Fix`: what `--fix` would change, as a list of `Edit`s.

use super::leftover::Worktree;
use crate::base::fingerprint::Fingerprint;
use crate::base::time::Time;
use crate::messages::{FixSummary, Risk};

#[derive(Debug, Clone)]
pub struct Fix {
    pub summary: FixSummary,
    /// Why the fix needs `--unsafe-fixes`, if it does.
    pub risk: Option<Risk>,
    pub edits: Vec<Edit>,
    /// The findings in transcripts that the fix's log lines settle.
    pub settles: Vec<Fingerprint>,
    /// The agent to name where `settles` needs a line of its own.
    pub about: Option<String>,
}

/// One change to the data directory. Positions are those of the snapshot that the rules read.
#[derive(Debug, Clone)]
pub enum Edit {
    Reclaim(Reclaim),
    /// Appends the line for a teardown that left nothing behind, dated when it happened.
    LogTeardown {
        agent: String,
        reason: String,
        session_id: Option<String>,
        time: Time,
    },
    Register {
        id: String,
        time: Time,
        fields: Vec<(&'static str, String)>,
    },
    /// Drops an older duplicate, and releases nobody.
    DropRecord(usize),
    /// Writes a damaged or empty registry anew, with its whole records.
    RebuildRegistry,
    /// Keeps the whole records of a damaged log line and rejects the rest.
    RepairLine(u32),
    /// Rewrites a log line's `ts` as ISO 8601.
    ConvertTime(u32, Time),
    SetAsideLine(u32),
    /// The one edit outside the data directory. It is made only if the worktree is still as it was judged.
    RemoveWorktree(Worktree),
}

/// The protocol's cleanup of one agent: log it, remove its record, delete its state file.
#[derive(Debug, Clone)]
pub struct Reclaim {
    pub agent: String,
    pub reason: String,
    pub record: Option<usize>,
    pub state_file: Option<usize>,
    /// The log has its release already, as after a crash between the steps.
    pub is_logged: bool,
}

impl Fix {
    pub fn worktree(&self) -> Option<&Worktree> {
        match &self.edits[..] {
            [Edit::RemoveWorktree(worktree)] => Some(worktree),
            _ => None,
        }
    }
}
