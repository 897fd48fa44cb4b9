//! From an agent's words to events.

use std::path::Path;
use std::sync::Arc;

use super::event::{Anchor, Dispatch, Event, Kind, Mark, Who};
use super::session::Transcript;
use crate::config::Settings;
use crate::fingerprint::{Fingerprint, Repeats};
use crate::marker::{Found, Line, Marker, Protocol, Scanner};
use crate::place::Place;
use crate::time::Time;

/// The record that holds some words.
#[derive(Debug, Clone, Copy)]
pub struct Origin<'a> {
    pub path: &'a Arc<Path>,
    pub line: u32,
    pub time: Option<Time>,
    pub id: Option<&'a str>,
}

impl Origin<'_> {
    /// Words with no id that read the same get the same anchor here. The roster tells them apart by counting.
    pub fn mark(&self, place: Place, words: &str) -> Mark {
        let content = Fingerprint::of(&[self.id.unwrap_or("").as_bytes(), words.trim().as_bytes()]);
        let anchor = if self.id.is_some() { Anchor::Id(content) } else { Anchor::Words(content) };
        Mark { place, time: self.time, anchor, is_fenced: false }
    }
}

/// The markers of one message, in a format that records dispatches and returns by itself.
pub fn hear(text: &str, speaker: &Who, origin: &Origin<'_>, protocol: &Protocol, out: &mut Vec<Event>) {
    let mut repeats = Repeats::default();
    for found in markers_of(text, protocol) {
        if !matches!(found.marker, Marker::Dispatch(_) | Marker::Completion { .. }) {
            let mut event = event_of(found, speaker, origin, false);
            let (Anchor::Id(content) | Anchor::Words(content)) = &mut event.mark.anchor;
            *content = repeats.distinguish(*content);
            out.push(event);
        }
    }
}

fn markers_of(text: &str, protocol: &Protocol) -> Vec<Found<()>> {
    if !protocol.may_matter(text) {
        return Vec::new();
    }
    let mut scanner = Scanner::new(protocol);
    for line in text.lines() {
        if scanner.wants(line) {
            scanner.feed(&(), &Line::new(line, protocol, &|_| false));
        }
    }
    scanner.end_message();
    scanner.take()
}

/// `is_physical` says that the words are a line of the file, and were not decoded from a record.
pub(super) fn event_of<C>(found: Found<C>, speaker: &Who, origin: &Origin<'_>, is_physical: bool) -> Event {
    let Found { text, offset, span, is_fenced, mut marker, .. } = found;
    let mut place = Place::line(origin.path, origin.line).quoting(&text, span.clone());
    if is_physical {
        place.column = (offset + text[..text.floor_char_boundary(span.start)].chars().count() + 1) as u32;
    } else if let Marker::Review(review) = &mut marker {
        review.rows.iter_mut().for_each(|row| row.below = 0);
    }
    // The whole line, so that its time stamp tells it from others, and then the marker, of which it may have two.
    let words = format!("{}\n{}", text.trim(), text.get(span).unwrap_or("").trim());
    let mark = Mark { is_fenced, ..origin.mark(place, &words) };
    let mut speaker = speaker.clone();
    let kind = match marker {
        Marker::Signal(signal) => Kind::Signal(Box::new(signal)),
        Marker::Review(review) => Kind::Review(Box::new(review)),
        Marker::Rotation { outgoing, is_certain } => Kind::Rotation { outgoing, is_certain },
        Marker::Directing => Kind::Directing,
        Marker::Completion { from } => Kind::Returned(from.map_or_else(|| speaker.clone(), Who::Named)),
        Marker::Dispatch(written) => {
            speaker = written.parent.map_or(speaker, Who::Named);
            let is_background = written.is_background;
            Kind::Dispatch(Box::new(Dispatch { name: written.child, is_background, ..Dispatch::default() }))
        }
    };
    Event { speaker, mark, kind }
}

/// The user's `/pua:p9`.
pub fn lead_command(
    user_text: &str,
    origin: &Origin<'_>,
    cwd: Option<&str>,
    protocol: &Protocol,
) -> Option<Event> {
    let arguments = crate::words::headline(protocol.lead_command(user_text)?);
    let words = format!("/pua:p9 {arguments}");
    let mark = origin.mark(Place::line(origin.path, origin.line).quoting_all(&words), &words);
    Some(Event {
        speaker: Who::Root,
        mark,
        kind: Kind::LeadCommand { arguments, cwd: cwd.map(str::to_owned) },
    })
}

/// A message that holds a signal, or asks the agent to shut down, gives it no work.
pub fn is_work(message: &str, protocol: &Protocol) -> bool {
    let is_signal = |found: &Found<()>| matches!(found.marker, Marker::Signal(_)) && !found.is_fenced;
    !protocol.asks_to_shut_down(message) && !markers_of(message, protocol).iter().any(is_signal)
}

impl Transcript {
    /// Adds the root's last message, unless the file has it already.
    pub fn add_last_words(&mut self, text: &str, settings: &Settings) {
        let is_marker = |event: &&Event| {
            event.speaker == Who::Root
                && matches!(
                    event.kind,
                    Kind::Signal(_) | Kind::Review(_) | Kind::Rotation { .. } | Kind::Directing
                )
        };
        let line = self
            .events
            .iter()
            .rfind(|event| event.mark.place.path == self.path)
            .and_then(|event| event.mark.place.line);
        let origin = Origin {
            path: &self.path,
            line: line.unwrap_or(0) + 1,
            time: Some(settings.clock.now),
            id: None,
        };
        let mut heard = Vec::new();
        hear(text, &Who::Root, &origin, &settings.protocol, &mut heard);
        // The same words after more work are another round.
        let since_work = self.events.iter().rev().take_while(|event| {
            event.speaker != Who::Root
                || !matches!(event.kind, Kind::Dispatch(_) | Kind::Message { is_work: true, .. })
        });
        let said = since_work.filter(is_marker).map(|event| &event.mark.place.quote).take(heard.len());
        if !said.eq(heard.iter().rev().map(|event| &event.mark.place.quote)) {
            self.events.append(&mut heard);
        }
    }
}
