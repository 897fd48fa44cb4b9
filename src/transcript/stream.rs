//! What one agent said and did in one file, before it is known who dispatched it.

use std::hash::{BuildHasher, Hash};
use std::path::Path;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::content::Budget;
use super::event::{Anchor, Dispatch, Event, Kind, Mark, Who};
use super::session::Bystander;
use super::speech::{self, Origin};
use crate::config::Settings;
use crate::fingerprint::{Fingerprint, Repeats};
use crate::json::Json;
use crate::place::Place;
use crate::time::Time;
use crate::words;

/// Stands for the stream's agent until it is linked to its dispatch.
pub const OWN: Who = Who::Id(String::new());

/// A short stand-in for a value, for comparisons within one run.
pub fn digest(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

/// What an agent's records say of who it is. Texts that they do not give are empty.
#[derive(Debug, Clone, Default)]
pub struct Identity {
    pub id: String,
    pub name: String,
    pub kind: String,
    pub description: String,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Moment {
    pub line: u32,
    pub time: Option<Time>,
}

#[derive(Debug, Clone, Copy)]
pub enum Phase {
    /// In a model call or a tool call.
    Working,
    /// It has said its piece, which is a return unless a tool call follows.
    Resting(Moment),
    Stopped,
}

/// What is known of a dispatch beyond its event.
#[derive(Debug, Default)]
pub struct Call {
    /// Its place among the stream's events.
    pub event: usize,
    /// Equal to the `clue` of its agent's stream.
    pub clue: Option<u64>,
    /// When the agent was over, if the call's own result says so.
    pub ended: Option<Time>,
    /// It is no dispatch unless the agent has records.
    pub is_doubtful: bool,
    pub is_resume: bool,
    /// A teammate's records go by another id than its dispatch.
    pub is_teammate: bool,
    /// The last sign of the agent among its parent's records, and whether it was in flight.
    pub progress: Option<(Moment, bool)>,
}

pub struct Stream {
    pub path: Arc<Path>,
    pub speaker: Who,
    pub identity: Identity,
    /// The id of the call that dispatched it, where its records say.
    pub call: String,
    pub clue: Option<u64>,
    pub has_own_file: bool,
    /// It is read even if its parent's file is missing. An agent that the host runs for itself is not.
    pub stands_alone: bool,
    pub is_background: bool,
    /// Codex stamps a fork's records anew, so there a time is no part of a record's identity.
    pub keeps_times: bool,
    /// An event that is taken back leaves a gap.
    pub events: Vec<Option<Event>>,
    pub calls: FxHashMap<String, Call>,
    pub phase: Phase,
    /// A record has shown its phase.
    pub has_turns: bool,
    pub started: Option<Time>,
    pub last: Moment,
    pub tokens: Option<u64>,
    budget: Budget,
    repeats: Repeats,
}

impl Stream {
    pub fn new(path: &Arc<Path>, speaker: Who) -> Self {
        Self {
            path: path.clone(),
            speaker,
            identity: Identity::default(),
            call: String::new(),
            clue: None,
            has_own_file: false,
            stands_alone: false,
            is_background: false,
            keeps_times: true,
            events: Vec::new(),
            calls: FxHashMap::default(),
            phase: Phase::Working,
            has_turns: false,
            started: None,
            last: Moment::default(),
            tokens: None,
            budget: Budget::default(),
            repeats: Repeats::default(),
        }
    }

    pub fn is_root(&self) -> bool {
        self.speaker == Who::Root
    }

    /// Notes a record of any kind.
    pub fn touch(&mut self, at: &Origin<'_>) {
        self.started = self.started.or(at.time);
        self.last = Moment { line: at.line, time: self.last.time.max(at.time) };
    }

    /// The quote also tells apart the events of one record.
    pub fn mark(&mut self, at: &Origin<'_>, quote: &str) -> Mark {
        let time = at.time.filter(|_| self.keeps_times).map_or(0, Time::as_millisecond).to_le_bytes();
        let content = Fingerprint::of(&[at.id.unwrap_or_default().as_bytes(), &time, quote.as_bytes()]);
        let anchor = match at.id {
            Some(_) => Anchor::Id(content),
            None => Anchor::Words(self.repeats.distinguish(content)),
        };
        let place = Place::line(&self.path, at.line).quoting_all(quote);
        Mark { place, time: at.time, anchor, is_fenced: false }
    }

    /// Returns the event's place in the stream.
    pub fn push(&mut self, mark: Mark, kind: Kind) -> usize {
        self.events.push(Some(Event { speaker: self.speaker.clone(), mark, kind }));
        self.events.len() - 1
    }

    /// Records `change` for the agent with this call, id or name.
    pub fn tell(
        &mut self,
        at: &Origin<'_>,
        cause: &str,
        target: &str,
        change: fn(Who) -> Kind,
    ) -> Option<usize> {
        if target.is_empty() {
            return None;
        }
        let mark = self.mark(at, &format!("{cause}({target})"));
        Some(self.push(mark, change(Who::Id(target.to_owned()))))
    }

    pub fn hear(&mut self, text: &str, at: &Origin<'_>, settings: &Settings) {
        let mut heard = Vec::new();
        speech::hear(text, &self.speaker, at, &settings.protocol, &mut heard);
        self.extend(heard);
    }

    pub fn extend(&mut self, events: impl IntoIterator<Item = Event>) {
        for mut event in events {
            if let Anchor::Words(words) = &mut event.mark.anchor {
                *words = self.repeats.distinguish(*words);
            }
            self.events.push(Some(event));
        }
    }

    pub fn spend(&mut self, result: Json<'_>, at: &Origin<'_>, settings: &Settings) {
        for kind in self.budget.spend(result, settings) {
            // One result can cross both limits, and the two must not look like a repeat.
            let is_total = matches!(kind, Kind::OverBudget { is_total: true, .. });
            let mark = self.mark(at, if is_total { "tool results so far" } else { "tool result" });
            self.push(mark, kind);
        }
    }

    pub fn dispatch(&mut self, tool: &str, at: &Origin<'_>, dispatch: Dispatch, call: Call) {
        let id = dispatch.call.clone();
        let mark = self.mark(&Origin { id: Some(&id), ..*at }, &quote_of(tool, &dispatch));
        let event = self.push(mark, Kind::Dispatch(Box::new(dispatch)));
        self.calls.insert(id, Call { event, ..call });
    }

    pub fn dispatched(&mut self, id: &str) -> Option<(&mut Dispatch, &mut Call)> {
        let call = self.calls.get_mut(id)?;
        match &mut self.events[call.event].as_mut()?.kind {
            Kind::Dispatch(dispatch) => Some((dispatch, call)),
            _ => None,
        }
    }

    /// No finding is about these events, so they need no anchor of their own.
    pub fn plain_mark(&self, moment: Moment) -> Mark {
        let anchor = Anchor::Words(Fingerprint::default());
        Mark { place: Place::line(&self.path, moment.line), time: moment.time, anchor, is_fenced: false }
    }

    fn report(&mut self, moment: Moment, kind: Kind) {
        if !self.is_root() {
            self.push(self.plain_mark(moment), kind);
        }
    }

    /// The agent is given something new to do.
    pub fn wake(&mut self, at: &Origin<'_>) {
        match std::mem::replace(&mut self.phase, Phase::Working) {
            Phase::Working => return,
            Phase::Resting(since) => self.report(since, Kind::Returned(OWN)),
            Phase::Stopped => {}
        }
        self.report(Moment::from(at), Kind::Resumed(OWN));
    }

    pub fn stop(&mut self, moment: Moment) {
        if !matches!(std::mem::replace(&mut self.phase, Phase::Stopped), Phase::Stopped) {
            self.report(moment, Kind::Active { in_flight: false });
            self.report(moment, Kind::Stopped(OWN));
        }
    }

    /// Says how the agent was left.
    pub fn finish(&mut self) {
        match self.phase {
            Phase::Working => self.report(self.last, Kind::Active { in_flight: true }),
            Phase::Resting(since) => {
                self.report(self.last, Kind::Active { in_flight: false });
                self.report(Moment { line: self.last.line, ..since }, Kind::Returned(OWN));
            }
            Phase::Stopped => {}
        }
    }

    /// The events in the file's order, with the last sign of each child among them.
    pub fn into_events(self) -> Vec<Event> {
        let mut seen: Vec<_> =
            self.calls.iter().filter_map(|(id, call)| Some((id, call.progress?))).collect();
        seen.sort_by_key(|(id, (moment, _))| (moment.line, *id));
        let signs = seen.into_iter().map(|(id, (moment, in_flight))| Event {
            speaker: Who::Id(id.clone()),
            mark: self.plain_mark(moment),
            kind: Kind::Active { in_flight },
        });
        let mut signs = signs.collect::<Vec<_>>().into_iter().peekable();
        let mut events = Vec::with_capacity(self.events.len());
        for event in self.events.into_iter().flatten() {
            let line = event.mark.place.line;
            events.extend(std::iter::from_fn(|| signs.next_if(|sign| sign.mark.place.line < line)));
            events.push(event);
        }
        events.extend(signs);
        events
    }

    pub fn as_bystander(&self) -> Bystander {
        let in_flight = matches!(self.phase, Phase::Working);
        Bystander { id: self.identity.id.clone(), last_activity: self.last.time, in_flight }
    }
}

impl From<&Origin<'_>> for Moment {
    fn from(at: &Origin<'_>) -> Self {
        Self { line: at.line, time: at.time }
    }
}

/// `Agent(P8-api endpoints)`.
pub fn quote_of(tool: &str, dispatch: &Dispatch) -> String {
    let names = [&dispatch.name, &dispatch.description, &dispatch.prompt, &dispatch.kind, &dispatch.id];
    format!(
        "{tool}({})",
        words::headline(names.into_iter().find(|name| !name.is_empty()).map_or("", |name| name))
    )
}
