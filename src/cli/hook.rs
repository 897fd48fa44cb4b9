//! `teardown hook`.

use std::io::{self, IsTerminal};
use std::panic;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::console;
use super::exit::Exit;
use crate::config::RegistryFlags;
use crate::hook;
use crate::hosts::{self, HookHost};
use crate::messages::{Error, Result, UsageFault};

#[derive(clap::Args)]
pub struct Args {
    /// The program whose payload is on standard input
    #[arg(value_name = "HOST", value_parser = host_parser())]
    host: HookHost,
    #[command(flatten)]
    flags: RegistryFlags,
    /// An installed command ends in `; exit 0`, which cmd passes on as arguments.
    #[arg(hide = true, value_parser = [";", "exit", "0"])]
    _ending: Vec<String>,
}

pub fn run(args: Args) -> Result<Exit> {
    if io::stdin().is_terminal() {
        return Err(UsageFault::HookOnTerminal.into());
    }
    // Some hosts take any failure for a denial, and others show it on every tool call.
    let answered = panic::catch_unwind(panic::AssertUnwindSafe(|| answer(args)));
    answered.unwrap_or_else(|_| Err(Error::HookPanicked)).or_else(|error| {
        console::print_error(&error);
        Ok(Exit::Clean)
    })
}

fn answer(Args { host, flags, .. }: Args) -> Result<Exit> {
    let (host, event) = hook::read_event(host, io::stdin())?;
    let output = host.hooks.encode(hook::answer(host, event, &flags.into(), &console::print_error));
    output.stdout.as_deref().map_or(Ok(()), console::print)?;
    output.stderr.as_deref().inspect(|text| console::eprint(text));
    Ok(if output.is_failure { Exit::Failed } else { Exit::Clean })
}

fn host_parser() -> impl TypedValueParser<Value = HookHost> {
    let ids = PossibleValuesParser::new(hosts::with_hooks().map(|host| host.info.id));
    ids.map(|id| hosts::with_hooks().find(|host| host.info.id == id).expect("one of the listed ids"))
}
