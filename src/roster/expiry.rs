//! Who has expired: by idle time, under a hard ceiling.

use super::project::{Activity, Member, Project};
use crate::time::{Duration, Time};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Expiry {
    /// For this long.
    Idle(Duration),
    /// This long after it took up its work.
    Ceiling(Duration),
}

impl Expiry {
    /// For the log.
    pub fn reason(self) -> &'static str {
        match self {
            Self::Idle(_) => "ttl_expired",
            Self::Ceiling(_) => "ceiling_reached",
        }
    }
}

impl Member<'_> {
    /// When it was dispatched or last given work.
    pub fn work_started(&self) -> Option<Time> {
        let recorded = self.record.and_then(|(_, record)| record.dispatched);
        recorded.max(self.agent.and_then(|(_, agent)| agent.work_started()))
    }

    /// Its own latest sign of life, leaving its state file and descendants out.
    pub fn latest_on_record(&self) -> Option<Time> {
        let recorded = self.record.and_then(|(_, record)| record.dispatched.max(record.heartbeat));
        recorded.max(self.seen.latest)
    }
}

impl Project<'_> {
    pub fn is_past_ceiling(&self, started: Option<Time>) -> bool {
        started
            .zip(self.settings.ceiling)
            .is_some_and(|(started, ceiling)| self.settings.clock.since(started) > ceiling)
    }

    pub(super) fn judge_expiry(&mut self) {
        for id in 0..self.members.len() {
            let member = &self.members[id];
            let in_flight = member.seen.in_flight
                && !member.has_session_ended()
                && !self.is_past_ceiling(member.work_started());
            let latest = member.latest_on_record().max(member.state_file.map(|(_, file)| file.time));
            self.members[id].seen.in_flight = in_flight;
            self.members[id].activity = Activity { latest, in_flight };
        }
        self.share_duplicates_heartbeats();
        self.lift_activity();
        for id in 0..self.members.len() {
            self.members[id].expiry = self.expiry_of(&self.members[id]);
        }
    }

    fn share_duplicates_heartbeats(&mut self) {
        let Some(data) = self.data.filter(|_| !self.duplicates.is_empty()) else { return };
        let mut heartbeats = vec![None; data.registry.records.len()];
        for &(older, kept) in &self.duplicates {
            heartbeats[kept] = heartbeats[kept].max(data.registry.records[older].heartbeat);
        }
        for member in &mut self.members {
            member.activity.latest =
                member.activity.latest.max(member.record.and_then(|(position, _)| heartbeats[position]));
        }
    }

    /// An active descendant is activity. The most active go first, so that each climb stops at the first parent
    /// that has nothing to gain, which also ends it in a cycle of `parent` links.
    fn lift_activity(&mut self) {
        let mut children: Vec<usize> =
            (0..self.members.len()).filter(|id| self.members[*id].parent.is_some()).collect();
        children.sort_by_key(|id| std::cmp::Reverse(self.members[*id].activity.latest));
        let mut rising = Vec::new();
        for child in children {
            let activity = self.members[child].activity;
            rising.extend(
                [self.members[child].parent, self.members[child].recorded_parent].into_iter().flatten(),
            );
            while let Some(id) = rising.pop() {
                let member = &mut self.members[id];
                if activity.latest > member.activity.latest
                    || (activity.in_flight && !member.activity.in_flight)
                {
                    member.activity = member.activity.with(activity);
                    rising.extend([member.parent, member.recorded_parent].into_iter().flatten());
                }
            }
        }
    }

    fn expiry_of(&self, member: &Member<'_>) -> Option<Expiry> {
        // A record whose time cannot be read is a fault of its own, and no ground for reaping.
        if member.record.is_some_and(|(_, record)| record.dispatched.is_none()) {
            return None;
        }
        let (clock, started) = (self.settings.clock, member.work_started());
        let idle = member.activity.latest.map(|latest| clock.since(latest));
        match idle.filter(|idle| *idle > self.settings.ttl && !member.activity.in_flight) {
            Some(idle) => Some(Expiry::Idle(idle)),
            None => started
                .filter(|_| self.is_past_ceiling(started))
                .map(|started| Expiry::Ceiling(clock.since(started))),
        }
    }
}
