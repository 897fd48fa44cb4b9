//! Decides which record and state file stand for which agent.

use rustc_hash::{FxHashMap, FxHashSet};

use super::agent::ROOT;
use super::context::Context;
use super::logged::{Logged, key_of_state_file};
use super::session::Session;
use super::tracked::{Activity, TrackedAgent, TrackedId};
use crate::base::time::{Duration, Time};
use crate::model::{AgentState, Settings};
use crate::protocol::normalise;
use crate::store::{LoopOwner, RegistryRecord, Snapshot};

/// A running agent is registered a moment after its dispatch, which may be the transcript's last record.
const REGISTRATION_LAG: Duration = Duration::from_mins(5);

/// Every agent of one name in the transcripts.
#[derive(Default)]
struct SameName<'a> {
    agents: Vec<TrackedId>,
    /// Unlinked agents, and those dispatched only inside a code fence.
    others: Vec<(&'a Session, Activity)>,
}

impl<'a> Context<'a> {
    pub fn join(sessions: &'a [Session], data: Option<&'a Snapshot>, settings: &'a Settings) -> Self {
        let (mut tracked_agents, mut first_tracked) = (Vec::new(), Vec::with_capacity(sessions.len()));
        for session in sessions {
            let first = tracked_agents.len();
            first_tracked.push(first);
            tracked_agents.extend(session.agents.iter().map(|agent| TrackedAgent {
                agent: Some((session, agent)),
                is_in_a_transcript: true,
                parent: (agent.parent != ROOT).then_some(first + agent.parent),
                seen: Activity {
                    latest: agent.last_activity,
                    in_flight: agent.in_flight && !session.transcript.has_ended,
                },
                ..TrackedAgent::default()
            }));
        }
        let mut context = Self {
            settings,
            sessions,
            data,
            tracked_agents,
            duplicates: Vec::new(),
            first_tracked,
            logged: Logged::default(),
        };
        if let Some(data) = context.usable_data() {
            context.join_data(data);
        }
        context.compute_expiry();
        context
    }

    fn join_data(&mut self, data: &'a Snapshot) {
        let same_name = self.same_name();
        let mut registered: FxHashMap<String, TrackedId> = FxHashMap::default();
        let mut by_name = Vec::new();
        for (position, record) in self.newest_records(data) {
            let keys: Vec<String> =
                [&record.id, &record.name].into_iter().flatten().map(|key| normalise(key)).collect();
            let tracked = self.attach(&keys, Some(record), &same_name);
            self.tracked_agents[tracked].record = Some((position, record));
            let mut keys = keys.into_iter();
            registered.extend(keys.next().map(|id| (id, tracked)));
            by_name.extend(keys.map(|name| (name, tracked)));
        }
        for (name, tracked) in by_name {
            registered.entry(name).or_insert(tracked);
        }
        for tracked in &mut self.tracked_agents {
            let parent = tracked.record.and_then(|(_, record)| record.parent.as_ref());
            tracked.recorded_parent = parent.and_then(|parent| registered.get(&normalise(parent)).copied());
            tracked.parent = tracked.parent.or(tracked.recorded_parent);
        }
        for agent in registered.keys().filter_map(|key| same_name.get(key)).flat_map(|same| &same.agents) {
            self.tracked_agents[*agent].shares_name_with_record = true;
        }
        let mut loose = FxHashSet::default();
        for (position, file) in data.state_files.iter().enumerate() {
            let key = key_of_state_file(file);
            let owner = registered
                .get(&key)
                .copied()
                .filter(|owner| self.tracked_agents[*owner].state_file.is_none());
            let tracked = owner.unwrap_or_else(|| self.attach(std::slice::from_ref(&key), None, &same_name));
            self.tracked_agents[tracked].state_file = Some((position, file));
            if let Some(owner) = &file.owner {
                self.tracked_agents[tracked].seen.latest = self.latest_of_loop(owner);
            }
            for agent in same_name.get(&key).into_iter().flat_map(|same| &same.agents) {
                self.tracked_agents[*agent].shares_name_with_record |= owner.is_some() || *agent != tracked;
            }
            loose.insert(key);
        }
        let is_wanted =
            |key: &str| registered.contains_key(key) || loose.contains(key) || same_name.contains_key(key);
        self.logged = Logged::new(&data.log.releases, is_wanted);
    }

