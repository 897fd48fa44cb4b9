//! `Report`: an outcome, and how it is to be shown.

use super::terminal::Terminal;
use crate::hosts::HookHost;
use crate::model::{Outcome, Settings};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// Findings and nothing else.
    Quiet,
    Normal,
    Verbose,
}

/// An outcome, and how it is to be shown.
#[derive(Clone, Copy)]
pub struct Report<'a> {
    pub outcome: &'a Outcome,
    pub settings: &'a Settings,
    pub detail: Detail,
    /// Fixes were applied, so an unsafe one that is left was held back.
    pub after_fixing: bool,
    /// The sessions came from the agent hosts' own folders.
    pub audit: Option<&'a Audit>,
    pub terminal: Terminal,
}

impl<'a> Report<'a> {
    pub fn new(outcome: &'a Outcome, settings: &'a Settings) -> Self {
        Self {
            outcome,
            settings,
            detail: Detail::Normal,
            after_fixing: false,
            audit: None,
            terminal: Terminal::PLAIN,
        }
    }
}

/// What a report has to know of a search for sessions.
pub struct Audit {
    /// As it was asked for, such as `teardown audit --all`.
    pub command: String,
    /// Says where it looked, for when it finds no session. It is safe to print.
    pub none_found: String,
    /// Asked only of the host whose hooks the report would suggest.
    pub has_hooks: fn(HookHost) -> bool,
}
