//! End-to-end tests: the built program, run in scratch projects.

mod audit;
mod baseline;
mod configuration;
mod demo;
mod discovery;
mod fixing;
mod install;
mod project;
mod registry;
mod reports;
mod staged;
mod tree;
mod usage;
mod writing;
