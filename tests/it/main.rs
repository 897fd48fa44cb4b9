//! End-to-end tests: the built program, run in scratch projects.

mod project;
mod registry;
mod usage;
mod writing;
