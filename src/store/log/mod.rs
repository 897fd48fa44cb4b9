//! `teardown.jsonl`. `TeardownLog` is the file as it was read, and `LineRepair` says how to repair a line of it.

mod entry;
mod read;
mod repair;

pub use self::read::{Release, TeardownLog, read};
pub use self::repair::{LineRepair, RepairedLog};
