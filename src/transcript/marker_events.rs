//! From an agent's words to events.

use std::path::Path;
use std::sync::Arc;

use crate::base::fingerprint::{Fingerprint, Repeats};
use crate::base::location::Location;
use crate::base::text;
use crate::base::time::Time;
use crate::model::{AgentRef, Anchor, Dispatch, Event, EventKind, Settings, Site, Transcript};
use crate::protocol::{Found, Line, Marker, Protocol, Scanner, Speaker, name};

/// The record that an event comes from.
#[derive(Debug, Clone, Copy)]
pub struct Origin<'a> {
    pub path: &'a Arc<Path>,
    pub line: u32,
    pub time: Option<Time>,
    pub id: Option<&'a str>,
}

impl Origin<'_> {
    /// Equal words with no record id get the same anchor here. The roster tells them apart by counting.
    pub fn site(&self, location: Location, words: &str) -> Site {
        let content = Fingerprint::new(&[self.id.unwrap_or("").as_bytes(), words.trim().as_bytes()]);
        let anchor = if self.id.is_some() { Anchor::Id(content) } else { Anchor::Words(content) };
        Site { location, time: self.time, anchor, is_fenced: false }
    }
}

/// The markers of one message, in a format that records dispatches and returns by itself.
pub fn extract_markers(
    text: &str,
    speaker: &AgentRef,
    origin: &Origin<'_>,
    protocol: &Protocol,
    out: &mut Vec<Event>,
) {
    let mut repeats = Repeats::default();
    for mut found in markers_of(text, protocol) {
        match &mut found.marker {
            Marker::Dispatch(_) | Marker::TeamCreated | Marker::Report { from: None, .. } => continue,
            Marker::Report { is_completion, .. } => *is_completion = false,
            _ => {}
        }
        let mut event = event_of(found, speaker, origin, false);
        let (Anchor::Id(content) | Anchor::Words(content)) = &mut event.site.anchor;
        *content = repeats.distinguish(*content);
        out.push(event);
    }
}

/// A screen shows only part of an agent's output, so nothing counts in it but a dispatch that a P7 or a P8 tells of.
pub fn dispatches_in_output(
    text: &str,
    agent: &AgentRef,
    origin: &Origin<'_>,
    protocol: &Protocol,
) -> Vec<Event> {
    if !protocol.may_contain_marker(text) {
        return Vec::new();
    }
    let line = Line::new(text, protocol, &|_| false);
    let (speaker, level) = match &line.speaker {
        Some(Speaker::Agent(own)) => (AgentRef::Named(own.clone()), name::declared_level(own)),
        _ => (agent.clone(), line.tag().and_then(|tag| tag.level())),
    };
    if level.is_none_or(|level| level >= 9) {
        return Vec::new();
    }
    let is_dispatch =
        |found: &Found<()>| matches!(found.marker, Marker::Dispatch(_) | Marker::Assignment { .. });
    let dispatches = markers_of(text, protocol).into_iter().filter(is_dispatch);
    dispatches.map(|found| event_of(found, &speaker, origin, true)).collect()
}

