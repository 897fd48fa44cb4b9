//! `TrackedAgent`: one agent as transcripts, the registry and the state files show it together.

use super::agent::{Agent, Step};
use super::session::Session;
use crate::base::location::Location;
use crate::base::paths;
use crate::base::time::{Duration, Time};
use crate::messages::Title;
use crate::store::{RegistryRecord, StateFile, TTL_EXPIRED};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Expiry {
    /// It has been idle for this long.
    Idle(Duration),
    /// It took up its work this long ago.
    Ceiling(Duration),
}

impl Expiry {
    /// The `reason` to write in the log.
    pub fn reason(self) -> &'static str {
        match self {
            Self::Idle(_) => TTL_EXPIRED,
            Self::Ceiling(_) => "ceiling_reached",
        }
    }
}

pub type TrackedId = usize;

/// One agent, from wherever it is known.
#[derive(Default)]
pub struct TrackedAgent<'a> {
    pub agent: Option<(&'a Session, &'a Agent)>,
    /// With its position in the snapshot.
    pub record: Option<(usize, &'a RegistryRecord)>,
    pub state_file: Option<(usize, &'a StateFile)>,
    /// Some transcript has an agent of its name, though perhaps not this one.
    pub is_in_a_transcript: bool,
    /// Some record has its name, though perhaps not its own.
    pub shares_name_with_record: bool,
    pub parent: Option<TrackedId>,
    /// By a record's `parent`, which may differ from the transcript's.
    pub recorded_parent: Option<TrackedId>,
    /// Its activity according to the transcripts alone.
    pub seen: Activity,
    /// Its activity from every source, its descendants included.
    pub activity: Activity,
    /// The log says that its session was over, and it has not been seen at work since.
    pub is_logged_as_ended: bool,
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

impl<'a> TrackedAgent<'a> {
    /// Its dispatch, or else its record, or else where it is first named.
    pub fn origin(&self) -> Option<&'a Location> {
        let agent = self.agent.map(|(_, agent)| agent);
        let location_of = |step: &'a Step| &step.site.location;
        let recorded = self.record.map(|(_, record)| &record.location);
        agent
            .and_then(Agent::dispatch_step)
            .map(location_of)
            .or(recorded)
            .or(agent.and_then(|agent| agent.steps.first()).map(location_of))
    }

    /// Its id in the data directory, or the one that it would have.
    pub fn id(&self) -> String {
        let of_file = |(_, file): (usize, &StateFile)| {
            file.agent.clone().unwrap_or_else(|| paths::file_name(&file.path).into_owned())
        };
        (self.record.and_then(|(_, record)| record.id.clone()))
            .or_else(|| self.state_file.map(of_file))
            .unwrap_or_else(|| self.agent.map(|(_, agent)| agent.id()).unwrap_or_default())
    }

    pub fn title(&self) -> Title {
        let by_id = || Title::Named { name: self.id().into() };
        match (self.record, self.agent) {
            (Some((_, record)), _) => match record.name.as_ref().or(record.description.as_ref()) {
                Some(name) if record.session_id.is_some() && record.id.as_ref() != Some(name) => {
                    Title::IdAndName { id: self.id().into(), name: name.into() }
                }
                _ => by_id(),
            },
            (None, Some((_, agent))) => agent.title(),
            (None, None) => by_id(),
        }
    }

    pub fn has_record_or_state_file(&self) -> bool {
        self.record.is_some() || self.state_file.is_some()
    }

    /// Its session is known to be over, by its transcript or by its host process being gone.
    pub fn has_session_ended(&self) -> bool {
        self.is_logged_as_ended
            || self.record.is_some_and(|(_, record)| record.is_host_gone())
            || self.agent.is_some_and(|(session, _)| session.transcript.has_ended)
    }

    /// It has not come back, and nothing says that it still could.
    pub fn is_lost(&self) -> bool {
        self.has_session_ended() || self.expiry.is_some()
    }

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
