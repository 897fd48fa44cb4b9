//! Chat JSON and event lines. Each record is judged by itself, so one file may hold both.

mod chat;
mod event_lines;

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use self::chat::{Chat, Message};
use super::event::{Anchor, Event, Kind, Mark, Who};
use super::member::Member;
use super::session::{Format, Transcript};
use super::speech::Origin;
use super::stream::Moment;
use crate::config::Settings;
use crate::fingerprint::Fingerprint;
use crate::input::{LineFinder, Standing};
use crate::json::Json;
use crate::place::Place;
use crate::time::Time;

pub fn recognises(record: Json<'_>) -> bool {
    let is_known = |record| event_lines::recognises(record) || Message::of(record).is_some();
    is_known(record) || list_in(record).items().take(8).any(is_known)
}

/// A whole conversation on one line.
fn list_in(record: Json<'_>) -> Json<'_> {
    if record.is_array() { record } else { record.any(["messages", "events"]) }
}

pub fn read(member: &Member, settings: &Settings) -> Option<Transcript> {
    let path = member.path();
    let mut reader = Reader { log: Log::new(path), chat: Chat::new(path, settings), settings, format: None };
    let mut transcript = member.read(|record| {
        let lines = record.lines();
        if !reader.take(record.json, &lines) {
            list_in(record.json).items().for_each(|item| _ = reader.take(item, &lines));
        }
        reader.log.events.len() + reader.log.last_seen.len() + reader.chat.held()
    });
    let Reader { mut log, mut chat, format, .. } = reader;
    transcript.format = format.unwrap_or(member.format);
    transcript.first_prompt = chat.first_prompt.take();
    (transcript.started, transcript.last_word) = (log.started, log.last_word);
    let words = chat.finish(&mut log);
    transcript.events = log.finish(words);
    let is_telling = |event: &Event| {
        !matches!(event.kind, Kind::Active { .. } | Kind::OverBudget { .. } | Kind::LeadCommand { .. })
    };
    let is_vouched_for =
        member.candidate.standing > Standing::Speculative || transcript.format == Format::EventLines;
    (is_vouched_for || transcript.events.iter().any(is_telling)).then_some(transcript)
}

struct Reader<'a> {
    log: Log<'a>,
    chat: Chat<'a>,
    settings: &'a Settings,
    format: Option<Format>,
}

impl Reader<'_> {
    /// Returns whether it is an event or a message.
    fn take(&mut self, json: Json<'_>, lines: &LineFinder<'_>) -> bool {
        let is_event = event_lines::recognises(json);
        let message = if is_event { None } else { Message::of(json) };
        if !is_event && message.is_none() {
            return false;
        }
        let time = json.any(["timestamp", "ts", "time", "created_at"]).word();
        let time = time.and_then(|time| self.settings.zone.parse(&time));
        self.log.started = self.log.started.or(time);
        self.log.last_word = self.log.last_word.max(time);
        let at = Origin { path: self.log.path, line: lines.line_of(json), time, id: None };
        self.format.get_or_insert(if is_event { Format::EventLines } else { Format::Chat });
        match message {
            Some(message) => self.chat.take(&message, lines, &at, &mut self.log),
            None => event_lines::take(json, &at, &mut self.log),
        }
        true
    }
}

/// The file's events so far.
struct Log<'a> {
    path: &'a Arc<Path>,
    /// An event that is taken back leaves a gap.
    events: Vec<Option<Event>>,
    last_seen: FxHashMap<String, Moment>,
    /// How many tool calls each agent is waiting in.
    open_calls: FxHashMap<String, usize>,
    started: Option<Time>,
    last_word: Option<Time>,
}

impl<'a> Log<'a> {
    fn new(path: &'a Arc<Path>) -> Self {
        let (events, last_seen, open_calls) = Default::default();
        Self { path, events, last_seen, open_calls, started: None, last_word: None }
    }

    /// Returns the event's place.
    fn push(&mut self, speaker: &Who, at: &Origin<'_>, quote: &str, kind: Kind) -> usize {
        let words = format!("{quote} {}", at.time.map_or(0, Time::as_millisecond));
        let mark = at.mark(Place::line(self.path, at.line).quoting_all(quote), &words);
        self.adopt(Event { speaker: speaker.clone(), mark, kind })
    }

    fn adopt(&mut self, event: Event) -> usize {
        self.events.push(Some(event));
        self.events.len() - 1
    }

    /// Only an agent's latest activity becomes an event.
    fn see(&mut self, name: &str, at: &Origin<'_>) {
        match self.last_seen.get_mut(name) {
            Some(last) => *last = Moment { line: at.line, time: last.time.max(at.time) },
            None => _ = self.last_seen.insert(name.to_owned(), Moment::from(at)),
        }
    }

    /// `words` are the events of messages that were read as text.
    fn finish(self, words: Vec<Event>) -> Vec<Event> {
        let mut seen: Vec<_> = self.last_seen.into_iter().filter(|(_, last)| last.time.is_some()).collect();
        seen.sort_by(|a, b| a.0.cmp(&b.0));
        let activity = seen.into_iter().map(|(name, last)| Event {
            mark: Mark {
                place: Place::line(self.path, last.line),
                time: last.time,
                anchor: Anchor::Words(Fingerprint::default()),
                is_fenced: false,
            },
            kind: Kind::Active { in_flight: self.open_calls.get(&name).is_some_and(|open| *open > 0) },
            speaker: Who::Named(name),
        });
        let mut events: Vec<Event> =
            words.into_iter().chain(self.events.into_iter().flatten()).chain(activity).collect();
        events.sort_by_key(|event| event.mark.place.line);
        events
    }
}

/// `true`, as people write it.
fn is_yes(flag: Json<'_>) -> bool {
    flag.is_true()
        || flag
            .word()
            .is_some_and(|word| ["true", "yes", "1"].iter().any(|yes| word.eq_ignore_ascii_case(yes)))
}
