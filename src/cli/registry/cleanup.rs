//! `teardown cleanup`.

use super::cleaned::Cleaned;
use super::context::{self, RegistryArgs, RegistryContext};
use crate::cli::exit::Exit;
use crate::fix::{AgentIndex, ChangeBuilder};
use crate::messages::{Count, Noun, RegistryText, Result};
use crate::store::Parts;

#[derive(clap::Args)]
pub struct Args {
    /// The agent to log, take out of the registry and delete the state file of
    #[arg(value_parser = context::not_blank)]
    id: String,
    /// Why it goes, such as all_tasks_completed
    #[arg(required = true)]
    reason: Vec<String>,
    #[command(flatten)]
    context: RegistryArgs,
}

pub fn run(Args { id, reason, context }: Args) -> Result<Exit> {
    let context = RegistryContext::new(context)?;
    let (dir, reason) = (context.dir_of(&id), reason.join(" "));
    let (cleaned, was_needed) = context.update(dir, Parts::WITH_LOG, |snapshot, clock| {
        let mut builder = ChangeBuilder::new(snapshot, clock);
        let reclaim =
            AgentIndex::new(snapshot).reclaim(&builder, &id, &reason, clock, context.settings.ceiling);
        let cleaned = Cleaned::by(&mut builder, snapshot, reclaim);
        let change = builder.finish();
        let was_needed = !change.is_empty();
        Ok((change, (cleaned, was_needed)))
    })?;
    context.print(std::slice::from_ref(dir), &cleaned.json(), || {
        let (id, left) = (id.into(), Count(cleaned.remaining, Noun::Agent));
        let text = if was_needed {
            RegistryText::CleanedUp { id, left }
        } else {
            RegistryText::AlreadyCleanedUp { id, left }
        };
        text.to_string()
    })
}
