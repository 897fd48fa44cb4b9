//! Chat JSON and event lines. Each record is judged by itself, so one file may hold both.

mod buffer;
mod chat;
mod event_lines;

use self::buffer::EventBuffer;
use self::chat::{Chat, ChatMessage};
use super::candidate::Provenance;
use super::marker_events::Origin;
use super::session_file::{Format, JsonLayout, SessionFile};
use crate::base::location::Location;
use crate::input::LineFinder;
use crate::json::Json;
use crate::messages::FormatName;
use crate::model::{Event, EventKind, Settings, Transcript};

pub static CHAT: Format = Format { name: FormatName::Chat, has_reliable_times: false, read };
/// Checked only for malformed lines, unless a later record turns out to be a message or an event.
pub static OTHER_JSONL: Format = Format { name: FormatName::OtherJsonl, ..CHAT };

pub fn recognises(record: Json<'_>) -> bool {
    let is_known = |record| event_lines::recognises(record) || ChatMessage::from_json(record).is_some();
    is_known(record) || list_in(record).items().take(8).any(is_known)
}

/// Whether the start of a JSON file has a key that says who speaks.
pub fn names_a_speaker(head: &[u8]) -> bool {
    let has_key = |key: &&str| memchr::memmem::find(head, format!("\"{key}\"").as_bytes()).is_some();
    chat::SENDER_KEYS.iter().any(has_key)
}

/// The list of messages, where one record holds a whole conversation. Each program has its own key for it.
fn list_in(record: Json<'_>) -> Json<'_> {
    let is_chat = |list: &Json<'_>| list.items().next().is_some_and(ChatMessage::has_sender);
    let known = if record.is_array() { record } else { record.first_of(["messages", "events"]) };
    if known.exists() {
        known
    } else {
        record.fields().map(|(_, list)| list).find(is_chat).unwrap_or_default()
    }
}

/// None for a file that nobody pointed to, if it is a chat with no dispatch or marker, or another program's log.
fn read(files: &[SessionFile], settings: &Settings) -> Option<Transcript> {
    let file = &files[0];
    let path = file.path();
    let mut reader = GenericReader {
        buffer: EventBuffer::new(path),
        chat: Chat::new(path, settings),
        settings,
        format: None,
        unknown_record: None,
    };
    let mut has_other_records = false;
    let mut transcript = file.read(|record| {
        let lines = record.lines();
        if !reader.take(record.json, &lines) {
            let list = list_in(record.json);
            has_other_records |= !list.exists();
            list.items().for_each(|item| has_other_records |= !reader.take(item, &lines));
        }
        reader.buffer.events.len() + reader.buffer.last_seen.len() + reader.chat.held()
    });
    let GenericReader { mut buffer, mut chat, format, unknown_record, .. } = reader;
    transcript.unknown_record = unknown_record.filter(|_| format == Some(FormatName::EventLines));
    transcript.format = format.unwrap_or(file.format.name);
    transcript.is_found_by_content =
        file.candidate.provenance == Provenance::Speculative && file.layout == JsonLayout::Document;
    transcript.first_prompt = chat.first_prompt.take();
    (transcript.started, transcript.last_timestamp) = (buffer.started, buffer.last_timestamp);
    let words = chat.finish(&mut buffer);
    transcript.events = buffer.finish(words);
    let is_protocol_event = |event: &Event| {
        !matches!(
            event.kind,
            EventKind::Active { .. }
                | EventKind::OverBudget { .. }
                | EventKind::LeadCommand { .. }
                | EventKind::Request(_)
        )
    };
    let is_ours = match transcript.format {
        _ if file.candidate.provenance > Provenance::Speculative => true,
        FormatName::EventLines => !has_other_records || event_lines::follow_an_agent(&transcript.events),
        _ => transcript.events.iter().any(is_protocol_event),
    };
    is_ours.then_some(transcript)
}

struct GenericReader<'a> {
    buffer: EventBuffer<'a>,
    chat: Chat<'a>,
    settings: &'a Settings,
    format: Option<FormatName>,
    unknown_record: Option<Location>,
}

impl GenericReader<'_> {
    /// Returns whether it is an event or a message.
    fn take(&mut self, json: Json<'_>, lines: &LineFinder<'_>) -> bool {
        let is_event = match self.format {
            Some(FormatName::EventLines) => event_lines::is_event(json),
            _ => event_lines::recognises(json),
        };
        let message = if is_event { None } else { ChatMessage::from_json(json) };
        if !is_event && message.is_none() {
            if let (None, Some(verb)) = (&self.unknown_record, event_lines::unknown_verb(json)) {
                self.unknown_record =
                    Some(Location::line(self.buffer.path, lines.line_of(json)).quoting_all(&verb));
            }
            return false;
        }
        let time = json.first_of(["timestamp", "ts", "time", "created_at"]).non_blank();
        let time = time.and_then(|time| self.settings.zone.parse(&time));
        self.buffer.started = self.buffer.started.or(time);
        self.buffer.last_timestamp = self.buffer.last_timestamp.max(time);
        let at = Origin { path: self.buffer.path, line: lines.line_of(json), time, id: None };
        self.format.get_or_insert(if is_event { FormatName::EventLines } else { FormatName::Chat });
        match message {
            Some(message) => self.chat.take(&message, lines, &at, &mut self.buffer),
            None => event_lines::take(json, &at, &mut self.buffer),
        }
        true
    }
}
