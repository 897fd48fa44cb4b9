//! Decides which record and state file stand for which agent.

use rustc_hash::{FxHashMap, FxHashSet};

use super::agent::ROOT;
use super::logged::{Logged, key_of_state_file};
use super::project::{Activity, Member, MemberId, Project};
use super::session::Session;
use crate::config::Settings;
use crate::data::{Record, Snapshot};
use crate::marker::name::{self, Level, normalise};
use crate::outcome::State;
use crate::time::{Duration, Time};

/// A running agent is registered a moment after the dispatch, which may be the transcript's last word.
const REGISTRATION_LAG: Duration = Duration::from_mins(5);

/// Everyone of one name in the transcripts.
#[derive(Default)]
struct Namesakes<'a> {
    agents: Vec<MemberId>,
    /// Those with no dispatch that counts.
    others: Vec<(&'a Session, Activity)>,
}

impl<'a> Project<'a> {
    pub fn join(sessions: &'a [Session], data: Option<&'a Snapshot>, settings: &'a Settings) -> Self {
        let (mut members, mut first_members) = (Vec::new(), Vec::with_capacity(sessions.len()));
        for session in sessions {
            let first = members.len();
            first_members.push(first);
            members.extend(session.agents.iter().map(|agent| Member {
                agent: Some((session, agent)),
                is_in_a_transcript: true,
                parent: (agent.parent != ROOT).then_some(first + agent.parent),
                seen: Activity {
                    latest: agent.last_activity,
                    in_flight: agent.in_flight && !session.transcript.has_ended,
                },
                ..Member::default()
            }));
        }
        let mut project = Self {
            settings,
            sessions,
            data,
            members,
            duplicates: Vec::new(),
            first_members,
            logged: Logged::default(),
        };
        if let Some(data) = project.usable_data() {
            project.join_data(data);
        }
        project.judge_expiry();
        project
    }

    fn join_data(&mut self, data: &'a Snapshot) {
        let namesakes = self.namesakes();
        let mut registered: FxHashMap<String, MemberId> = FxHashMap::default();
        let mut by_name = Vec::new();
        for (position, record) in self.newest_records(data) {
            let keys: Vec<String> =
                [&record.id, &record.name].into_iter().flatten().map(|key| normalise(key)).collect();
            let member = self.attach(&keys, Some(record), &namesakes);
            self.members[member].record = Some((position, record));
            let mut keys = keys.into_iter();
            registered.extend(keys.next().map(|id| (id, member)));
            by_name.extend(keys.map(|name| (name, member)));
        }
        for (name, member) in by_name {
            registered.entry(name).or_insert(member);
        }
        for member in &mut self.members {
            let parent = member.record.and_then(|(_, record)| record.parent.as_ref());
            member.recorded_parent = parent.and_then(|parent| registered.get(&normalise(parent)).copied());
            member.parent = member.parent.or(member.recorded_parent);
        }
        for agent in registered.keys().filter_map(|key| namesakes.get(key)).flat_map(|same| &same.agents) {
            self.members[*agent].has_namesake_on_record = true;
        }
        let mut loose = FxHashSet::default();
        for (position, file) in data.state_files.iter().enumerate() {
            let key = key_of_state_file(file);
            let owner =
                registered.get(&key).copied().filter(|owner| self.members[*owner].state_file.is_none());
            let member = owner.unwrap_or_else(|| self.attach(std::slice::from_ref(&key), None, &namesakes));
            self.members[member].state_file = Some((position, file));
            for agent in namesakes.get(&key).into_iter().flat_map(|same| &same.agents) {
                self.members[*agent].has_namesake_on_record |= owner.is_some() || *agent != member;
            }
            loose.insert(key);
        }
        let is_wanted =
            |key: &str| registered.contains_key(key) || loose.contains(key) || namesakes.contains_key(key);
        self.logged = Logged::new(&data.log.releases, is_wanted);
    }

