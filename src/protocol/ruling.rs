//! A row of a review, and the ruling that it gives on one agent.

use std::ops::Range;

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
    pub is_acceptance: bool,
    pub row: usize,
    /// The name, in the row's text.
    pub span: Range<usize>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Subject {
    Named(String),
    Everyone { except: Vec<String> },
    Unnamed,
}

impl Row {
    pub fn ruling(&self, row: usize, name: &Range<usize>, is_acceptance: bool) -> Ruling {
        let span = self.start + name.start..self.start + name.end;
        Ruling { subject: Subject::Named(self.words[name.clone()].to_owned()), is_acceptance, row, span }
    }
}
