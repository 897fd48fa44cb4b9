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
    let settings = config::load(&args.flags, paths::working_dir())?;
    let (inventory, audit) = args.history.find(&settings)?;
    args.gate.pass(inventory, &settings, Some(&audit))
}
