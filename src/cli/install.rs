//! `teardown install` and `teardown uninstall`.

use super::{Status, console};
use crate::error::Result;
use crate::install::{Done, Target};
use crate::{paths, words};

#[derive(clap::Args)]
pub struct Args {
    /// Whose hooks
    target: Target,
    /// For all of your agent sessions, not only this project's
    #[arg(long)]
    user: bool,
}

pub fn install(args: Args) -> Result<Status> {
    let done = args.target.install(args.user)?;
    say(if done.is_changed { "Installed" } else { "Already installed:" }, args.target, "in", &done)
}

pub fn uninstall(args: Args) -> Result<Status> {
    let done = args.target.uninstall(args.user)?;
    match done.is_changed {
        true => say("Removed", args.target, "from", &done),
        false => say("Nothing to remove: did not find", args.target, "in", &done),
    }
}

fn say(verb: &str, target: Target, preposition: &str, done: &Done) -> Result<Status> {
    let what = match target {
        Target::Git => "the pre-commit check",
        Target::Claude => "the Claude Code hooks",
        Target::Codex => "the Codex hooks",
    };
    let first = format!("{verb} {what} {preposition} {}", paths::show(&done.file));
    console::stream(|out| {
        std::iter::once(&first)
            .chain(&done.notes)
            .try_for_each(|line| writeln!(out, "{}", words::inert(line)))
    })?;
    Ok(Status::Clean)
}
