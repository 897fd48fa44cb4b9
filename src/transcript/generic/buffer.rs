//! The events of one chat or event-lines file, as they are collected.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::base::fingerprint::Fingerprint;
use crate::base::location::Location;
use crate::base::time::Time;
use crate::json::Json;
use crate::model::{AgentRef, Anchor, Event, EventKind, Site};
use crate::transcript::agent_log::LineTime;
use crate::transcript::marker_events::Origin;

/// The file's events so far.
pub struct EventBuffer<'a> {
    pub path: &'a Arc<Path>,
    /// An event that is taken back leaves a gap.
    pub events: Vec<Option<Event>>,
    pub last_seen: FxHashMap<String, LineTime>,
    /// How many tool calls each agent is waiting in.
    pub open_calls: FxHashMap<String, usize>,
    pub started: Option<Time>,
    pub last_timestamp: Option<Time>,
}

impl<'a> EventBuffer<'a> {
    pub fn new(path: &'a Arc<Path>) -> Self {
        let (events, last_seen, open_calls) = Default::default();
        Self { path, events, last_seen, open_calls, started: None, last_timestamp: None }
    }

    /// Returns the event's position. `key` is hashed into fingerprints, and `quote` is only shown.
    pub fn push(
        &mut self,
        speaker: &AgentRef,
        at: &Origin<'_>,
        key: &str,
        quote: &str,
        kind: EventKind,
    ) -> usize {
        let words = format!("{key} {}", at.time.map_or(0, Time::as_millisecond));
        let site = at.site(Location::line(self.path, at.line).quoting_all(quote), &words);
        self.adopt(Event { speaker: speaker.clone(), site, kind })
    }

    pub fn adopt(&mut self, event: Event) -> usize {
        self.events.push(Some(event));
        self.events.len() - 1
    }

    /// Only an agent's latest activity becomes an event.
    pub fn see(&mut self, name: &str, at: &Origin<'_>) {
        match self.last_seen.get_mut(name) {
            Some(last) => *last = LineTime { line: at.line, time: last.time.max(at.time) },
            None => _ = self.last_seen.insert(name.to_owned(), LineTime::from(at)),
        }
    }

    /// `words` are the events of messages that were read as text.
    pub fn finish(self, words: Vec<Event>) -> Vec<Event> {
        let mut seen: Vec<_> = self.last_seen.into_iter().filter(|(_, last)| last.time.is_some()).collect();
        seen.sort_by(|a, b| a.0.cmp(&b.0));
        let activity = seen.into_iter().map(|(name, last)| Event {
            site: Site {
                location: Location::line(self.path, last.line),
                time: last.time,
                anchor: Anchor::Words(Fingerprint::default()),
                is_fenced: false,
            },
            kind: EventKind::Active { in_flight: self.open_calls.get(&name).is_some_and(|open| *open > 0) },
            speaker: AgentRef::Named(name),
        });
        let mut events: Vec<Event> =
            words.into_iter().chain(self.events.into_iter().flatten()).chain(activity).collect();
        events.sort_by_key(|event| event.site.location.line);
        events
    }
}

/// `true`, as people write it.
pub fn is_yes(flag: Json<'_>) -> bool {
    flag.is_true()
        || flag
            .non_blank()
            .is_some_and(|word| ["true", "yes", "1"].iter().any(|yes| word.eq_ignore_ascii_case(yes)))
}
