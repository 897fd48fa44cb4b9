//! `teardown doctor`.

use super::console;
use super::exit::Exit;
use crate::base::text::{padded, printable};
use crate::config::RegistryFlags;
use crate::messages::{Health, Result};
use crate::setup;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    flags: RegistryFlags,
}

pub fn run(args: Args) -> Result<Exit> {
    let diagnoses = setup::examine(&args.flags.into());
    let width = diagnoses
        .iter()
        .map(|diagnosis| ::console::measure_text_width(&diagnosis.topic.to_string()))
        .max()
        .unwrap_or(0);
    console::stream(|out| {
        diagnoses.iter().try_for_each(|diagnosis| {
            let (health, topic) =
                (padded(&diagnosis.health.to_string(), 4), padded(&diagnosis.topic.to_string(), width));
            writeln!(out, "{health}  {topic}  {}", printable(&diagnosis.message))
        })
    })?;
    let is_broken = diagnoses.iter().any(|diagnosis| diagnosis.health == Health::Broken);
    Ok(if is_broken { Exit::Failed } else { Exit::Clean })
}
