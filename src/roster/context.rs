//! `Context`: sessions and their data directory, seen as one list of agents. This is what rules read.

use super::agent::{Agent, AgentId, Step};
use super::logged::Logged;
use super::session::{Incident, Session};
use super::tracked::{TrackedAgent, TrackedId};
use crate::base::time::{MINUTE, Time};
use crate::model::{Settings, StepKind};
use crate::store::{Release, Snapshot, StateFile};

pub struct Context<'a> {
    pub settings: &'a Settings,
    pub sessions: &'a [Session],
    pub data: Option<&'a Snapshot>,
    /// Each session's agents in order, then those that only the data directory knows.
    pub tracked_agents: Vec<TrackedAgent<'a>>,
    /// Each older record of an id, with the record that stands for the agent.
    pub duplicates: Vec<(usize, usize)>,
    pub first_tracked: Vec<TrackedId>,
    pub logged: Logged<'a>,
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

impl<'a> Context<'a> {
    /// The data directory, unless its registry cannot be read, in which case nothing can be said of any agent.
    pub fn usable_data(&self) -> Option<&'a Snapshot> {
        self.data.filter(|data| data.registry.fault.is_none())
    }

    /// Each session, with the id of its root. Its agents have the ids that follow.
    pub fn each_session(&self) -> impl Iterator<Item = (&'a Session, TrackedId)> {
        self.sessions.iter().zip(self.first_tracked.iter().copied())
    }

    /// Every agent of every transcript.
    pub fn agents(&self) -> impl Iterator<Item = (TrackedId, &'a Session, &'a Agent)> {
        self.each_session().flat_map(|(session, first)| {
            session
                .agents
                .iter()
                .enumerate()
                .skip(1)
                .map(move |(id, agent): (AgentId, _)| (first + id, session, agent))
        })
    }

    /// Each incident, with the id of its session's root.
    pub fn incidents(&self) -> impl Iterator<Item = (TrackedId, &'a Session, &'a Incident)> {
        self.each_session().flat_map(|(session, root)| {
            session.incidents.iter().map(move |incident| (root, session, incident))
        })
    }

    /// The position of an agent's session, and the agent's position in that session.
    pub fn locate(&self, tracked: TrackedId) -> Option<(usize, AgentId)> {
        self.tracked_agents[tracked].agent?;
        let session = self.first_tracked.partition_point(|first| *first <= tracked) - 1;
        Some((session, tracked - self.first_tracked[session]))
    }

    /// When a step was taken. A signal with no time stamp takes its time from the log, or else from its file.
    pub fn time_of(&self, step: &Step, session: &Session, agent: &Agent) -> Option<Time> {
        step.site.time.or_else(|| {
            let file_time = session.last_timestamp()?.max(session.file_time?);
            let logged = self
                .logged
                .of_agent(session, agent, Some(file_time))
                .filter(|_| step.kind != StepKind::Accepted);
            let is_recent = |time: &Time| {
                self.settings.ceiling.is_none_or(|ceiling| file_time.duration_since(*time) <= ceiling)
            };
            Some(logged.map(|line| line.time).filter(is_recent).unwrap_or(file_time))
        })
    }

    /// The latest log line that releases this agent, and not an earlier one of its name.
    pub fn log_line(&self, tracked: &TrackedAgent<'_>) -> Option<&'a Release> {
        let now = self.data?.log.read_at;
        match (tracked.record, tracked.state_file, tracked.agent) {
            (Some((_, record)), ..) => self.logged.of_record(record, now),
            (None, Some((_, file)), _) => {
                self.logged.of_state_file(file, now).filter(|line| is_left_from(file, line.time))
            }
            (None, None, Some((session, agent))) => {
                let dispatched = agent.dispatch_step().and_then(|step| step.site.time);
                // Some tools log whole seconds.
                let is_since =
                    |line: &&Release| dispatched.is_none_or(|time| line.time.as_second() >= time.as_second());
                self.logged.of_agent(session, agent, None).filter(is_since)
            }
            (None, None, None) => None,
        }
    }

    /// The release that should have taken this agent's record or state file away.
    pub fn release_of(&self, tracked: &TrackedAgent<'a>) -> Option<Released<'a>> {
        let in_transcript = tracked.agent.and_then(|(session, agent)| {
            let step = agent.released_by().filter(|step| session.is_selected && !step.site.is_fenced)?;
            let time = self.time_of(step, session, agent)?;
            let applies = match (tracked.record, tracked.state_file) {
                (Some((_, record)), _) => record.dispatched.is_some_and(|dispatched| time >= dispatched),
                (None, file) => file.is_some_and(|(_, file)| is_left_from(file, time)),
            };
            applies.then_some(Released::InTranscript(step, time))
        });
        in_transcript.or_else(|| self.log_line(tracked).map(Released::InLog))
    }
}

/// Whether the file is left over from the release. A newer one belongs to a newer agent of the same name.
fn is_left_from(file: &StateFile, release: Time) -> bool {
    file.time.duration_since(release) <= MINUTE
}
