//! Reads and writes a data directory: the registry, the log and the state files.
//!
//! A `Snapshot` is the directory as it was at one moment. A `Change` is what should be written, as plain data. `update`
//! takes the lock, lets its caller plan a change on a fresh snapshot and writes it. Nothing else writes these files.

mod change;
mod diff;
mod disk;
mod locks;
mod log;
mod names;
mod registry;
mod snapshot;
mod state_file;
mod writer;

pub use self::change::Change;
pub use self::log::{
    HOST_GONE, LineRepair, LogSpan, ORPHAN_REAP, RETURNED, Release, SESSION_ENDED, TTL_EXPIRED,
};
pub use self::names::{LOG, PROJECT_LOOP, REGISTRY, is_data_file, is_data_sidecar, is_loop_file};
pub use self::registry::{RegistryEdits, RegistryFaultKind, RegistryRecord, TIME_KEYS};
pub use self::snapshot::{Parts, Snapshot};
pub use self::state_file::{
    LoopOwner, StateFile, agent_of, is_file_safe, is_foreign as is_foreign_state_file, mark_active,
    needs_session, state_path,
};
pub use self::writer::{update, update_within};
