//! `teardown install` and `teardown uninstall`.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::console;
use super::exit::Exit;
use crate::base::text::printable;
use crate::hosts::{self, InstallScope};
use crate::messages::{AnyMessage, HelpText, Installable, Result, SetupMessage};
use crate::setup::{Done, Target};

#[derive(clap::Args)]
pub struct Args {
    /// Whose hooks
    #[arg(value_parser = target_parser())]
    target: Target,
    /// For all of your agent sessions, not only this project's
    #[arg(long)]
    user: bool,
}

fn target_parser() -> impl TypedValueParser<Value = Target> {
    let git = PossibleValue::new("git").help(HelpText::GitTarget.to_string());
    let hosts = hosts::with_hooks().map(|host| {
        PossibleValue::new(host.info.id).help(HelpText::HostTarget { host: host.info.title }.to_string())
    });
    PossibleValuesParser::new([git].into_iter().chain(hosts))
        .map(|id| hosts::with_hooks().find(|host| host.info.id == id).map_or(Target::Git, Target::Host))
}

impl Args {
    fn scope(&self) -> InstallScope {
        if self.user { InstallScope::User } else { InstallScope::Project }
    }

    fn what(&self) -> Installable {
        match self.target {
            Target::Git => Installable::GitHook,
            Target::Host(host) => Installable::HostHooks { host: host.info.title },
        }
    }
}

pub fn install(args: Args) -> Result<Exit> {
    let Done { file, is_changed, notes } = args.target.install(args.scope())?;
    let (what, file) = (args.what(), file.into());
    print(
        if is_changed {
            SetupMessage::Installed { what, file }
        } else {
            SetupMessage::AlreadyInstalled { what, file }
        },
        notes,
    )
}

pub fn uninstall(args: Args) -> Result<Exit> {
    let Done { file, is_changed, notes } = args.target.uninstall(args.scope())?;
    let (what, file) = (args.what(), file.into());
    print(
        if is_changed {
            SetupMessage::Removed { what, file }
        } else {
            SetupMessage::NothingToRemove { what, file }
        },
        notes,
    )
}

fn print(first: SetupMessage, notes: Vec<AnyMessage>) -> Result<Exit> {
    let mut lines = [first.into()].into_iter().chain(notes);
    console::stream(|out| lines.try_for_each(|line| writeln!(out, "{}", printable(line))))?;
    Ok(Exit::Clean)
}
