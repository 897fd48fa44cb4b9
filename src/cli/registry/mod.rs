//! The commands that keep the registry. `RegistryContext` is what they share.

mod cleaned;
pub mod cleanup;
mod context;
pub mod reap;
pub mod register;
pub mod status;
mod table;
pub mod teardown_all;
pub mod touch;
