//! `Marker`: what a line of an agent's words can hold.

use std::ops::Range;

use super::assignment::Assignment;
use super::dispatch::WrittenDispatch;
use super::narration::Narration;
use super::review::Review;
use super::rotation::Succession;
use super::signal::Signal;
use crate::messages::InputFault;

#[derive(Debug, Clone)]
pub enum Marker {
    Signal(Signal),
    /// `[PUA TEARDOWN-ALL]`.
    DismissAll,
    /// `[TEAM-HIBERNATE]`.
    Hibernate,
    Review(Review),
    Rotation {
        outgoing: Option<String>,
        is_certain: bool,
    },
    Succession(Succession),
    Narration(Narration),
    /// `has_list` if it is under a tag, and the list below may name more agents.
    Assignment {
        assignment: Assignment,
        has_list: bool,
    },
    /// A call of the team tool, written as text.
    TeamCreated,
    /// The marker before this one was cut short, and the rest of it names agents.
    PastLimit(InputFault),
    Dispatch(WrittenDispatch),
    /// A report that its agent signs. A completion is its last.
    Report {
        from: Option<String>,
        is_completion: bool,
    },
}

/// `context` is whatever the reader knew of the marker's first line.
#[derive(Debug)]
pub struct Found<C> {
    pub context: C,
    pub text: String,
    /// Where `text` starts in its line, in characters. It is not 0 only far into a very long line.
    pub offset: usize,
    pub span: Range<usize>,
    /// In a code fence or a quoted example.
    pub is_fenced: bool,
    pub marker: Marker,
}
