//! Follows who is speaking through lines of text, and gathers their events.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::location::Location;
use crate::base::text;
use crate::base::time::Time;
use crate::model::{AgentRef, Dispatch, Event, EventKind, Settings, Transcript};
use crate::protocol::{Line, Marker, Scanner, Speaker, labelled_child, name};
use crate::transcript::marker_events::{self, Origin};

#[derive(Debug, Clone, PartialEq)]
enum Voice {
    Own(AgentRef),
    Other,
}

#[derive(Debug, Clone)]
struct LineContext {
    speaker: AgentRef,
    line: u32,
    time: Option<Time>,
}

pub struct Dialogue<'a> {
    path: Arc<Path>,
    settings: &'a Settings,
    scanner: Scanner<'a, LineContext>,
    events: Vec<Event>,
    /// The rows below the first line of each review. One takes as much memory as an event.
    rows: usize,
    dispatched: FxHashSet<String>,
    /// Each agent's latest time-stamped line since the last event.
    activity: FxHashMap<String, (u32, Time)>,
    /// The speaker until the next label, and the depth of its heading if the label was one.
    held: Option<(Voice, usize)>,
    /// The speaker of the lines indented under its label, and that label's indent.
    covering: Option<(Voice, usize)>,
    is_thinking: bool,
    has_assistant: bool,
    /// It is a log that keeps its speakers in a column.
    has_column: bool,
    /// The lines after a user's label, while no assistant's label has been seen. They are the user's only if one
    /// follows.
    maybe_user: Vec<std::ops::Range<u32>>,
    /// The next words follow such a label that stood alone, so they open the user's prompt.
    is_under_user_label: bool,
    /// The speaker and time of the message being read, in a format that has messages.
    turn: (AgentRef, Option<Time>),
    record_id: Option<String>,
    is_physical: bool,
    stamps: Option<(Time, Time)>,
    is_last_event_stamped: bool,
    first_prompt: Option<String>,
}

impl<'a> Dialogue<'a> {
    pub fn new(path: &Arc<Path>, settings: &'a Settings) -> Self {
        Self {
            path: path.clone(),
            settings,
            scanner: Scanner::new(&settings.protocol),
            events: Vec::new(),
            rows: 0,
            dispatched: FxHashSet::default(),
            activity: FxHashMap::default(),
            held: None,
            covering: None,
            is_thinking: false,
            has_assistant: false,
            has_column: false,
            maybe_user: Vec::new(),
            is_under_user_label: false,
            turn: (AgentRef::Root, None),
            record_id: None,
            is_physical: true,
            stamps: None,
            is_last_event_stamped: true,
            first_prompt: None,
        }
    }

