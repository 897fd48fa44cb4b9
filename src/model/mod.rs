//! The plain data that the stages pass to each other.
//!
//! A reader gives a `Transcript` of `Event`s. A `Rule` gives `Finding`s, each of which may have a `Fix`. A run gives an
//! `Outcome`. `Settings` holds everything that a run was told.

mod event;
mod finding;
mod fix;
mod globs;
mod leftover;
mod lifecycle;
mod outcome;
mod rule;
mod settings;
mod summary;
mod transcript;

pub use self::event::{AgentRef, Anchor, Clue, Dispatch, Event, EventKind, Evidence, Identity, Site};
pub use self::finding::{Finding, HelpLine, Related};
pub use self::fix::{Edit, Fix, Reclaim};
pub use self::globs::Globs;
pub use self::leftover::{OrphanProcess, Worktree};
pub use self::lifecycle::{AgentState, StepKind};
pub use self::outcome::Outcome;
pub use self::rule::{Rule, Severity};
pub use self::settings::{HookMode, Settings};
pub use self::summary::{AgentSummary, SessionSummary, StepSummary};
pub use self::transcript::{Transcript, UnlinkedAgent};
