//! Sessions and their data directory, seen as one list of agents. This is what rules read.

use super::agent::{Agent, AgentId, Step};
use super::expiry::Expiry;
use super::logged::Logged;
use super::session::{Incident, Session};
use crate::config::Settings;
use crate::data::{Record, Release, Snapshot, StateFile};
use crate::outcome::Turn;
use crate::place::Place;
use crate::time::{MINUTE, Time};
use crate::words;

pub type MemberId = usize;

pub struct Project<'a> {
    pub settings: &'a Settings,
    pub sessions: &'a [Session],
    pub data: Option<&'a Snapshot>,
    /// Each session's agents in order, then those that only the data directory knows.
    pub members: Vec<Member<'a>>,
    /// Each older record of an id, with the record that stands for the agent.
    pub duplicates: Vec<(usize, usize)>,
    pub(super) first_members: Vec<MemberId>,
    pub(super) logged: Logged<'a>,
}

/// One agent, from wherever it is known.
#[derive(Default)]
pub struct Member<'a> {
    pub agent: Option<(&'a Session, &'a Agent)>,
    /// With its position in the snapshot.
    pub record: Option<(usize, &'a Record)>,
    pub state_file: Option<(usize, &'a StateFile)>,
    /// Some transcript has an agent of its name, though perhaps not this one.
    pub is_in_a_transcript: bool,
    /// Some record has its name, though perhaps not its own.
    pub has_namesake_on_record: bool,
    pub parent: Option<MemberId>,
    /// By a record's `parent`, which may differ from the transcript's.
    pub recorded_parent: Option<MemberId>,
    /// What transcripts alone show of it.
    pub seen: Activity,
    /// Everything, its descendants included.
    pub activity: Activity,
    pub expiry: Option<Expiry>,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Activity {
    pub latest: Option<Time>,
    pub in_flight: bool,
}

impl Activity {
    pub fn with(self, other: Self) -> Self {
        Self { latest: self.latest.max(other.latest), in_flight: self.in_flight || other.in_flight }
    }
}

#[derive(Clone, Copy)]
pub enum Released<'a> {
    InTranscript(&'a Step, Time),
    InLog(&'a Release),
}

impl Released<'_> {
    pub fn time(self) -> Time {
        match self {
            Self::InTranscript(_, time) => time,
            Self::InLog(line) => line.time,
        }
    }
}

impl<'a> Member<'a> {
    /// Its dispatch, or else its record, or else where it is first named.
    pub fn origin(&self) -> Option<&'a Place> {
        let agent = self.agent.map(|(_, agent)| agent);
        let place_of = |step: &'a Step| &step.mark.place;
        let recorded = self.record.map(|(_, record)| &record.place);
        agent
            .and_then(Agent::dispatch)
            .map(place_of)
            .or(recorded)
            .or(agent.and_then(|agent| agent.steps.first()).map(place_of))
    }

    /// Its id in the data directory, or the one that it would have.
    pub fn id(&self) -> String {
        let of_file = |(_, file): (usize, &StateFile)| {
            file.agent.clone().unwrap_or_else(|| crate::paths::file_name(&file.path).into_owned())
        };
        (self.record.and_then(|(_, record)| record.id.clone()))
            .or_else(|| self.state_file.map(of_file))
            .unwrap_or_else(|| self.agent.map(|(_, agent)| agent.id()).unwrap_or_default())
    }

    /// For a sentence.
    pub fn title(&self) -> String {
        match (self.record, self.agent) {
            (Some((_, record)), _) => match record.name.as_ref().or(record.description.as_ref()) {
                Some(name) if record.session_id.is_some() && record.id.as_ref() != Some(name) => {
                    format!("{} ({})", words::name(&self.id()), words::name(name))
                }
                _ => words::name(&self.id()),
            },
            (None, Some((_, agent))) => agent.title(),
            (None, None) => words::name(&self.id()),
        }
    }

    pub fn has_remains(&self) -> bool {
        self.record.is_some() || self.state_file.is_some()
    }

    /// Its session is known to be over, by its transcript or by its host process being gone.
    pub fn has_session_ended(&self) -> bool {
        self.record.is_some_and(|(_, record)| record.is_host_gone)
            || self.agent.is_some_and(|(session, _)| session.transcript.has_ended)
    }
}

impl<'a> Project<'a> {
    /// The data directory, unless its registry cannot be read, in which case nothing can be said of any agent.
    pub fn usable_data(&self) -> Option<&'a Snapshot> {
        self.data.filter(|data| data.registry.fault.is_none())
    }

    /// Each session, with the member that its root is. Its agents follow in order.
    pub fn each_session(&self) -> impl Iterator<Item = (&'a Session, MemberId)> {
        self.sessions.iter().zip(self.first_members.iter().copied())
    }

    /// Every agent of every transcript.
    pub fn agents(&self) -> impl Iterator<Item = (MemberId, &'a Session, &'a Agent)> {
        self.each_session().flat_map(|(session, first)| {
            session
                .agents
                .iter()
                .enumerate()
                .skip(1)
                .map(move |(id, agent): (AgentId, _)| (first + id, session, agent))
        })
    }

    /// Each incident, with the member that its session's root is.
    pub fn incidents(&self) -> impl Iterator<Item = (MemberId, &'a Session, &'a Incident)> {
        self.each_session().flat_map(|(session, root)| {
            session.incidents.iter().map(move |incident| (root, session, incident))
        })
    }

    /// The position of a member's session, and its own in that session.
    pub fn locate(&self, member: MemberId) -> Option<(usize, AgentId)> {
        self.members[member].agent?;
        let session = self.first_members.partition_point(|first| *first <= member) - 1;
        Some((session, member - self.first_members[session]))
    }

    /// When a step was taken. A signal with no time stamp takes its time from the log, or else from its file.
    pub fn time_of(&self, step: &Step, session: &Session, agent: &Agent) -> Option<Time> {
        step.mark.time.or_else(|| {
            let file_time = session.last_word()?.max(session.file_time?);
            let logged =
                self.logged.of_agent(session, agent, Some(file_time)).filter(|_| step.turn != Turn::Accepted);
            let is_recent = |time: &Time| {
                self.settings.ceiling.is_none_or(|ceiling| file_time.duration_since(*time) <= ceiling)
            };
            Some(logged.map(|line| line.time).filter(is_recent).unwrap_or(file_time))
        })
    }

    /// The latest log line that releases this agent, and not an earlier one of its name.
    pub fn log_line(&self, member: &Member<'_>) -> Option<&'a Release> {
        match (member.record, member.state_file, member.agent) {
            (Some((_, record)), ..) => self
                .logged
                .of_record(record)
                .filter(|line| record.dispatched.is_some_and(|time| line.time >= time)),
            (None, Some((_, file)), _) => {
                self.logged.of_state_file(file).filter(|line| is_left_from(file, line.time))
            }
            (None, None, Some((session, agent))) => {
                let dispatched = agent.dispatch().and_then(|step| step.mark.time);
                // Some tools log whole seconds.
                let is_since =
                    |line: &&Release| dispatched.is_none_or(|time| line.time.as_second() >= time.as_second());
                self.logged.of_agent(session, agent, None).filter(is_since)
            }
            (None, None, None) => None,
        }
    }

    /// The release that should have taken this agent's record or state file away.
    pub fn release_of(&self, member: &Member<'a>) -> Option<Released<'a>> {
        let in_transcript = member.agent.and_then(|(session, agent)| {
            let step = agent.released_by().filter(|step| session.is_selected && !step.mark.is_fenced)?;
            let time = self.time_of(step, session, agent)?;
            let applies = match (member.record, member.state_file) {
                (Some((_, record)), _) => record.dispatched.is_some_and(|dispatched| time >= dispatched),
                (None, file) => file.is_some_and(|(_, file)| is_left_from(file, time)),
            };
            applies.then_some(Released::InTranscript(step, time))
        });
        in_transcript.or_else(|| self.log_line(member).map(Released::InLog))
    }
}

/// A newer file belongs to a newer agent of the same name.
fn is_left_from(file: &StateFile, release: Time) -> bool {
    file.time.duration_since(release) <= MINUTE
}
