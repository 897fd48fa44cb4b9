//! `teardown check`.

use std::path::PathBuf;

use super::check_args::CheckArgs;
use super::console;
use super::exit::Exit;
use crate::base::paths;
use crate::config::{self, Flags};
use crate::messages::Result;
use crate::{discover, setup};

#[derive(clap::Args)]
pub struct Args {
    /// Files and folders to check; `-` is standard input [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Check what the next commit will hold
    #[arg(long, conflicts_with_all = ["paths", "fix", "unsafe_fixes", "diff", "write_baseline"])]
    staged: bool,

    /// Also check this project's agent sessions since the last commit
    #[arg(long)]
    sessions: bool,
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
    let mut inventory = if args.staged {
        discover::staged(&settings)
    } else {
        discover::named_paths(&args.paths, &settings)
    }?;
    if args.sessions || (args.staged && settings.sessions == Some(true)) {
        discover::add_sessions_since_commit(&mut inventory, &settings)?;
    }
    // It is no finding, since a team may track its registry on purpose. It has to show under --quiet too.
    inventory
        .staged_live_records
        .iter()
        .flat_map(|dir| setup::tracking_advice(dir))
        .for_each(|advice| console::eprint(&advice.to_string()));
    args.check.run(inventory, &settings, None)
}
