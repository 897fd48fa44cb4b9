//! The data directory: the registry, the log and the state files. `store` is the only code that writes them.

mod snapshot;

pub use snapshot::{Log, Record, Registry, RegistryFaultKind, Release, Snapshot, StateFile};

pub const REGISTRY: &str = "active-agents.json";
pub const LOG: &str = "teardown.jsonl";
