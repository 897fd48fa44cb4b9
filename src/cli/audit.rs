//! `teardown audit`.

use super::check_args::CheckArgs;
use super::exit::Exit;
use super::history::HistoryArgs;
use crate::base::paths;
use crate::config::{self, Flags};
use crate::messages::Result;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    history: HistoryArgs,

    #[command(flatten)]
    check: CheckArgs,

    #[command(flatten)]
    flags: Flags,
}

pub fn run(args: Args) -> Result<Exit> {
    let mut settings = config::load(&args.flags, paths::working_dir())?;
    let (inventory, audit) = args.history.find(&settings)?;
    // This project's configuration says nothing of where other projects keep their agents.
    if args.history.all && settings.is_data_dir_configured {
        settings.data_dir = None;
    }
    args.check.run(inventory, &settings, Some(&audit))
}
