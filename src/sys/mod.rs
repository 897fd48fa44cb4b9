//! What the program needs from the operating system: listing folders, replacing files, locks, git and processes.

pub mod atomic_write;
pub mod git;
pub mod links;
pub mod listing;
pub mod lock;
pub mod process;
pub mod user_state;
