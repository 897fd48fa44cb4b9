//! Decides which agents have expired: idle past the TTL, or running past the ceiling.

use super::context::Context;
use super::tracked::{Activity, Expiry, TrackedAgent};
use crate::base::time::Time;
use crate::model::AgentState;
use crate::store::Release;

impl Context<'_> {
    pub fn is_past_ceiling(&self, started: Option<Time>) -> bool {
        started
            .zip(self.settings.ceiling)
            .is_some_and(|(started, ceiling)| self.settings.clock.since(started) > ceiling)
    }

    pub fn compute_expiry(&mut self) {
        for id in 0..self.tracked_agents.len() {
            self.tracked_agents[id].is_logged_as_ended = self.is_logged_as_ended(&self.tracked_agents[id]);
            let tracked = &self.tracked_agents[id];
            let in_flight = tracked.seen.in_flight
                && !tracked.has_session_ended()
                && !self.is_past_ceiling(tracked.work_started());
            let latest = tracked.latest_on_record().max(tracked.state_file.map(|(_, file)| file.time));
            self.tracked_agents[id].seen.in_flight = in_flight;
            self.tracked_agents[id].activity = Activity { latest, in_flight };
        }
        self.share_duplicates_heartbeats();
        self.lift_activity();
        for id in 0..self.tracked_agents.len() {
            self.tracked_agents[id].expiry = self.expiry_of(&self.tracked_agents[id]);
        }
    }

    fn is_logged_as_ended(&self, tracked: &TrackedAgent<'_>) -> bool {
        let is_running = tracked.agent.is_some_and(|(_, agent)| agent.state == AgentState::Running);
        let is_last_word = |line: &Release| line.tells_of_end() && tracked.seen.latest <= Some(line.time);
        is_running && !tracked.has_record_or_state_file() && self.log_line(tracked).is_some_and(is_last_word)
    }

    fn share_duplicates_heartbeats(&mut self) {
        let Some(data) = self.data.filter(|_| !self.duplicates.is_empty()) else { return };
        let mut heartbeats = vec![None; data.registry.records.len()];
        for &(older, kept) in &self.duplicates {
            heartbeats[kept] = heartbeats[kept].max(data.registry.records[older].heartbeat);
        }
        for tracked in &mut self.tracked_agents {
            tracked.activity.latest =
                tracked.activity.latest.max(tracked.record.and_then(|(position, _)| heartbeats[position]));
        }
    }

    /// Passes each agent's activity up to its ancestors. The most recently active go first, so each climb can stop at
    /// the first ancestor that gains nothing. That also ends the climb in a cycle of `parent` links.
    fn lift_activity(&mut self) {
        let mut children: Vec<usize> =
            (0..self.tracked_agents.len()).filter(|id| self.tracked_agents[*id].parent.is_some()).collect();
        children.sort_by_key(|id| std::cmp::Reverse(self.tracked_agents[*id].activity.latest));
        let mut rising = Vec::new();
        for child in children {
            let activity = self.tracked_agents[child].activity;
            rising.extend(
                [self.tracked_agents[child].parent, self.tracked_agents[child].recorded_parent]
                    .into_iter()
                    .flatten(),
            );
            while let Some(id) = rising.pop() {
                let tracked = &mut self.tracked_agents[id];
                if activity.latest > tracked.activity.latest
                    || (activity.in_flight && !tracked.activity.in_flight)
                {
                    tracked.activity = tracked.activity.with(activity);
                    rising.extend([tracked.parent, tracked.recorded_parent].into_iter().flatten());
                }
            }
        }
    }

    fn expiry_of(&self, tracked: &TrackedAgent<'_>) -> Option<Expiry> {
        // A record whose time cannot be read is a fault of its own, and no ground for reaping.
        if tracked.record.is_some_and(|(_, record)| record.dispatched.is_none()) {
            return None;
        }
        let (clock, started) = (self.settings.clock, tracked.work_started());
        let idle = tracked.activity.latest.map(|latest| clock.since(latest));
        let may_be_at_work = tracked.activity.in_flight
            || tracked.record.is_some_and(|(_, record)| record.is_activity_unknown);
        match idle.filter(|idle| *idle > self.settings.ttl && !may_be_at_work) {
            Some(idle) => Some(Expiry::Idle(idle)),
            None => started
                .filter(|_| self.is_past_ceiling(started))
                .map(|started| Expiry::Ceiling(clock.since(started))),
        }
    }
}
