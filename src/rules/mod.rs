//! A file for each rule: a pure function from the roster and the settings to findings.

mod catalogue;

pub use catalogue::Rule;
