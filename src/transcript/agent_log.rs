//! `AgentLog`: what one agent said and did in one file, before it is known who dispatched it.

use std::hash::{BuildHasher, Hash};
use std::path::Path;
use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::budget::Budget;
use super::marker_events::{Origin, extract_markers};
use crate::base::fingerprint::{Fingerprint, Repeats};
use crate::base::location::Location;
use crate::base::text;
use crate::base::time::Time;
use crate::json::Json;
use crate::messages::Quoted;
use crate::model::{
    AgentRef, Anchor, Clue, Dispatch, Event, EventKind, Identity, Settings, Site, UnlinkedAgent,
};
use crate::protocol::name;

/// A placeholder for the log's own agent, until it is linked to its dispatch.
pub const OWN: AgentRef = AgentRef::Id(String::new());

/// A hash for comparing values within one run. It is never stored.
pub fn digest(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

#[derive(Debug, Clone, Copy, Default)]
pub struct LineTime {
    pub line: u32,
    pub time: Option<Time>,
}

#[derive(Debug, Clone, Copy)]
pub enum Phase {
    /// In a model call or a tool call.
    Working,
    /// It ended a message with text. That is a return, unless a tool call follows.
    Idle(LineTime),
    /// The model's service answered with an error.
    Failed,
    Stopped,
}

/// What is known of a dispatch beyond its event.
#[derive(Debug, Default)]
pub struct DispatchState {
    /// The position of its event in the log.
    pub event: usize,
    /// Equal to the `match_key` of its agent's log. It is usually a hash of the prompt.
    pub match_key: Option<u64>,
    /// When the agent finished, if the call's own result says so.
    pub ended: Option<Time>,
    /// The call may have failed to start, so it counts as a dispatch only if the agent has records.
    pub is_unconfirmed: bool,
    pub is_resume: bool,
    /// A teammate's records go by another id than its dispatch.
    pub is_teammate: bool,
    /// The agent's last progress record in its parent's file, and whether it was then in a call.
    pub progress: Option<(LineTime, bool)>,
}

pub struct AgentLog {
    pub path: Arc<Path>,
    pub speaker: AgentRef,
    pub identity: Identity,
    /// The id of the call that dispatched it, where its records say.
    pub call: String,
    pub match_key: Option<u64>,
    pub has_own_file: bool,
    /// Check it even if its parent's file is missing. False for agents that the host runs for itself.
    pub read_without_parent: bool,
    pub is_background: bool,
    /// False where a fork gives its copied records new time stamps, so a time cannot be part of a record's identity.
    pub keeps_times: bool,
    /// An event that is taken back leaves a gap.
    pub events: Vec<Option<Event>>,
    pub calls: FxHashMap<String, DispatchState>,
    pub phase: Phase,

    pub started: Option<Time>,
    /// When it was last given something to do.
    pub prompted: Option<Time>,
    pub last: LineTime,
    pub tokens: Option<u64>,
    pub worktree: Option<PathBuf>,
    /// The text of the error, while the phase is `Failed`.
    error: String,
    /// It has used a level, in a tag or a dispatch. Only then are its plain words worth reading.
    has_levels: bool,
    budget: Budget,
    repeats: Repeats,
}

impl AgentLog {
    pub fn new(path: &Arc<Path>, speaker: AgentRef) -> Self {
        Self {
            path: path.clone(),
            speaker,
            identity: Identity::default(),
            call: String::new(),
            match_key: None,
            has_own_file: false,
            read_without_parent: false,
            is_background: false,
            keeps_times: true,
            events: Vec::new(),
            calls: FxHashMap::default(),
            phase: Phase::Working,

            started: None,
            prompted: None,
            last: LineTime::default(),
            tokens: None,
            worktree: None,
            error: String::new(),
            has_levels: false,
            budget: Budget::default(),
            repeats: Repeats::default(),
        }
    }

    pub fn is_root(&self) -> bool {
        self.speaker == AgentRef::Root
    }

    /// Notes a record of any kind.
    pub fn note_record(&mut self, at: &Origin<'_>) {
        self.started = self.started.or(at.time);
        self.last = LineTime { line: at.line, time: self.last.time.max(at.time) };
    }

    /// `key` tells apart the events of one record. It is hashed into fingerprints, so its form must never change.
    /// `quote` is only shown.
    pub fn site(&mut self, at: &Origin<'_>, key: &str, quote: &str) -> Site {
        let time = at.time.filter(|_| self.keeps_times).map_or(0, Time::as_millisecond).to_le_bytes();
        let content = Fingerprint::new(&[at.id.unwrap_or_default().as_bytes(), &time, key.as_bytes()]);
        let anchor = match at.id {
            Some(_) => Anchor::Id(content),
            None => Anchor::Words(self.repeats.distinguish(content)),
        };
        let location = Location::line(&self.path, at.line).quoting_all(quote);
        Site { location, time: at.time, anchor, is_fenced: false }
    }

    /// Returns the event's position in the log.
    pub fn push(&mut self, site: Site, kind: EventKind) -> usize {
        self.events.push(Some(Event { speaker: self.speaker.clone(), site, kind }));
        self.events.len() - 1
    }

    /// Records `change` for the agent with this call, id or name.
    pub fn push_state_change(
        &mut self,
        at: &Origin<'_>,
        cause: &str,
        target: &str,
        change: fn(AgentRef) -> EventKind,
    ) -> Option<usize> {
        if target.is_empty() {
            return None;
        }
        let call = format!("{cause}({target})");
        let site = self.site(at, &call, &call);
        Some(self.push(site, change(AgentRef::Id(target.to_owned()))))
    }

    /// `key` tells the clue from the record's other events.
    pub fn push_clue(&mut self, at: &Origin<'_>, key: &str, quote: &str, clue: Clue) {
        let site = self.site(at, &format!("clue {key}"), quote);
        self.push(site, EventKind::Clue(Box::new(clue)));
    }

    pub fn add_words(&mut self, text: &str, at: &Origin<'_>, settings: &Settings) {
        let mut extracted = Vec::new();
        extract_markers(text, &self.speaker, at, &settings.protocol, &mut extracted);
        self.has_levels |= extracted.iter().any(|event| matches!(event.kind, EventKind::Narration(_)));
        // Under a tag, or beside a signal, a verdict says whose it is.
        let is_plain = |event: &Event| matches!(&event.kind, EventKind::Review(it) if it.is_in_plain_words());
        if self.has_levels && extracted.iter().all(is_plain) && settings.protocol.sends_work_back(text) {
            let site = self.site(at, "objection", "");
            self.push(site, EventKind::Objection);
        }
        self.extend(extracted);
    }

    pub fn extend(&mut self, events: impl IntoIterator<Item = Event>) {
        for mut event in events {
            if let Anchor::Words(words) = &mut event.site.anchor {
                *words = self.repeats.distinguish(*words);
            }
            self.events.push(Some(event));
        }
    }

    pub fn count_result(&mut self, result: Json<'_>, at: &Origin<'_>, settings: &Settings) {
        for kind in self.budget.count_result(result, settings) {
            // One result can cross both limits, and the two must not look like a repeat.
            let is_total = matches!(kind, EventKind::OverBudget { is_total: true, .. });
            let (key, quote) = match is_total {
                true => ("tool results so far", Quoted::ToolResultsSoFar),
                false => ("tool result", Quoted::ToolResult),
            };
            let site = self.site(at, key, &quote.to_string());
            self.push(site, kind);
        }
    }

    pub fn dispatch(&mut self, tool: &str, at: &Origin<'_>, dispatch: Dispatch, call: DispatchState) {
        let id = dispatch.call.clone();
        let written = call_text(tool, &dispatch);
        self.has_levels |= dispatch.briefing.level.is_some() || name::may_hold_level(&written);
        let site = self.site(&Origin { id: Some(&id), ..*at }, &written, &written);
        let event = self.push(site, EventKind::Dispatch(Box::new(dispatch)));
        self.calls.insert(id, DispatchState { event, ..call });
    }

    pub fn dispatched(&mut self, id: &str) -> Option<(&mut Dispatch, &mut DispatchState)> {
        let call = self.calls.get_mut(id)?;
        match &mut self.events[call.event].as_mut()?.kind {
            EventKind::Dispatch(dispatch) => Some((dispatch, call)),
            _ => None,
        }
    }

    /// A site with no anchor, for events that no finding points to.
    pub fn bare_site(&self, moment: LineTime) -> Site {
        let anchor = Anchor::Words(Fingerprint::default());
        Site {
            location: Location::line(&self.path, moment.line),
            time: moment.time,
            anchor,
            is_fenced: false,
        }
    }

    fn push_own(&mut self, moment: LineTime, kind: EventKind) {
        if !self.is_root() {
            self.push(self.bare_site(moment), kind);
        }
    }

    /// The agent is given something new to do.
    pub fn resume(&mut self, at: &Origin<'_>) {
        self.prompted = at.time;
        match std::mem::replace(&mut self.phase, Phase::Working) {
            Phase::Working | Phase::Failed => return,
            Phase::Idle(since) => self.push_own(since, EventKind::Returned(OWN)),
            Phase::Stopped => {}
        }
        self.push_own(LineTime::from(at), EventKind::Resumed(OWN));
    }

    pub fn stop(&mut self, moment: LineTime) {
        if !matches!(std::mem::replace(&mut self.phase, Phase::Stopped), Phase::Stopped) {
            self.push_own(moment, EventKind::Active { in_flight: false });
            self.push_own(moment, EventKind::Stopped(OWN));
        }
    }

    pub fn fail(&mut self, error: &str) {
        (self.phase, self.error) = (Phase::Failed, text::first_line(error));
    }

    /// The agent has shut itself down.
    pub fn close(&mut self, moment: LineTime) {
        self.stop(moment);
        self.push_own(moment, EventKind::Closed(OWN));
    }

    /// Adds the events that say how the agent's records end.
    pub fn finish(&mut self) {
        match self.phase {
            Phase::Working => self.push_own(self.last, EventKind::Active { in_flight: true }),
            Phase::Failed => {
                self.push_own(self.last, EventKind::Active { in_flight: false });
                let error = std::mem::take(&mut self.error);
                self.push_own(self.last, EventKind::Failed { error });
            }
            Phase::Idle(since) => {
                self.push_own(self.last, EventKind::Active { in_flight: false });
                self.push_own(LineTime { line: self.last.line, ..since }, EventKind::Returned(OWN));
            }
            Phase::Stopped => {}
        }
    }

    /// The events in the file's order, with each child's last progress record among them.
    pub fn into_events(self) -> Vec<Event> {
        let mut seen: Vec<_> =
            self.calls.iter().filter_map(|(id, call)| Some((id, call.progress?))).collect();
        seen.sort_by_key(|(id, (moment, _))| (moment.line, *id));
        let signs = seen.into_iter().map(|(id, (moment, in_flight))| Event {
            speaker: AgentRef::Id(id.clone()),
            site: self.bare_site(moment),
            kind: EventKind::Active { in_flight },
        });
        let mut signs = signs.collect::<Vec<_>>().into_iter().peekable();
        let mut events = Vec::with_capacity(self.events.len());
        for event in self.events.into_iter().flatten() {
            let line = event.site.location.line;
            events.extend(std::iter::from_fn(|| signs.next_if(|sign| sign.site.location.line < line)));
            events.push(event);
        }
        events.extend(signs);
        events
    }

    pub fn as_unlinked(&self) -> UnlinkedAgent {
        let in_flight = matches!(self.phase, Phase::Working);
        UnlinkedAgent { id: self.identity.id.clone(), last_activity: self.last.time, in_flight }
    }
}

impl From<&Origin<'_>> for LineTime {
    fn from(at: &Origin<'_>) -> Self {
        Self { line: at.line, time: at.time }
    }
}

/// `Agent(P8-api endpoints)`. Fingerprints rest on this form.
pub fn call_text(tool: &str, dispatch: &Dispatch) -> String {
    let names = [&dispatch.name, &dispatch.description, &dispatch.prompt, &dispatch.kind, &dispatch.id];
    format!(
        "{tool}({})",
        text::first_line(names.into_iter().find(|name| !name.is_empty()).map_or("", |name| name))
    )
}
