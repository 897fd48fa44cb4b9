//! `teardown doctor`.

use super::{Status, console};
use crate::config::RegistryFlags;
use crate::error::Result;
use crate::install::doctor::{self, Health};
use crate::words;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    flags: RegistryFlags,
}

pub fn run(args: Args) -> Result<Status> {
    let diagnoses = doctor::examine(&args.flags.into());
    let width = diagnoses.iter().map(|diagnosis| diagnosis.subject.len()).max().unwrap_or(0);
    console::stream(|out| {
        diagnoses.iter().try_for_each(|diagnosis| {
            let mark = match diagnosis.health {
                Health::Good => "ok",
                Health::Absent => "-",
                Health::Doubtful => "warn",
                Health::Broken => "FAIL",
            };
            writeln!(out, "{mark:4}  {:width$}  {}", diagnosis.subject, words::inert(&diagnosis.text))
        })
    })?;
    let is_broken = diagnoses.iter().any(|diagnosis| diagnosis.health == Health::Broken);
    Ok(if is_broken { Status::Failed } else { Status::Clean })
}