    pub fn settings(&self) -> &'a Settings {
        self.settings
    }

    pub fn event_count(&self) -> usize {
        self.events.len() + self.rows
    }

    /// One message of a chat that has no tool calls.
    pub fn message(&mut self, text: &str, speaker: &AgentRef, origin: &Origin<'_>) {
        self.start_turn(origin.time);
        (self.turn.0, self.is_physical, self.has_assistant) = (speaker.clone(), false, true);
        self.record_id = origin.id.map(str::to_owned);
        text.lines().for_each(|line| self.line(origin.line, line));
        self.start_turn(None);
    }

    /// The root begins a new message.
    pub fn start_turn(&mut self, time: Option<Time>) {
        self.scanner.end_message();
        self.collect();
        (self.held, self.covering, self.is_thinking, self.turn) = (None, None, false, (AgentRef::Root, time));
    }

    pub fn line(&mut self, number: u32, text: &str) {
        let dispatched = &self.dispatched;
        let is_known = |word: &str| !dispatched.is_empty() && dispatched.contains(&name::normalise(word));
        let line = Line::in_log(text, &self.settings.protocol, &is_known, self.has_column);
        self.has_column |= line.is_in_column();
        let voice = self.voice_of(number, &line);
        let stamp = line.stamp.clone().and_then(|stamp| self.settings.zone.parse(&line.plain[stamp]));
        let time = stamp.or(self.turn.1).filter(|_| !self.scanner.is_in_fence());
        if let Some(time) = time {
            self.stamps =
                Some(self.stamps.map_or((time, time), |(first, last)| (first.min(time), last.max(time))));
        }
        match voice {
            Voice::Own(speaker) => {
                if self.is_under_user_label && !line.rest().is_empty() {
                    self.is_under_user_label = false;
                    self.prompt(number, text, time);
                }
                let context = LineContext { speaker, line: number, time };
                self.scanner.feed(&context, &line);
                self.collect();
                if let (AgentRef::Named(agent), Some(time)) = (context.speaker, time) {
                    let latest = self.activity.entry(agent).or_insert((number, time));
                    *latest = (number, latest.1.max(time));
                }
            }
            Voice::Other => {
                self.scanner.skip_line(&line);
                self.collect();
                if !self.scanner.is_in_fence()
                    && !self.is_thinking
                    && line.indent() == 0
                    && !text.starts_with('⎿')
                {
                    self.prompt(number, &text[text.floor_char_boundary(line.body)..], time);
                }
            }
        }
    }

    fn voice_of(&mut self, number: u32, line: &Line<'_>) -> Voice {
        let (text, indent) = (line.text.trim(), line.indent());
        self.is_thinking &= line.speaker != Some(Speaker::User);
        if self.is_thinking || ["<thinking>", "<think>"].iter().any(|opener| line.rest().starts_with(opener))
        {
            self.is_thinking = !text.contains("</think");
            return Voice::Other;
        }
        let is_covered = self.covering.as_ref().is_some_and(|(_, under)| text.is_empty() || indent > *under);
        let is_in_fence = self.scanner.is_in_fence();
        if !is_covered && !is_in_fence {
            self.covering = None;
        }
        let speaker = match text.chars().next() {
            _ if is_in_fence || (is_covered && matches!(self.covering, Some((Voice::Other, _)))) => None,
            Some('⎿') => {
                self.covering = Some((Voice::Other, indent));
                None
            }
            Some('❯') => Some(Speaker::User),
            Some('●' | '⏺') => line.speaker.clone().or(Some(Speaker::Assistant)),
            // A bullet or an indented `user: admin` is data, not a turn.
            _ => line.speaker.clone().filter(|speaker| {
                *speaker != Speaker::User || (!line.is_item && indent == 0) || line.stamp.is_some()
            }),
        };
        match speaker {
            Some(speaker) => self.take_speaker(speaker, number, line),
            // In a log, a time opens a new entry, which is not the last speaker's.
            None if !is_in_fence && self.has_column && line.stamp.is_some() => {
                (self.held, self.covering) = (None, None)
            }
            None if !is_in_fence => self.end_heading(line),
            None => {}
        }
        let voice = self.covering.as_ref().or(self.held.as_ref()).map(|(voice, _)| voice.clone());
        voice.unwrap_or_else(|| Voice::Own(self.turn.0.clone()))
    }

    fn take_speaker(&mut self, speaker: Speaker, number: u32, line: &Line<'_>) {
        let is_alone = line.rest().is_empty() || (line.heading > 0 && line.tag().is_none());
        if let Some(last) = self.maybe_user.last_mut() {
            last.end = last.end.min(number);
        }
        self.is_under_user_label = speaker == Speaker::User && is_alone && !self.has_assistant;
        let (voice, holds) = match speaker {
            Speaker::Agent(agent) => (Voice::Own(AgentRef::Named(agent)), is_alone && !line.is_item),
            Speaker::User => {
                if !self.has_assistant {
                    self.maybe_user.push(number..u32::MAX);
                }
                (Voice::Other, self.has_assistant)
            }
            Speaker::Assistant => {
                self.drop_user_lines();
                (Voice::Own(self.turn.0.clone()), false)
            }
        };
        let is_nested = line.is_item && matches!(self.held, Some((Voice::Other, _)));
        if !is_nested {
            self.held = holds.then(|| (voice.clone(), line.heading));
            self.covering = Some((voice, line.indent()));
        }
    }

    /// A lead's tag ends a lower agent's heading, and so does the next heading of the same depth.
    fn end_heading(&mut self, line: &Line<'_>) {
        let Some((Voice::Own(AgentRef::Named(agent)), depth)) = &self.held else { return };
        let tag_level = line.tag().and_then(|tag| tag.level()).filter(|level| *level >= 9);
        if tag_level > name::declared_level(agent) || (1..=*depth).contains(&line.heading) {
            (self.held, self.covering) = (None, None);
        }
    }

    fn drop_user_lines(&mut self) {
        if std::mem::replace(&mut self.has_assistant, true) {
            return;
        }
        self.scanner.end_message();
        self.collect();
        let maybe_user = std::mem::take(&mut self.maybe_user);
        let is_from_user = |line: u32| {
            maybe_user
                .get(maybe_user.partition_point(|lines| lines.end <= line))
                .is_some_and(|lines| lines.contains(&line))
        };
        self.events.retain(|event| {
            matches!(event.kind, EventKind::LeadCommand { .. } | EventKind::Request(_))
                || !event.site.location.line.is_some_and(is_from_user)
        });
    }

    /// Takes a line that the user typed.
    pub fn prompt(&mut self, number: u32, text: &str, time: Option<Time>) {
        if self.first_prompt.is_none() && !text.trim().is_empty() {
            self.first_prompt = Some(text::first_line(text));
        }
        let origin = Origin { path: &self.path, line: number, time, id: None };
        if let Some(event) = marker_events::lead_command(text, &origin, None, &self.settings.protocol) {
            self.push(event);
        }
    }

    /// Adds a dispatch that the host drew on its screen. Returns the reference by which to report its return.
    pub fn native_dispatch(&mut self, number: u32, text: &str, kind: &str, description: &str) -> AgentRef {
        let call = format!("line {number}");
        let (kind, description) =
            (kind.to_owned(), text::first_line(labelled_child(description).unwrap_or(description)));
        let dispatch = Dispatch { call: call.clone(), kind, description, ..Dispatch::default() };
        self.native_event(number, text, EventKind::Dispatch(Box::new(dispatch)));
        AgentRef::Id(call)
    }

    pub fn native_event(&mut self, number: u32, text: &str, kind: EventKind) {
        let origin = Origin { path: &self.path, line: number, time: self.turn.1, id: None };
        let start = text.find(char::is_alphanumeric).unwrap_or(0);
        let site = origin.site(Location::in_line(&self.path, number, text, start..text.len()), text);
        self.push(Event { speaker: AgentRef::Root, site, kind });
    }

    /// Gives the dispatch just drawn to the agent in whose output it stands.
    pub fn nest_dispatch(&mut self, parent: AgentRef) {
        if let Some(event) = self.events.last_mut() {
            event.speaker = parent;
        }
    }

    /// Takes a line of the output that is drawn under an agent's dispatch.
    pub fn agent_output(&mut self, number: u32, text: &str, agent: &AgentRef) {
        let origin = Origin { path: &self.path, line: number, time: None, id: None };
        let events = marker_events::dispatches_in_output(text, agent, &origin, &self.settings.protocol);
        events.into_iter().for_each(|event| self.push(event));
    }

    /// Takes back the dispatch just drawn, which failed to start.
    pub fn retract_dispatch(&mut self) {
        self.events.pop_if(|event| matches!(event.kind, EventKind::Dispatch(_)));
    }

    fn collect(&mut self) {
        for found in self.scanner.take() {
            if let (Marker::Dispatch(dispatch), false) = (&found.marker, found.is_fenced) {
                self.dispatched.insert(name::normalise(&dispatch.child));
            }
            if let Marker::Review(review) = &found.marker {
                self.rows += review.rows.len() - 1;
            }
            let LineContext { speaker, line, time } = found.context.clone();
            let origin = Origin { path: &self.path, line, time, id: self.record_id.as_deref() };
            let event = marker_events::event_of(found, &speaker, &origin, self.is_physical);
            self.push(event);
        }
    }

    fn push(&mut self, event: Event) {
        self.flush_activity();
        self.is_last_event_stamped = event.site.time.is_some();
        self.events.push(event);
    }

    fn flush_activity(&mut self) {
        let mut lines: Vec<_> = std::mem::take(&mut self.activity).into_iter().collect();
        lines.sort_by(|a, b| (a.1, &a.0).cmp(&(b.1, &b.0)));
        for (agent, (line, time)) in lines {
            let origin = Origin { path: &self.path, line, time: Some(time), id: None };
            let site = origin.site(Location::line(&self.path, line), "");
            self.events.push(Event {
                speaker: AgentRef::Named(agent),
                site,
                kind: EventKind::Active { in_flight: false },
            });
        }
    }

    pub fn finish(mut self) -> Vec<Event> {
        self.start_turn(None);
        self.flush_activity();
        self.events
    }

    pub fn finish_into(mut self, transcript: &mut Transcript) {
        self.start_turn(None);
        transcript.started = self.stamps.map(|(first, _)| first);
        transcript.last_timestamp = self.stamps.map(|(_, last)| last).filter(|_| self.is_last_event_stamped);
        transcript.first_prompt = self.first_prompt.take();
        transcript.events = self.finish();
    }
}
