//! The `teardown` program. Its interface is the command line; this library exists only to run it.
//!
//! `ARCHITECTURE.md` describes the folders and the order in which they may import each other.

mod base;
mod cli;
mod config;
mod discover;
mod engine;
mod fix;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
mod hook;
mod hosts;
mod input;
mod json;
mod messages;
mod model;
mod protocol;
mod report;
mod roster;
mod rules;
mod setup;
mod store;
mod sys;
mod transcript;

/// Runs `teardown` with the process's arguments.
pub fn run() -> std::process::ExitCode {
    cli::run()
}
