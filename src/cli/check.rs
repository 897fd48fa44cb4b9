//! `teardown check`.

use std::path::PathBuf;

use super::check_args::CheckArgs;
use super::exit::Exit;
use crate::base::paths;
use crate::config::{self, Flags};
use crate::discover;
use crate::messages::Result;

#[derive(clap::Args)]
pub struct Args {
    /// Files and folders to check; `-` is standard input [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Check what the next commit will hold
    #[arg(long, conflicts_with_all = ["paths", "fix", "unsafe_fixes", "diff", "write_baseline"])]
    staged: bool,

    #[command(flatten)]
    check: CheckArgs,

    #[command(flatten)]
    flags: Flags,
}

impl Args {
    /// The first path, if it does not exist. With no command before it, it may be a mistyped command.
    pub fn missing_first_path(&self) -> Option<&str> {
        self.paths.first().filter(|path| !path.exists())?.to_str()
    }
}

pub fn run(args: Args) -> Result<Exit> {
    let settings = config::load(&args.flags, paths::working_dir())?;
    let inventory = if args.staged {
        discover::staged(&settings)
    } else {
        discover::named_paths(&args.paths, &settings)
    }?;
    args.check.run(inventory, &settings, None)
}
