//! `teardown reap`.

use super::cleaned::Cleaned;
use super::context::{RegistryArgs, RegistryContext};
use crate::base::time::Clock;
use crate::cli::exit::Exit;
use crate::engine;
use crate::fix::ChangeBuilder;
use crate::json::{self, Fields};
use crate::messages::{RegistryText, Result};
use crate::model::{Edit, Settings};
use crate::store::{Change, Parts, Snapshot};

#[derive(clap::Args)]
pub struct Args {
    /// Only list what would be reclaimed
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    context: RegistryArgs,
}

pub fn run(Args { dry_run, context }: Args) -> Result<Exit> {
    let context = RegistryContext::new(context)?;
    let settings = &context.settings;
    let mut reaped = Vec::new();
    for dir in &context.dirs {
        reaped.extend(match dry_run {
            true => plan(&mut context.load(dir)?, settings, settings.clock).1,
            false => context.update(dir, Parts::REGISTRY, |snapshot, clock| {
                snapshot.read_log_of_agents(settings);
                snapshot.ensure_usable()?;
                Ok(plan(snapshot, settings, clock))
            })?,
        });
    }
    let json = Fields::default().raw("reap", true).raw("dry_run", dry_run).raw("released", reaped.len());
    let json = json.raw("results", json::array(reaped.iter().map(Cleaned::json)));
    context.print(&context.dirs, &json, || match dry_run {
        true => Cleaned::table(&reaped, |agents| RegistryText::WouldReap { agents }),
        false => Cleaned::table(&reaped, |agents| RegistryText::Reaped { agents }),
    })
}

fn plan(snapshot: &mut Snapshot, settings: &Settings, clock: Clock) -> (Change, Vec<Cleaned>) {
    let fixes = engine::reapable(snapshot, settings);
    let (mut builder, mut reaped) = (ChangeBuilder::new(snapshot, clock), Vec::new());
    for fix in &fixes {
        for edit in &fix.edits {
            if let Edit::Reclaim(reclaim) = edit
                && (reclaim.record.is_some() || reclaim.state_file.is_some())
            {
                reaped.push(Cleaned::by(&mut builder, snapshot, reclaim.clone()));
            }
        }
        builder.add(fix);
    }
    (builder.finish(), reaped)
}
