//! One agent's cleanup, as the commands report it.

use super::table;
use crate::fix::ChangeBuilder;
use crate::json::Fields;
use crate::messages::{Column, Count, Noun, RegistryText};
use crate::model::Reclaim;
use crate::store::Snapshot;

pub struct Cleaned {
    reclaim: Reclaim,
    pub remaining: usize,
}

impl Cleaned {
    pub fn by(builder: &mut ChangeBuilder<'_>, snapshot: &Snapshot, reclaim: Reclaim) -> Self {
        if let Some((line, record)) = builder.reclaim(&reclaim).zip(reclaim.record) {
            // Readers of the log that `harness-engine.py` wrote look for it here.
            let registered_at = snapshot.registry.records[record].dispatched_text.as_deref();
            builder.amend_line(line, |fields| fields.maybe("registered_at", registered_at));
        }
        Self { reclaim, remaining: snapshot.registry.records.len() - builder.registry.removed() }
    }

    pub fn json(&self) -> Fields {
        let Reclaim { agent, reason, state_file, .. } = &self.reclaim;
        let json = Fields::default().raw("cleanup", true).text("agent_id", agent).text("reason", reason);
        json.raw("remaining", self.remaining).raw("state_cleaned", state_file.is_some())
    }

    pub fn table(all: &[Self], closing: fn(Count) -> RegistryText) -> String {
        let rows = all.iter().map(|one| [one.reclaim.agent.clone(), one.reclaim.reason.clone()]);
        table::table([Column::Agent, Column::Reason], rows, closing(Count(all.len(), Noun::Agent)))
    }
}
