//! A row of a review, and the ruling that it gives on one agent.

use std::ops::Range;

use super::verdict::Verdict;

#[derive(Debug, Clone)]
pub struct Row {
    /// How many lines below the first it is.
    pub below: u32,
    pub text: String,
    /// From the end of the tag or the decoration, with ASCII punctuation and in lower case.
    pub words: String,
    pub start: usize,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Ruling {
    pub subject: Subject,
    pub outcome: Decision,
    pub row: usize,
    /// The name, in the row's text.
    pub span: Range<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Decision {
    Accepted,
    Rejected,
    /// The verdict is still to come.
    Deferred,
    /// The agent was reviewed, in words that give no verdict that we know.
    Unclear,
}

impl Decision {
    pub fn is_verdict(self) -> bool {
        matches!(self, Self::Accepted | Self::Rejected)
    }
}

impl From<Option<Verdict>> for Decision {
    fn from(verdict: Option<Verdict>) -> Self {
        match verdict {
            Some(Verdict::Accepted | Verdict::Partial) => Self::Accepted,
            Some(Verdict::Rejected) => Self::Rejected,
            Some(Verdict::Pending) => Self::Deferred,
            None => Self::Unclear,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Subject {
    Named(String),
    Everyone { except: Vec<String> },
    Unnamed,
}

impl Row {
    pub fn ruling(&self, row: usize, name: &Range<usize>, outcome: Decision) -> Ruling {
        let span = self.start + name.start..self.start + name.end;
        Ruling { subject: Subject::Named(self.words[name.clone()].to_owned()), outcome, row, span }
    }
}
