//! Arguments and exit statuses, with a file for each command.

mod audit;
mod check;
mod cleanup;
mod console;
mod demo;
mod doctor;
mod explain;
mod gate;
mod history;
mod hook;
mod install;
mod keeper;
mod manual;
mod output;
mod progress;
mod reap;
mod register;
mod status;
mod teardown_all;
mod touch;
mod tree;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::error::Result;

/// Finds the sub-agents that AI coding agents dispatch and forget. With no command, runs `check`.
#[derive(Parser)]
#[command(
    name = "teardown",
    bin_name = "teardown",
    version,
    args_conflicts_with_subcommands = true,
    max_term_width = 110,
    after_help = "Exit status: 0 clean, 1 errors found, 2 could not do the job.\nNew here? Try `teardown demo`."
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    check: check::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Check transcripts and data directories (the default)
    Check(check::Args),
    /// Check this project's own Claude Code and Codex sessions, or every project's
    Audit(audit::Args),
    /// Show who dispatched whom, with each agent's state, time and findings
    Tree(tree::Args),
    /// Print a rule's page, or list the rules
    Explain(explain::Args),
    /// Check a small faulty project, to see what teardown finds
    Demo(demo::Args),
    /// Add an agent to the registry
    Register(register::Args),
    /// Record that an agent is still at work
    Touch(touch::Args),
    /// List the registered agents, and say which are stale
    Status(status::Args),
    /// Log an agent's teardown, and remove its record and state file
    Cleanup(cleanup::Args),
    /// Clean up every registered agent
    TeardownAll(teardown_all::Args),
    /// Clean up the agents that have expired, or whose session has ended
    Reap(reap::Args),
    /// Answer one hook event of Claude Code or Codex
    Hook(hook::Args),
    /// Set up the hooks of git, Claude Code or Codex
    Install(install::Args),
    /// Remove those hooks, and nothing else
    Uninstall(install::Args),
    /// Show which hooks, settings and data are in use, and whether they work
    Doctor(doctor::Args),
    /// Print a shell's completion script
    Completions(manual::Args),
    /// Print the man page, as roff
    Man,
}

impl Command {
    fn run(self) -> Result<Status> {
        match self {
            Self::Check(args) => check::run(args),
            Self::Audit(args) => audit::run(args),
            Self::Tree(args) => tree::run(args),
            Self::Explain(args) => explain::run(args),
            Self::Demo(args) => demo::run(args),
            Self::Register(args) => register::run(args),
            Self::Touch(args) => touch::run(args),
            Self::Status(args) => status::run(args),
            Self::Cleanup(args) => cleanup::run(args),
            Self::TeardownAll(args) => teardown_all::run(args),
            Self::Reap(args) => reap::run(args),
            Self::Hook(args) => hook::run(args),
            Self::Install(args) => install::install(args),
            Self::Uninstall(args) => install::uninstall(args),
            Self::Doctor(args) => doctor::run(args),
            Self::Completions(args) => manual::completions(args),
            Self::Man => manual::man(),
        }
    }
}

/// How a command ended. An `Err` is shown on standard error and ends as `Trouble`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Clean = 0,
    /// Errors were found.
    Failed = 1,
    /// The job could not be done.
    Trouble = 2,
}

pub fn run() -> ExitCode {
    let status = match Cli::try_parse() {
        Ok(cli) => {
            cli.command.map_or_else(|| check::run_bare(cli.check), Command::run).unwrap_or_else(|error| {
                console::complain(&error);
                Status::Trouble
            })
        }
        Err(usage) => explain_usage(&usage),
    };
    // Both agent hosts read 2 as "block", and a fault of ours must not stop an agent.
    let is_hook = || std::env::args_os().nth(1).is_some_and(|word| word == "hook");
    ExitCode::from(if status == Status::Trouble && is_hook() { Status::Failed } else { status } as u8)
}

fn explain_usage(usage: &clap::Error) -> Status {
    if usage.use_stderr() {
        console::tell(&usage.render().to_string());
        return Status::Trouble;
    }
    // Help for a reader that has gone is no failure.
    usage.print().ok();
    Status::Clean
}
