//! End-to-end tests: the built program, run in scratch projects.

mod architecture;
mod audit;
mod baseline;
mod chat;
mod claude;
mod claude_records;
mod codex;
mod codex_records;
mod configuration;
mod demo;
mod discovery;
mod encodings;
mod environment;
mod fixing;
mod hooks;
mod hosts;
mod install;
mod leaks;
mod limits;
#[cfg(unix)]
mod links;
mod log;
mod plugins;
mod project;
mod readme;
mod recordings;
mod registry;
mod reports;
mod rules;
mod staged;
mod teams;
mod tree;
mod usage;
mod worktrees;
mod writing;
