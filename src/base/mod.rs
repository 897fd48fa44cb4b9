//! Small utilities that know nothing of agents: paths, times, safe text and hashing.
//!
//! `Location` is a place in a file with a short quote of it, and `Fingerprint` is the stable identity of a finding.

pub mod fingerprint;
pub mod language;
pub mod location;
pub mod parallel;
pub mod paths;
pub mod shell;
pub mod spelling;
pub mod text;
pub mod time;
