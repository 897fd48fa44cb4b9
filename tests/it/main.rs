//! End-to-end tests: the built program, run in scratch projects.

mod configuration;
mod discovery;
mod fixing;
mod install;
mod project;
mod registry;
mod staged;
mod usage;
mod writing;