    fn namesakes(&self) -> FxHashMap<String, Namesakes<'a>> {
        let mut namesakes: FxHashMap<String, Namesakes<'a>> = FxHashMap::default();
        for (member, _, agent) in self.agents() {
            agent.keys().into_iter().for_each(|key| namesakes.entry(key).or_default().agents.push(member));
        }
        for session in self.sessions {
            for bystander in &session.transcript.bystanders {
                let activity = Activity {
                    latest: bystander.last_activity,
                    in_flight: bystander.in_flight && !session.transcript.has_ended,
                };
                namesakes.entry(normalise(&bystander.id)).or_default().others.push((session, activity));
            }
            for name in &session.fenced_names {
                namesakes.entry(name.clone()).or_default().others.push((session, Activity::default()));
            }
        }
        namesakes
    }

    /// The record that stands for each id, in the registry's order. The others are noted as duplicates.
    fn newest_records(&mut self, data: &'a Snapshot) -> Vec<(usize, &'a Record)> {
        let records = &data.registry.records;
        let keyed: Vec<(usize, String)> = records
            .iter()
            .enumerate()
            .filter_map(|(position, record)| Some((position, normalise(record.id.as_ref()?))))
            .collect();
        let mut newest: FxHashMap<&str, usize> = FxHashMap::default();
        for (position, id) in &keyed {
            let kept = newest.entry(id).or_insert(*position);
            if records[*position].dispatched >= records[*kept].dispatched {
                *kept = *position;
            }
        }
        let (kept, older): (Vec<_>, Vec<_>) = keyed
            .iter()
            .map(|(position, id)| (*position, newest[id.as_str()]))
            .partition(|(position, kept)| position == kept);
        self.duplicates = older;
        kept.into_iter().map(|(position, _)| (position, &records[position])).collect()
    }

    /// The member that a record or state file of these names belongs to, which is a new one if no agent fits.
    fn attach(
        &mut self,
        keys: &[String],
        record: Option<&Record>,
        namesakes: &FxHashMap<String, Namesakes<'a>>,
    ) -> MemberId {
        let session_id = record.and_then(|record| record.session_id.as_ref());
        // A transcript with no id of its own may be any session's, and must keep its agents alive.
        let may_be = |session: &Session| {
            session.transcript.session_ids.is_empty() || session_id.is_none_or(|id| session.has_id(id))
        };
        let (mut seen, mut is_in_a_transcript, mut best) = (Activity::default(), false, None);
        for (key, same) in keys.iter().filter_map(|key| Some((key, namesakes.get(key)?))) {
            for (_, activity) in same.others.iter().filter(|(session, _)| may_be(session)) {
                (seen, is_in_a_transcript) = (seen.with(*activity), true);
            }
            for &id in &same.agents {
                let member = &self.members[id];
                let Some((session, agent)) = member.agent.filter(|(session, _)| may_be(session)) else {
                    continue;
                };
                let is_own_id = !agent.brief.call.is_empty() && normalise(&agent.brief.id) == *key;
                let is_overdue = self.is_past_ceiling(agent.work_started());
                let activity =
                    Activity { latest: agent.last_activity, in_flight: member.seen.in_flight && !is_overdue };
                (seen, is_in_a_transcript) = (seen.with(activity), true);
                let lag = if agent.state == State::Running { REGISTRATION_LAG } else { Duration::ZERO };
                let is_in_time = |dispatched: Time| {
                    session.last_word().is_none_or(|last| dispatched.duration_since(last) <= lag)
                };
                let fits = is_own_id
                    || (record.and_then(|record| record.dispatched).is_none_or(is_in_time)
                        && session_id.is_none_or(|id| session.has_id(id)));
                // A name that is in use again belongs to the agent that uses it, never to one that is gone.
                let merit =
                    (is_own_id, agent.state != State::Released, session.is_selected, session.last_word(), id);
                best = best.max((fits && !member.has_remains()).then_some(merit));
            }
            if best.is_some_and(|(is_own_id, ..)| is_own_id) {
                break;
            }
        }
        let id = best.map(|(.., id)| id).unwrap_or_else(|| {
            self.members.push(Member::default());
            self.members.len() - 1
        });
        let member = &mut self.members[id];
        (member.seen, member.is_in_a_transcript) = (member.seen.with(seen), is_in_a_transcript);
        id
    }
}

impl Record {
    pub fn label(&self) -> Option<Level> {
        let text = |field: &Option<String>| field.clone().unwrap_or_default();
        self.name
            .as_deref()
            .and_then(name::label)
            .or_else(|| name::label_of(&text(&self.id), &text(&self.kind), &text(&self.description)))
    }
}
