//! The command line. It parses the arguments, runs a command and turns the result into an exit status.
//!
//! `Cli` and `Command` list the commands, and each has a file with its own `Args` and `run`.

mod audit;
mod check;
mod check_args;
mod console;
mod demo;
mod doctor;
mod exit;
mod explain;
mod export;
mod generate;
mod history;
mod hook;
mod install;
mod language;
mod output;
mod progress;
mod registry;
mod tree;

use std::io::IsTerminal;
use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use self::exit::Exit;
use self::registry::{cleanup, reap, register, status, teardown_all, touch};
use crate::base::language::Language;
use crate::base::spelling;
use crate::messages::{Choices, HelpText, List, Result, UsageFault};
use crate::{config, hosts};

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
    /// The language of messages: en or zh [default: the system's]
    #[arg(long, global = true, value_name = "LANG", value_parser = config::language)]
    lang: Option<Language>,
}

#[derive(Subcommand)]
enum Command {
    /// Check transcripts and data directories (the default)
    Check(check::Args),
    #[command(about = HelpText::Audit { hosts: List(hosts::titles()) }.to_string())]
    Audit(audit::Args),
    /// Show who dispatched whom, with each agent's state, time and findings
    Tree(tree::Args),
    /// Write sessions as event lines with no prose, which can be committed and checked in CI
    Export(export::Args),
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
    #[command(about = HelpText::Hook { hosts: Choices(titles_with_hooks()) }.to_string())]
    Hook(hook::Args),
    #[command(about = HelpText::Install { targets: Choices([vec!["git"], titles_with_hooks()].concat()) }.to_string())]
    Install(install::Args),
    /// Remove those hooks, and nothing else
    Uninstall(install::Args),
    /// Show which hooks, settings and data are in use, and whether they work
    Doctor(doctor::Args),
    /// Print a shell's completion script
    Completions(generate::Args),
    /// Print the man page, as roff
    Man,
}

impl Command {
    fn run(self) -> Result<Exit> {
        match self {
            Self::Check(args) => check::run(args),
            Self::Audit(args) => audit::run(args),
            Self::Tree(args) => tree::run(args),
            Self::Export(args) => export::run(args),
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
            Self::Completions(args) => generate::completions(args, Cli::command()),
            Self::Man => generate::man(Cli::command()),
        }
    }
}

/// The commands of `harness-engine.py` that have nothing to do with agents' lifecycles.
const SCRIPT_COMMANDS: [&str; 8] =
    ["load", "contract", "scan-risk", "verify", "gate", "report", "feedback", "prune-logs"];

/// The first argument, if it is one of those and names no path to check.
fn script_command() -> Option<&'static str> {
    let word = std::env::args_os().nth(1)?;
    SCRIPT_COMMANDS.into_iter().find(|command| word == *command && !Path::new(command).exists())
}

pub fn run() -> ExitCode {
    let is_hook = || {
        let words: Vec<_> = std::env::args_os().collect();
        words.get(1).is_some_and(|word| word == "hook")
            || words
                .windows(2)
                .any(|pair| pair[0] == "hook" && hosts::with_hooks().any(|host| pair[1] == host.info.id))
    };
    language::apply_flag();
    if let Some(command) = script_command() {
        console::print_error(&UsageFault::ScriptCommand { command }.into());
        return ExitCode::from(Exit::Error as u8);
    }
    let status = match parse() {
        Ok(cli) => cli.command.map_or_else(|| run_bare(cli.check), Command::run).unwrap_or_else(|error| {
            console::print_error(&error);
            Exit::Error
        }),
        // A mistyped flag in a hook's command must not fail each of the host's tool calls.
        Err(usage) if is_hook() && !std::io::stdin().is_terminal() => {
            explain_usage(&usage);
            Exit::Clean
        }
        Err(usage) => explain_usage(&usage),
    };
    // Hosts read 2 as "block", and a fault of ours must not stop an agent.
    ExitCode::from(if status == Exit::Error && is_hook() { Exit::Failed } else { status } as u8)
}

/// Help is translated only when it is to be shown, which keeps that work out of every other run.
fn parse() -> Result<Cli, clap::Error> {
    Cli::try_parse_from(language::arguments()).map_err(|usage| {
        language::apply_setting();
        match Language::current() {
            Language::English => usage,
            Language::Chinese => language::translated(Cli::command())
                .try_get_matches_from(language::arguments())
                .err()
                .unwrap_or(usage),
        }
    })
}

fn explain_usage(usage: &clap::Error) -> Exit {
    if usage.use_stderr() {
        match language::fault_of(usage).filter(|_| Language::current() != Language::English) {
            Some(fault) => console::print_error(&UsageFault::Argument { fault }.into()),
            None => console::eprint(&usage.render().to_string()),
        }
        return Exit::Error;
    }
    // A closed pipe while printing help is not an error.
    usage.print().ok();
    Exit::Clean
}

/// `teardown` with no command, where a command that is mistyped or misplaced reads as a path.
fn run_bare(args: check::Args) -> Result<Exit> {
    if let Some(word) = args.missing_first_path() {
        let cli = Cli::command();
        let commands = cli.get_subcommands().filter(|it| !it.is_hide_set()).map(clap::Command::get_name);
        let closest =
            spelling::closest(word, commands).filter(|command| strsim::osa_distance(word, command) <= 2);
        match closest.map(str::to_owned) {
            Some(command) if command == word => return Err(UsageFault::CommandAfterFlags { command }.into()),
            Some(command) => {
                return Err(UsageFault::MistypedCommand { word: word.to_owned(), command }.into());
            }
            // A bare word is more likely a command than a file.
            None if word.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-') && word != "-" => {
                return Err(UsageFault::UnknownWord { word: word.to_owned() }.into());
            }
            None => {}
        }
    }
    check::run(args)
}

fn titles_with_hooks() -> Vec<&'static str> {
    hosts::with_hooks().map(|host| host.info.title).collect()
}
