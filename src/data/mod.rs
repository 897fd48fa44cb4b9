//! The data directory: the registry, the log and the state files. `store` is the only code that writes them.

mod change;
mod disk;
mod host;
mod layout;
mod lock;
mod log;
pub mod markers;
mod mend;
mod registry;
mod snapshot;
mod state;
pub mod store;

pub use change::Change;
pub use host::Host;
pub use layout::{Fields, RegistryEdits};
pub use mend::Mending;
pub use registry::TIME_KEYS;
pub use snapshot::{Log, Parts, Record, Registry, RegistryFaultKind, Release, Snapshot, StateFile};
pub use state::{is_file_safe, state_path};

pub const REGISTRY: &str = "active-agents.json";
pub const LOG: &str = "teardown.jsonl";
pub const REJECTED: &str = "teardown.jsonl.rejected";
