//! `active-agents.json`. `Registry` is the file as it was read, and `RegistryEdits` changes records in it.

mod edit;
mod read;
mod record;
mod salvage;
mod style;

pub use self::edit::RegistryEdits;
pub use self::read::{Registry, RegistryFault, RegistryFaultKind, read};
pub use self::record::{RegistryRecord, TIME_KEYS};
