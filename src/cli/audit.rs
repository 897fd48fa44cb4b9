//! `teardown audit`.

use super::check_args::CheckArgs;
use super::exit::Exit;
use super::history::HistoryArgs;
use crate::config::Flags;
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
    let settings = args.history.settings(&args.flags)?;
    let (inventory, audit) = args.history.find(&settings)?;

    args.check.run(inventory, &settings, Some(&audit))
}