fn markers_of(text: &str, protocol: &Protocol) -> Vec<Found<()>> {
    if !protocol.may_contain_marker(text) {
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
pub fn event_of<C>(found: Found<C>, speaker: &AgentRef, origin: &Origin<'_>, is_physical: bool) -> Event {
    let Found { text, offset, span, is_fenced, mut marker, .. } = found;
    let mut location = Location::line(origin.path, origin.line).quoting(&text, span.clone());
    if is_physical {
        location.column = (offset + text[..text.floor_char_boundary(span.start)].chars().count() + 1) as u32;
    } else if let Marker::Review(review) = &mut marker {
        review.rows.iter_mut().for_each(|row| row.below = 0);
    }
    // Hash the whole line, for its time stamp, and then the marker, because a line can hold two.
    let words = format!("{}\n{}", text.trim(), text.get(span).unwrap_or("").trim());
    let site = Site { is_fenced, ..origin.site(location, &[anchor_prefix(&marker), &words].concat()) };
    let mut speaker = speaker.clone();
    let kind = match marker {
        Marker::Signal(signal) => EventKind::Signal(Box::new(signal)),
        Marker::Review(review) => EventKind::Review(Box::new(review)),
        Marker::Rotation { outgoing, is_certain } => EventKind::Rotation { outgoing, is_certain },
        Marker::Succession(succession) => EventKind::Succession(Box::new(succession)),
        Marker::Narration(narration) => EventKind::Narration(narration),
        Marker::Assignment { assignment, .. } => EventKind::Assignment(Box::new(assignment)),
        Marker::DismissAll => EventKind::DismissAll,
        Marker::PastLimit(limit) => EventKind::PastLimit(Box::new(limit)),
        Marker::TeamCreated => EventKind::TeamCreated,
        Marker::Hibernate => EventKind::Hibernate,
        Marker::Report { from, is_completion: false } => EventKind::Signed(from.unwrap_or_default()),
        Marker::Report { from, .. } => {
            EventKind::Returned(from.map_or_else(|| speaker.clone(), AgentRef::Named))
        }
        Marker::Dispatch(written) => {
            speaker = written.parent.map_or(speaker, AgentRef::Named);
            let is_background = written.is_background;
            EventKind::Dispatch(Box::new(Dispatch {
                name: written.child,
                is_background,
                ..Dispatch::default()
            }))
        }
    };
    Event { speaker, site, kind }
}

/// Equal anchors are told apart by counting. These markers share a line with others, and must not change their count,
/// on which stored fingerprints rest. A P10's tag has always been counted.
fn anchor_prefix(marker: &Marker) -> &'static str {
    match marker {
        Marker::Narration(narration) if narration.level < 10 => "narration ",
        Marker::Assignment { .. } => "assignment ",
        Marker::Succession(_) => "succession ",
        _ => "",
    }
}

/// The user's `/pua:p9`, or another request of the plugin.
pub fn lead_command(
    user_text: &str,
    origin: &Origin<'_>,
    cwd: Option<&str>,
    protocol: &Protocol,
) -> Option<Event> {
    let Some(arguments) = protocol.lead_command(user_text).map(text::first_line) else {
        let (request, words) = (protocol.request(user_text)?, text::first_line(user_text));
        let site = origin.site(Location::line(origin.path, origin.line).quoting_all(&words), &words);
        return Some(Event { speaker: AgentRef::Root, site, kind: EventKind::Request(request) });
    };
    let words = format!("/pua:p9 {arguments}");
    let site = origin.site(Location::line(origin.path, origin.line).quoting_all(&words), &words);
    Some(Event {
        speaker: AgentRef::Root,
        site,
        kind: EventKind::LeadCommand { arguments, cwd: cwd.map(str::to_owned) },
    })
}

/// A message that holds a signal, or asks the agent to shut down, gives it no work.
pub fn is_work(message: &str, protocol: &Protocol) -> bool {
    let is_signal = |found: &Found<()>| matches!(found.marker, Marker::Signal(_)) && !found.is_fenced;
    !protocol.asks_to_shut_down(message) && !markers_of(message, protocol).iter().any(is_signal)
}

impl Transcript {
    /// Adds the root's last message, unless the file has it already.
    pub fn add_last_message(&mut self, text: &str, settings: &Settings) {
        let is_marker = |event: &&Event| {
            event.speaker == AgentRef::Root
                && matches!(
                    event.kind,
                    EventKind::Signal(_)
                        | EventKind::Review(_)
                        | EventKind::Rotation { .. }
                        | EventKind::Succession(_)
                        | EventKind::Narration(_)
                        | EventKind::Assignment(_)
                        | EventKind::Signed(_)
                        | EventKind::DismissAll
                        | EventKind::Hibernate
                )
        };
        let line = self
            .events
            .iter()
            .rfind(|event| event.site.location.path == self.path)
            .and_then(|event| event.site.location.line);
        let origin = Origin {
            path: &self.path,
            line: line.unwrap_or(0) + 1,
            time: Some(settings.clock.now),
            id: None,
        };
        let mut extracted = Vec::new();
        extract_markers(text, &AgentRef::Root, &origin, &settings.protocol, &mut extracted);
        // Look back only to the last new work: the same words after that are a new acceptance or signal.
        let since_work = self.events.iter().rev().take_while(|event| {
            event.speaker != AgentRef::Root
                || !matches!(event.kind, EventKind::Dispatch(_) | EventKind::Message { is_work: true, .. })
        });
        let said = since_work.filter(is_marker).map(|event| &event.site.location.quote).take(extracted.len());
        if !said.eq(extracted.iter().rev().map(|event| &event.site.location.quote)) {
            self.events.append(&mut extracted);
        }
    }
}
