//! The `teardown` program. Its interface is the command line; this library exists only to run it.

mod baseline;
mod cli;
mod config;
mod data;
mod discover;
mod engine;
mod error;
mod finding;
mod fingerprint;
mod fix;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
mod hook;
mod input;
mod install;
mod json;
mod marker;
mod outcome;
mod paths;
mod place;
mod report;
mod roster;
mod rules;
mod time;
mod transcript;
mod words;

/// Runs `teardown` with the process's arguments.
pub fn run() -> std::process::ExitCode {
    cli::run()
}
