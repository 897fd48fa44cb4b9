//! Decides which record and state file stand for which agent.

use rustc_hash::{FxHashMap, FxHashSet};

use super::agent::ROOT;
use super::context::Context;
use super::logged::{Logged, key_of_state_file};
use super::namesakes::{Namesakes, SameName};
use super::session::Session;
use super::tracked::{Activity, TrackedAgent, TrackedId};
use crate::base::time::Time;
use crate::model::Settings;
use crate::protocol::normalise;
use crate::store::{LoopOwner, RegistryRecord, Snapshot};

/// What the transcripts have to offer to the records and state files.
struct Candidates<'s, 'a> {
    same_name: &'s FxHashMap<String, SameName<'a>>,
    /// For the names that have been asked for.
    arranged: FxHashMap<String, Namesakes>,
    /// A transcript that is past a limit may show any of its session's agents at work.
    refused: Namesakes,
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
        let mut candidates = Candidates {
            same_name: &same_name,
            arranged: FxHashMap::default(),
            refused: self.refused_sessions(),
        };
        let mut registered: FxHashMap<String, TrackedId> = FxHashMap::default();
        let mut by_name = Vec::new();
        for (position, record) in self.newest_records(data) {
            let keys: Vec<String> =
                [&record.id, &record.name].into_iter().flatten().map(|key| normalise(key)).collect();
            let tracked = self.attach(&keys, Some(record), &mut candidates);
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
        // Two files may differ only in how they spell a name. Only the newer one counts.
        let mut newest = FxHashMap::<String, Time>::default();
        for file in &data.state_files {
            let time = newest.entry(key_of_state_file(file)).or_insert(file.time);
            *time = file.time.max(*time);
        }
        for (position, file) in data.state_files.iter().enumerate() {
            let key = key_of_state_file(file);
            if file.time < newest[&key] {
                continue;
            }
            let owner = registered
                .get(&key)
                .copied()
                .filter(|owner| self.tracked_agents[*owner].state_file.is_none());
            let tracked =
                owner.unwrap_or_else(|| self.attach(std::slice::from_ref(&key), None, &mut candidates));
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

    fn refused_sessions(&self) -> Namesakes {
        let refused = self.sessions.iter().filter(|session| session.transcript.is_refused);
        let activity = |session: &Session| Activity {
            latest: session.last_timestamp(),
            in_flight: !session.transcript.has_ended,
        };
        let others = refused.map(|session| (session, activity(session))).collect();
        Namesakes::new("", &SameName { agents: Vec::new(), others }, self)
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
        candidates: &mut Candidates<'_, 'a>,
    ) -> TrackedId {
        let (mut seen, mut best) = (candidates.refused.activity(record), None);
        for (key, same) in keys.iter().filter_map(|key| Some((key, candidates.same_name.get(key)?))) {
            let namesakes =
                candidates.arranged.entry(key.clone()).or_insert_with(|| Namesakes::new(key, same, self));
            seen = seen.into_iter().chain(namesakes.activity(record)).reduce(Activity::with);
            best = best.max(namesakes.best(record, self));
            if best.is_some_and(|best| best.is_own_id) {
                break;
            }
        }
        let id = best.map(|best| best.id).unwrap_or_else(|| {
            self.tracked_agents.push(TrackedAgent::default());
            self.tracked_agents.len() - 1
        });
        let tracked = &mut self.tracked_agents[id];
        (tracked.seen, tracked.is_in_a_transcript) =
            (tracked.seen.with(seen.unwrap_or_default()), seen.is_some());
        id
    }
}
