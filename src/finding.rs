//! Findings and their fixes, as plain data.

use crate::fingerprint::Fingerprint;
use crate::place::Place;
use crate::rules::Rule;
use crate::time::Time;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Warning,
    Error,
}

/// Its texts hold users' words. Each renderer makes them safe for its own medium.
#[derive(Debug, Clone)]
pub struct Finding {
    pub rule: Rule,
    pub severity: Severity,
    pub message: String,
    pub agent: Option<String>,
    pub place: Place,
    /// What to write under the place's quote.
    pub label: String,
    pub related: Vec<Related>,
    /// Lines after the first are exact lines to say or commands to run, and must not be wrapped.
    pub help: String,
    pub fingerprint: Fingerprint,
    pub fix: Option<Fix>,
}

#[derive(Debug, Clone)]
pub struct Related {
    pub place: Place,
    pub message: String,
}

#[derive(Debug, Clone)]
pub struct Fix {
    /// An order, such as `remove p8-api from the registry and log it`.
    pub description: String,
    /// Why the fix needs `--unsafe-fixes`, if it does.
    pub risk: Option<String>,
    pub edits: Vec<Edit>,
    /// The findings in transcripts that the fix's log lines settle.
    pub settles: Vec<Fingerprint>,
    /// The agent to name where `settles` needs a line of its own.
    pub about: Option<String>,
}

/// One change to the data directory. Positions are those of the snapshot that was judged.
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
    ResetRegistry,
    SalvageRegistry,
    /// Keeps the whole records of a damaged log line and rejects the rest.
    MendLine(u32),
    /// Rewrites a log line's `ts` as ISO 8601.
    ConvertTime(u32, Time),
    SetAsideLine(u32),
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
