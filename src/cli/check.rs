//! `teardown check`.

use std::path::PathBuf;

use clap::CommandFactory;

use super::gate::Gate;
use super::{Cli, Status};
use crate::config::{self, Flags};
use crate::error::{Error, Result};
use crate::{discover, paths, words};

#[derive(clap::Args)]
pub struct Args {
    /// Files and folders to check; `-` is standard input [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Check what the next commit will hold
    #[arg(long, conflicts_with_all = ["paths", "fix", "unsafe_fixes", "diff", "write_baseline"])]
    staged: bool,

    #[command(flatten)]
    gate: Gate,

    #[command(flatten)]
    flags: Flags,
}

pub fn run(args: Args) -> Result<Status> {
    let settings = config::load(&args.flags, paths::working_dir())?;
    let inventory =
        if args.staged { discover::staged(&settings) } else { discover::paths(&args.paths, &settings) }?;
    args.gate.pass(inventory, &settings, None)
}

/// `teardown` with no command, where a command that is misspelt or misplaced reads as a path.
pub fn run_bare(args: Args) -> Result<Status> {
    if let Some(word) = args.paths.first().filter(|path| !path.exists()).and_then(|path| path.to_str()) {
        let cli = Cli::command();
        let commands = cli.get_subcommands().filter(|it| !it.is_hide_set()).map(clap::Command::get_name);
        match words::closest(word, commands).filter(|command| strsim::osa_distance(word, command) <= 2) {
            Some(command) if command == word => {
                return Err(Error::new(format!(
                    "the command comes before its flags: `teardown {command} …`"
                )));
            }
            Some(command) => {
                let cause =
                    format!("`{word}` is no command, file or folder; did you mean `teardown {command}`?");
                return Err(Error::new(cause));
            }
            None => {}
        }
    }
    run(args)
}
