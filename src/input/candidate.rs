//! A file that may be a transcript, and why it is being looked at.

use super::Source;

#[derive(Clone)]
pub struct Candidate {
    pub source: Source,
    pub standing: Standing,
    /// Its findings are wanted. One that is not selected is read only if it is of a selected file's family.
    pub is_selected: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// Any other `*.jsonl`: read only if its records are of a known format.
    Speculative,
    /// It has a transcript's folder or name, or it is included.
    Expected,
    /// It was named: it is always read, and failing to understand it is an error.
    Named,
}
