//! `teardown reap`.

use super::Status;
use super::cleanup::Cleaned;
use super::keeper::{self, Keeper};
use crate::config::Settings;
use crate::data::{Change, Fields, Parts, Snapshot};
use crate::engine;
use crate::error::Result;
use crate::finding::Edit;
use crate::fix::Draft;
use crate::time::Clock;

#[derive(clap::Args)]
pub struct Args {
    /// Only list what would be reclaimed
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    keeper: keeper::Args,
}

pub fn run(Args { dry_run, keeper }: Args) -> Result<Status> {
    let keeper = Keeper::new(keeper)?;
    let settings = &keeper.settings;
    let reaped = match dry_run {
        true => judge(&mut keeper.look()?, settings, settings.clock).1,
        false => keeper.update(Parts::WITH_LOG, |snapshot, clock| Ok(judge(snapshot, settings, clock)))?,
    };
    let json = Fields::default().raw("reap", true).raw("dry_run", dry_run).raw("released", reaped.len());
    let json = json.raw("results", keeper::json_list(reaped.iter().map(Cleaned::json)));
    keeper.print(&json, || Cleaned::table(&reaped, if dry_run { "Would reap" } else { "Reaped" }))
}

fn judge(snapshot: &mut Snapshot, settings: &Settings, clock: Clock) -> (Change, Vec<Cleaned>) {
    let fixes = engine::reapable(snapshot, settings);
    let (mut draft, mut reaped) = (Draft::new(snapshot, clock), Vec::new());
    for fix in &fixes {
        for edit in &fix.edits {
            if let Edit::Reclaim(reclaim) = edit
                && (reclaim.record.is_some() || reclaim.state_file.is_some())
            {
                reaped.push(Cleaned::by(&mut draft, snapshot, reclaim.clone()));
            }
        }
        draft.add(fix);
    }
    (draft.finish(), reaped)
}
