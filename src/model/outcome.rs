//! What a run found, for the renderers.

use std::path::Path;
use std::sync::Arc;

use super::finding::Finding;
use super::summary::SessionSummary;
use crate::base::paths;
use crate::messages::{Error, FileUse, Note};

#[derive(Debug, Default)]
pub struct Outcome {
    /// By path and line. After a fix, what is left.
    pub findings: Vec<Finding>,
    pub fixed: Vec<Finding>,
    /// What the fixes would change, as a unified diff, where only that was asked for.
    pub diff: String,
    pub transcripts: usize,
    /// How many of the transcripts are of no known format.
    pub unknown_formats: usize,
    pub data_dirs: usize,
    pub agents: usize,
    /// Findings that the log settles.
    pub settled: usize,
    /// Findings that the baseline holds.
    pub baselined: usize,
    /// Text files that the walk did not take for transcripts.
    pub skipped: usize,
    /// Only what is staged was looked at.
    pub is_staged: bool,
    /// Things worth knowing that fail nothing.
    pub notes: Vec<Note>,
    /// Files that could not be read, and fixes that could not be written. Any of them means exit status 2.
    pub problems: Vec<Error>,
    /// Each file and what it was read as, or why it was not. Only for `--verbose`.
    pub files: Vec<(Arc<Path>, FileUse)>,
    /// By path. Only where the output draws them.
    pub sessions: Vec<SessionSummary>,
}

impl Outcome {
    /// There was nothing to check.
    pub fn is_empty(&self) -> bool {
        self.transcripts + self.data_dirs == 0 && self.findings.is_empty()
    }

    /// There was nothing to check but files of no known format.
    pub fn has_no_known_input(&self) -> bool {
        self.transcripts + self.data_dirs == self.unknown_formats && self.findings.is_empty()
    }

    pub fn absorb(&mut self, mut other: Self) {
        self.findings.append(&mut other.findings);
        self.fixed.append(&mut other.fixed);
        self.diff.push_str(&other.diff);
        self.transcripts += other.transcripts;
        self.unknown_formats += other.unknown_formats;
        self.data_dirs += other.data_dirs;
        self.agents += other.agents;
        self.settled += other.settled;
        self.notes.append(&mut other.notes);
        self.problems.append(&mut other.problems);
        self.files.append(&mut other.files);
        self.sessions.append(&mut other.sessions);
    }

    /// The same order on every run, however the work was shared out.
    pub fn sorted(mut self) -> Self {
        for findings in [&mut self.findings, &mut self.fixed] {
            findings.sort_by_cached_key(|finding| {
                (
                    paths::show(&finding.location.path),
                    finding.location.line,
                    finding.location.column,
                    finding.rule,
                )
            });
        }
        self.notes.sort_by_cached_key(Note::to_string);
        self.notes.dedup_by_key(|note| note.to_string());
        Error::sort(&mut self.problems);
        self.files.sort_by(|a, b| a.0.cmp(&b.0));
        self.files.dedup_by(|a, b| a.0 == b.0);
        self.sessions.sort_by(|a, b| a.path.cmp(&b.path));
        self
    }
}
