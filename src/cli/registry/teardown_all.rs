//! `teardown teardown-all`.

use super::cleaned::Cleaned;
use super::context::{RegistryArgs, RegistryContext};
use crate::base::paths;
use crate::cli::exit::Exit;
use crate::fix::{AgentIndex, ChangeBuilder};
use crate::json::{self, Fields};
use crate::messages::{RegistryText, Result};
use crate::store::Parts;
use crate::{discover, engine};

#[derive(clap::Args)]
pub struct Args {
    /// Why they go
    #[arg(default_value = "cascade")]
    reason: String,
    #[command(flatten)]
    context: RegistryArgs,
}

pub fn run(Args { reason, context }: Args) -> Result<Exit> {
    let context = RegistryContext::new(context)?;
    let project = discover::project_of(paths::working_dir());
    let release_in = |dir| {
        context.update(dir, Parts::WITH_LOG, |snapshot, clock| {
            let spared = engine::at_work_elsewhere(snapshot, &context.settings, &project);
            let (mut builder, index, mut cleaned) =
                (ChangeBuilder::new(snapshot, clock), AgentIndex::new(snapshot), Vec::new());
            for record in (0..snapshot.registry.records.len()).filter(|record| !spared.contains(record)) {
                if let Some(reclaim) = index.reclaim_newest(&builder, record, &reason) {
                    cleaned.push(Cleaned::by(&mut builder, snapshot, reclaim));
                }
            }
            Ok((builder.finish(), cleaned))
        })
    };
    let cleaned: Vec<Cleaned> =
        context.dirs.iter().map(release_in).collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
    let json =
        Fields::default().raw("teardown_all", true).raw("released", cleaned.len()).text("reason", &reason);
    let json = json.raw("results", json::array(cleaned.iter().map(Cleaned::json)));
    context
        .print(&context.dirs, &json, || Cleaned::table(&cleaned, |agents| RegistryText::Released { agents }))
}
