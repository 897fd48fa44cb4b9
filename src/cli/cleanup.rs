//! `teardown cleanup`.

use super::Status;
use super::keeper::{self, Keeper};
use crate::data::{Fields, Parts, Snapshot};
use crate::error::Result;
use crate::finding::Reclaim;
use crate::fix::{Draft, Traces};
use crate::words;

#[derive(clap::Args)]
pub struct Args {
    /// The agent to log, take out of the registry and delete the state file of
    #[arg(value_parser = keeper::not_blank)]
    id: String,
    /// Why it goes, such as all_tasks_completed
    #[arg(value_parser = keeper::not_blank)]
    reason: String,
    #[command(flatten)]
    keeper: keeper::Args,
}

pub fn run(Args { id, reason, keeper }: Args) -> Result<Status> {
    let keeper = Keeper::new(keeper)?;
    let (cleaned, was_needed) = keeper.update(Parts::WITH_LOG, |snapshot, clock| {
        let mut draft = Draft::new(snapshot, clock);
        let reclaim = Traces::new(snapshot).reclaim(&draft, &id, &reason, clock, keeper.settings.ceiling);
        let cleaned = Cleaned::by(&mut draft, snapshot, reclaim);
        let change = draft.finish();
        let was_needed = !change.is_empty();
        Ok((change, (cleaned, was_needed)))
    })?;
    keeper.print(&cleaned.json(), || {
        let (name, left) = (words::name(&id), words::count(cleaned.remaining, "agent"));
        match was_needed {
            true => format!("Cleaned up {name}. The registry holds {left}."),
            false => format!("{name} is cleaned up already. The registry holds {left}."),
        }
    })
}

/// One agent's cleanup, as the commands report it.
pub struct Cleaned {
    reclaim: Reclaim,
    remaining: usize,
}

impl Cleaned {
    pub fn by(draft: &mut Draft<'_>, snapshot: &Snapshot, reclaim: Reclaim) -> Self {
        if let Some((line, record)) = draft.reclaim(&reclaim).zip(reclaim.record) {
            // Readers of the log that `harness-engine.py` wrote look for it here.
            let registered_at = snapshot.registry.records[record].dispatched_text.as_deref();
            draft.amend_line(line, |fields| fields.maybe("registered_at", registered_at));
        }
        Self { reclaim, remaining: snapshot.registry.records.len() - draft.registry.removed() }
    }

    pub fn json(&self) -> Fields {
        let Reclaim { agent, reason, state_file, .. } = &self.reclaim;
        let json = Fields::default().raw("cleanup", true).text("agent_id", agent).text("reason", reason);
        json.raw("remaining", self.remaining).raw("state_cleaned", state_file.is_some())
    }

    pub fn table(all: &[Self], verb: &str) -> String {
        let rows = all.iter().map(|one| [one.reclaim.agent.clone(), one.reclaim.reason.clone()]);
        keeper::table(["AGENT", "REASON"], rows, &format!("{verb} {}.", words::count(all.len(), "agent")))
    }
}
