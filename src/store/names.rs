//! The names of the files in a data directory.

use std::ffi::OsStr;
use std::path::Path;

use crate::base::paths;

pub const REGISTRY: &str = "active-agents.json";

pub const LOG: &str = "teardown.jsonl";

pub const REJECTED: &str = "teardown.jsonl.rejected";

pub fn is_data_file(name: &OsStr) -> bool {
    let bytes = name.as_encoded_bytes();
    name == REGISTRY || name == LOG || (bytes.starts_with(b"agent-") && bytes.ends_with(b".state"))
}

/// A backup of the registry, or what was set aside from the log.
pub fn is_data_sidecar(name: &OsStr) -> bool {
    [REGISTRY, LOG].iter().any(|data| name.as_encoded_bytes().starts_with(data.as_bytes()))
}

/// A `loop-*.md`, which counts as a state file in a data directory.
pub fn is_loop_file(path: &Path) -> bool {
    let name = paths::name_of(path).as_encoded_bytes();
    name.starts_with(b"loop-") && name.ends_with(b".md")
}
