//! Builds the changes to a data directory.
//!
//! `reclaim::fix` makes the `Fix` that most rules share, and says whether it is safe. A `ChangeBuilder` collects edits,
//! merges those that overlap and gives one `Change` for the store to write. `AgentIndex` finds what a data directory
//! holds of an id.

mod agent_index;
mod change_builder;
mod plan;
pub mod reclaim;

pub use self::agent_index::AgentIndex;
pub use self::change_builder::ChangeBuilder;
pub use self::plan::{is_possible, plan};

#[cfg(test)]
mod properties;
#[cfg(test)]
mod races;