    /// A loop's file is written once a round, and a round can be long. Its session shows whether it is at work.
    fn latest_of_loop(&self, owner: &LoopOwner) -> Option<Time> {
        let runs_it = |session: &&Session| match &owner.session_id {
            Some(id) => session.has_id(id),
            None => owner.project.is_some() && session.transcript.cwd == owner.project,
        };
        self.sessions.iter().filter(runs_it).filter_map(|session| session.transcript.last_timestamp).max()
    }

    fn same_name(&self) -> FxHashMap<String, SameName<'a>> {
        let mut same_name: FxHashMap<String, SameName<'a>> = FxHashMap::default();
        for (tracked, _, agent) in self.agents() {
            agent.keys().into_iter().for_each(|key| same_name.entry(key).or_default().agents.push(tracked));
        }
        for session in self.sessions {
            for unlinked in &session.transcript.unlinked_agents {
                let activity = Activity {
                    latest: unlinked.last_activity,
                    in_flight: unlinked.in_flight && !session.transcript.has_ended,
                };
                same_name.entry(normalise(&unlinked.id)).or_default().others.push((session, activity));
            }
            for name in &session.fenced_names {
                same_name.entry(name.clone()).or_default().others.push((session, Activity::default()));
            }
        }
        same_name
    }

    /// The record that stands for each id, in the registry's order. The others are noted as duplicates.
    fn newest_records(&mut self, data: &'a Snapshot) -> Vec<(usize, &'a RegistryRecord)> {
        let mut kept = Vec::new();
        for same_id in data.registry.positions_by_id().into_values() {
            let Some((&newest, older)) = same_id.split_last() else { continue };
            self.duplicates.extend(older.iter().map(|&position| (position, newest)));
            kept.push((newest, &data.registry.records[newest]));
        }
        self.duplicates.sort_unstable();
        kept.sort_unstable_by_key(|(position, _)| *position);
        kept
    }

    /// Finds the agent that a record or state file with these names belongs to, and adds a new one if none fits.
    fn attach(
        &mut self,
        keys: &[String],
        record: Option<&RegistryRecord>,
        same_name: &FxHashMap<String, SameName<'a>>,
    ) -> TrackedId {
        let session_id = record.and_then(|record| record.session_id.as_ref());
        // A transcript with no session id may be of any session, so its activity counts for every record.
        let may_be = |session: &Session| {
            session.transcript.session_ids.is_empty() || session_id.is_none_or(|id| session.has_id(id))
        };
        let (mut seen, mut is_in_a_transcript, mut best) = (Activity::default(), false, None);
        for (key, same) in keys.iter().filter_map(|key| Some((key, same_name.get(key)?))) {
            for (_, activity) in same.others.iter().filter(|(session, _)| may_be(session)) {
                (seen, is_in_a_transcript) = (seen.with(*activity), true);
            }
            for &id in &same.agents {
                let tracked = &self.tracked_agents[id];
                let Some((session, agent)) = tracked.agent.filter(|(session, _)| may_be(session)) else {
                    continue;
                };
                let is_own_id = !agent.dispatch.call.is_empty() && normalise(&agent.dispatch.id) == *key;
                let is_overdue = self.is_past_ceiling(agent.work_started());
                let activity = Activity {
                    latest: agent.last_activity,
                    in_flight: tracked.seen.in_flight && !is_overdue,
                };
                (seen, is_in_a_transcript) = (seen.with(activity), true);
                let lag = if agent.state == AgentState::Running { REGISTRATION_LAG } else { Duration::ZERO };
                let is_in_time = |dispatched: Time| {
                    session.last_timestamp().is_none_or(|last| dispatched.duration_since(last) <= lag)
                };
                let fits = is_own_id
                    || (record.and_then(|record| record.dispatched).is_none_or(is_in_time)
                        && session_id.is_none_or(|id| session.has_id(id)));
                // A name that is in use again belongs to the agent that uses it, never to one that is gone.
                let merit = (
                    is_own_id,
                    agent.state != AgentState::Released,
                    session.is_selected,
                    session.last_timestamp(),
                    id,
                );
                best = best.max((fits && !tracked.has_record_or_state_file()).then_some(merit));
            }
            if best.is_some_and(|(is_own_id, ..)| is_own_id) {
                break;
            }
        }
        let id = best.map(|(.., id)| id).unwrap_or_else(|| {
            self.tracked_agents.push(TrackedAgent::default());
            self.tracked_agents.len() - 1
        });
        let tracked = &mut self.tracked_agents[id];
        (tracked.seen, tracked.is_in_a_transcript) = (tracked.seen.with(seen), is_in_a_transcript);
        id
    }
}
