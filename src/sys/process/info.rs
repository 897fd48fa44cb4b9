//! What is recorded of a process, and what the system says of one.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::base::fingerprint::Fingerprint;

/// The `host` of a registry record.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ProcessId {
    pub machine: String,
    pub pid: u32,
    /// In the system's own unit. It tells the process from a later one with its pid.
    pub started: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub boot: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub namespace: Option<u64>,
}

pub struct Process {
    pub parent: Option<u32>,
    pub started: u64,
    pub has_exited: bool,
    pub executable: PathBuf,
    pub arguments: Vec<PathBuf>,
}

/// A short hash. Records may be committed, so they must not hold the machine's name.
pub fn anonymize(facts: &[&str]) -> String {
    Fingerprint::from_texts(facts).to_string()[..16].to_owned()
}

impl ProcessId {
    pub fn to_json(&self) -> String {
        serde_json::json!(self).to_string()
    }
}
