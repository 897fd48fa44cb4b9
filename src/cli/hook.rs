//! `teardown hook`.

use std::io::{self, IsTerminal};
use std::panic;

use super::{Status, console};
use crate::config::RegistryFlags;
use crate::discover::Host;
use crate::error::{Error, Result};
use crate::hook::{self, Payload, Reply};

#[derive(clap::Args)]
pub struct Args {
    /// The program whose payload is on standard input
    #[arg(value_name = "HOST")]
    host: Host,
    #[command(flatten)]
    flags: RegistryFlags,
}

pub fn run(args: Args) -> Result<Status> {
    if io::stdin().is_terminal() {
        return Err(Error::new(
            "a hook reads its host's payload on standard input; `teardown install` sets that up",
        ));
    }
    panic::catch_unwind(|| answer(args))
        .unwrap_or_else(|_| Err(Error::new("the hook failed, and the agent goes on")))
}

fn answer(Args { host, flags }: Args) -> Result<Status> {
    let payload = Payload::read(io::stdin().lock())?;
    match hook::answer(host, payload, &flags.into(), &console::complain)? {
        Reply::Audit(report) => {
            console::tell(&report);
            Ok(Status::Failed)
        }
        reply => reply.json().map_or(Ok(()), |json| console::print(&json)).map(|()| Status::Clean),
    }
}
