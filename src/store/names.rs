//! The names of the files in a data directory.

use std::ffi::OsStr;
use std::path::Path;

use crate::base::paths;

pub const REGISTRY: &str = "active-agents.json";

pub const LOG: &str = "teardown.jsonl";

pub const REJECTED: &str = "teardown.jsonl.rejected";

/// The state file of a loop that `pua` keeps in a project.
pub const PROJECT_LOOP: &str = "pua-loop.local.md";

pub fn is_data_file(name: &OsStr) -> bool {
    let bytes = name.as_encoded_bytes();
    paths::is_named(name, REGISTRY)
        || paths::is_named(name, LOG)
        || name == PROJECT_LOOP
        || is_hashed_loop_file(bytes)
        || (bytes.starts_with(b"agent-") && bytes.ends_with(b".state"))
}

/// `pua` names a loop's file by eight digits of a hash. A page such as `loop-design.md` makes no data directory.
fn is_hashed_loop_file(name: &[u8]) -> bool {
    let hash = name.strip_prefix(b"loop-").and_then(|rest| rest.strip_suffix(b".md"));
    hash.is_some_and(|hash| hash.len() == 8 && hash.iter().all(u8::is_ascii_hexdigit))
}

/// A backup of the registry, or what was set aside from the log.
pub fn is_data_sidecar(name: &OsStr) -> bool {
    [REGISTRY, LOG].iter().any(|data| name.as_encoded_bytes().starts_with(data.as_bytes()))
}

/// A `loop-*.md`, which counts as a state file in a data directory.
pub fn is_loop_file(path: &Path) -> bool {
    let name = paths::name_of(path).as_encoded_bytes();
    name == PROJECT_LOOP.as_bytes() || (name.starts_with(b"loop-") && name.ends_with(b".md"))
}
