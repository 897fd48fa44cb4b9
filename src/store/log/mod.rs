//! `teardown.jsonl`. `TeardownLog` is the file as it was read, and `LineRepair` says how to repair a line of it.

mod append;
mod contents;
mod entry;
mod read;
mod repair;
mod stored;

pub use self::append::{Appended, append_lines};
pub use self::contents::{
    HOST_GONE, ORPHAN_REAP, RETURNED, Release, SESSION_ENDED, TTL_EXPIRED, TeardownLog,
};
pub use self::read::{LogSpan, read};
pub use self::repair::{LineRepair, RepairedLog};
