//! A sweep is a marker that speaks to many agents without naming them: "all passed", or `[REASSIGN] p8-*`.
//!
//! Said again, it tells nothing new to an agent that has not changed since. In a large team those are passed over, so
//! that a sweep after each dispatch does not cost the square of their number.

use std::sync::Arc;

use super::indexes::Sweep;
use super::nicknames::RECENT;
use super::state::SessionBuilder;
use crate::model::Site;
use crate::roster::agent::AgentId;

impl SessionBuilder<'_> {
    /// Those that are not torn down among the agents in `changed` from this position on, oldest first.
    pub fn changed_since(&self, position: usize) -> Vec<AgentId> {
        let mut agents = self.changed[position..].to_vec();
        self.cost.compare(agents.len());
        agents.sort_unstable();
        agents.dedup();
        agents.retain(|id| self.not_torn_down.contains(id));
        agents
    }

    /// The only agents to which a sweep can be news, or none if it has to look at all.
    pub fn unswept(&self, speaker: AgentId, sweep: &Sweep) -> Option<Vec<AgentId>> {
        let history =
            self.sweeps.get(&(speaker, sweep.clone())).filter(|_| self.not_torn_down.len() > RECENT)?;
        Some(self.changed_since(history.changes))
    }

    /// Call this once the sweep has had its effect on `agents`.
    pub fn note_sweep(&mut self, speaker: AgentId, sweep: Sweep, agents: &[AgentId], site: &Arc<Site>) {
        let is_work = matches!(sweep, Sweep::Reassign { .. });
        let history = self.sweeps.entry((speaker, sweep)).or_default();
        history.changes = self.changed.len();
        if is_work {
            history.said.push((self.order, site.clone()));
            history.steps.extend(agents.iter().map(|id| (*id, self.session.agents[*id].steps.len() - 1)));
        }
    }

    /// An agent that was passed over took up its work at the last sweep before its next step, and is no older.
    pub fn finish_sweeps(&mut self) {
        for history in std::mem::take(&mut self.sweeps).into_values() {
            for (id, position) in history.steps {
                let steps = &mut self.session.agents[id].steps;
                let next = steps.get(position + 1).map_or(u32::MAX, |step| step.order);
                let before = &history.said[..history.said.partition_point(|(order, _)| *order < next)];
                if let Some((order, site)) = before.last().filter(|(order, _)| *order > steps[position].order)
                {
                    (steps[position].order, steps[position].site) = (*order, site.clone());
                    self.note_activity(id, site.time);
                }
            }
        }
    }
}
