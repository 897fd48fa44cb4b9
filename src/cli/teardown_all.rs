//! `teardown teardown-all`.

use super::Status;
use super::cleanup::Cleaned;
use super::keeper::{self, Keeper};
use crate::data::{Fields, Parts};
use crate::error::Result;
use crate::fix::{Draft, Traces};

#[derive(clap::Args)]
pub struct Args {
    /// Why they go
    #[arg(default_value = "cascade", value_parser = keeper::not_blank)]
    reason: String,
    #[command(flatten)]
    keeper: keeper::Args,
}

pub fn run(Args { reason, keeper }: Args) -> Result<Status> {
    let keeper = Keeper::new(keeper)?;
    let cleaned = keeper.update(Parts::WITH_LOG, |snapshot, clock| {
        let (mut draft, traces, mut cleaned) =
            (Draft::new(snapshot, clock), Traces::new(snapshot), Vec::new());
        for record in 0..snapshot.registry.records.len() {
            let reclaim = traces.reclaim_record(record, &reason);
            // An id's older records go with its newest.
            if let Some(reclaim) = reclaim.filter(|one| draft.records_of(&one.agent).last() == Some(&record))
            {
                cleaned.push(Cleaned::by(&mut draft, snapshot, reclaim));
            }
        }
        Ok((draft.finish(), cleaned))
    })?;
    let json =
        Fields::default().raw("teardown_all", true).raw("released", cleaned.len()).text("reason", &reason);
    let json = json.raw("results", keeper::json_list(cleaned.iter().map(Cleaned::json)));
    keeper.print(&json, || Cleaned::table(&cleaned, "Released"))
}
