//! `teardown audit`.

use super::Status;
use super::gate::Gate;
use super::history::History;
use crate::config::{self, Flags};
use crate::error::Result;
use crate::paths;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    history: History,

    #[command(flatten)]
    gate: Gate,

    #[command(flatten)]
    flags: Flags,
}

pub fn run(args: Args) -> Result<Status> {
    let mut settings = config::load(&args.flags, paths::working_dir())?;
    let (inventory, audit) = args.history.find(&settings)?;
    // This project's configuration says nothing of where other projects keep their agents.
    if args.history.all && settings.is_data_dir_configured {
        settings.data_dir = None;
    }
    args.gate.pass(inventory, &settings, Some(&audit))
}
