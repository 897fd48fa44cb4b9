//! Reading `active-agents.json`.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::record::{HEARTBEAT_KEYS, ID_KEYS, RegistryRecord, TIME_KEYS, first_key};
use crate::base::fingerprint::Fingerprint;
use crate::base::location::Location;
use crate::base::paths;
use crate::base::time::Zone;
use crate::input::{self, Overlay};
use crate::json::{self, Index, Json, JsonError};
use crate::messages::{Action, AnyMessage, Error, InputFault, JsonFault, Result, StoreFault};
use crate::protocol::name;
use crate::store::disk;
use crate::store::names::REGISTRY;
use crate::sys::process::{self, ProcessId, ProcessState};

/// Each record may become a finding, which takes a thousand times the memory of the shortest record.
const MAX_RECORDS: usize = 200_000;

/// The file as it was read, so that it can be written back with its layout.
#[derive(Debug, Default)]
pub struct StoredRegistry {
    /// None where there is no file.
    pub bytes: Option<Vec<u8>>,
    pub text: String,
    pub guessed_encoding: Option<&'static str>,
    /// None where the text is no registry.
    pub list: Option<RecordList>,
}

/// Where the list, with its brackets, and each of its elements lie.
#[derive(Debug, Clone)]
pub struct RecordList {
    pub span: Range<usize>,
    pub items: Vec<Range<usize>>,
}

impl StoredRegistry {
    pub fn record(&self, position: usize) -> &str {
        let span = self.list.as_ref().and_then(|list| list.items.get(position));
        span.map_or("", |span| &self.text[span.clone()])
    }
}

impl RecordList {
    /// The list of the registry that `text` starts with, if it has a registry's shape, and where the value ends.
    pub fn find(text: &str) -> Result<(Option<Self>, usize), JsonError> {
        let mut index = Index::default();
        let depth = if text.trim_start().starts_with('[') { 1 } else { 2 };
        let (entry, end) = index.add_prefix(text.as_bytes(), 0, depth)?;
        let root = index.value(text, &entry);
        let list = Some(root.get("agents").or(root)).filter(|list| list.is_array());
        Ok((list.map(|list| Self { span: list.span(), items: list.items().map(Json::span).collect() }), end))
    }
}

pub fn read(dir: &Path, overlay: &Overlay, zone: &Zone, problems: &mut Vec<Error>) -> Registry {
    let path: Arc<Path> = dir.join(REGISTRY).into();
    let bytes = match disk::read(&path, overlay) {
        Ok(bytes) => bytes,
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Registry::default(),
        Err(cause) => {
            let cause = AnyMessage::from(cause);
            problems.push(Error::Io { action: Action::Read, path: (&path).into(), cause: cause.clone() });
            let (kind, location) = (RegistryFaultKind::Unreadable, Location::file(&path));
            let fault = Some(RegistryFault { kind, location, cause });
            return Registry { fault, ..Registry::default() };
        }
    };
    let decoded = input::decode(&bytes);
    let (guessed_encoding, is_exact) = (decoded.guessed_encoding(), !decoded.is_lossy);
    let text = decoded.text.into_owned();
    let (records, list, fault) = match parse(&path, &text, is_exact) {
        Ok(list) => (records(&path, &text, &list, zone), Some(list), None),
        Err(fault) => (Vec::new(), None, Some(fault)),
    };
    if let Some(fault) = fault.as_ref().filter(|fault| fault.kind == RegistryFaultKind::Unreadable) {
        problems.push(Error::at(&path, fault.cause.clone()));
    }
    Registry { fault, records, stored: StoredRegistry { bytes: Some(bytes), text, guessed_encoding, list } }
}

fn parse(path: &Arc<Path>, text: &str, is_exact: bool) -> Result<RecordList, RegistryFault> {
    let whole = |kind, cause: AnyMessage| RegistryFault { kind, location: Location::file(path), cause };
    let damaged = |at: usize, cause: AnyMessage| {
        let start = text.floor_char_boundary(at.min(text.trim_end().len().saturating_sub(1)));
        let location = Locator::new(path, text).at(start..text.ceil_char_boundary(start + 1));
        RegistryFault { kind: RegistryFaultKind::Damaged, location, cause }
    };
    let syntax_error = || json::syntax_error(text).unwrap_or(JsonFault::NotUtf8).into();
    let skip_space = |from| json::skip_space(text.as_bytes(), from);
    match RecordList::find(text) {
        _ if text.trim().is_empty() => Err(whole(RegistryFaultKind::Empty, InputFault::Empty.into())),
        Err(JsonError::TooManyValues) => {
            let cause = StoreFault::RegistryValues { limit: json::MAX_VALUES }.into();
            Err(whole(RegistryFaultKind::Unreadable, cause))
        }
        Err(JsonError::Invalid(at)) => Err(damaged(at, syntax_error())),
        Ok((_, end)) if skip_space(end) < text.len() => Err(damaged(skip_space(end), syntax_error())),
        Ok(_) if !is_exact => Err(damaged(text.find('\u{fffd}').unwrap_or(0), JsonFault::NotUtf8.into())),
        Ok((None, _)) => Err(damaged(skip_space(0), StoreFault::NoAgentList.into())),
        Ok((Some(list), _)) if list.items.len() > MAX_RECORDS => Err(whole(
            RegistryFaultKind::Unreadable,
            StoreFault::RegistryRecords { limit: MAX_RECORDS }.into(),
        )),
        Ok((Some(list), _)) => Ok(list),
    }
}

fn records(path: &Arc<Path>, text: &str, list: &RecordList, zone: &Zone) -> Vec<RegistryRecord> {
    let project = paths::folder_of(paths::folder_of(path));
    let (mut index, mut locations) = (Index::default(), Locator::new(path, text));
    let mut hosts: FxHashMap<String, (Option<ProcessId>, ProcessState)> = FxHashMap::default();
    let time = |value: Json<'_>| zone.parse(&value.non_blank()?);
    let record = |span: &Range<usize>| {
        let json = index.read(&text[span.clone()]);
        let (id, dispatched) = (json.first_of(ID_KEYS), json.first_of(TIME_KEYS));
        let [name, description, session_id, transcript, host] =
            json.get_many(["name", "description", "session_id", "transcript_path", "host"]);
        let meant = if id.exists() { id.span() } else { 0..span.len() };
        let location = locations.at(span.start + meant.start..span.start + meant.end);
        let (host, host_state) = hosts
            .entry(host.raw().to_owned())
            .or_insert_with_key(|written| {
                let host: Option<ProcessId> = serde_json::from_str(written).ok();
                let state = host.as_ref().map_or(ProcessState::Unknown, process::state_of);
                (host, state)
            })
            .clone();
        let transcript_path = transcript.non_blank().map(|written| project.join(&*written));
        let is_activity_unknown = match transcript_path.as_ref().filter(|path| path.is_file()) {
            Some(path) => File::open(path).is_err(),
            None => host_state == ProcessState::Alive,
        };
        RegistryRecord {
            id: id.non_blank_string(),
            anchor: anchor(id.non_blank().as_deref().unwrap_or(&location.quote), dispatched),
            dispatched: time(dispatched),
            dispatched_text: dispatched.non_blank_string(),
            heartbeat: json.get_many(HEARTBEAT_KEYS).into_iter().filter_map(time).max(),
            name: name.non_blank_string(),
            kind: json.first_of(["agent_type", "subagent_type", "type"]).non_blank_string(),
            description: description.non_blank_string(),
            parent: json.first_of(["parent", "parent_id", "dispatched_by"]).non_blank_string(),
            session_id: session_id.non_blank_string(),
            transcript_path,
            location,
            host,
            host_state,
            is_activity_unknown,
        }
    };
    list.items.iter().map(record).collect()
}

/// The dispatch time is part of it, so that a baseline does not hide the next agent of the same name.
/// A record with no id goes by the text around its start.
fn anchor(id: &str, dispatched: Json<'_>) -> Fingerprint {
    Fingerprint::from_texts(&[&name::normalise(id), &dispatched.non_blank().unwrap_or_default()])
}

/// Turns rising offsets into locations in one pass, even where the whole file is one line.
struct Locator<'a> {
    path: &'a Arc<Path>,
    text: &'a str,
    line: Range<usize>,
    number: u32,
    counted: usize,
    column: u32,
}

impl<'a> Locator<'a> {
    fn new(path: &'a Arc<Path>, text: &'a str) -> Self {
        let line = 0..text.find('\n').unwrap_or(text.len());
        Self { path, text, line, number: 1, counted: 0, column: 1 }
    }

    fn at(&mut self, span: Range<usize>) -> Location {
        while span.start > self.line.end {
            let start = self.line.end + 1;
            self.line = start..self.text[start..].find('\n').map_or(self.text.len(), |length| start + length);
            (self.number, self.counted, self.column) = (self.number + 1, start, 1);
        }
        self.column += self.text[self.counted..span.start].chars().count() as u32;
        self.counted = span.start;
        let within = span.start - self.line.start..span.end - self.line.start;
        let mut location =
            Location::line(self.path, self.number).quoting(&self.text[self.line.clone()], within);
        location.column = self.column;
        location
    }
}

#[derive(Debug, Default)]
pub struct Registry {
    /// Why the file as a whole cannot be used. A registry that does not exist has no fault and no records.
    pub fault: Option<RegistryFault>,
    /// Every element of the list, in order, the unreadable ones included.
    pub records: Vec<RegistryRecord>,
    pub stored: StoredRegistry,
}

#[derive(Debug)]
pub struct RegistryFault {
    pub kind: RegistryFaultKind,
    pub location: Location,
    pub cause: AnyMessage,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RegistryFaultKind {
    Empty,
    /// Not JSON, or of another shape.
    Damaged,
    /// It could not be opened or is past the limit, which is among the snapshot's problems.
    Unreadable,
}

impl Registry {
    /// A record as it is written in the file.
    pub fn record_text(&self, record: usize) -> &str {
        self.stored.record(record)
    }

    /// Whether a record holds more than an id and a time, which is more than any line of the log says.
    pub fn has_details(&self, record: usize) -> bool {
        Index::default().read(self.record_text(record)).fields().count() > 2
    }

    /// The key that holds a record's dispatch time.
    pub fn time_key(&self, record: usize) -> &'static str {
        first_key(Index::default().read(self.record_text(record)), &TIME_KEYS).unwrap_or("registered_at")
    }

    /// The positions of each normalised id's records. The last is the newest, which stands for the agent.
    pub fn positions_by_id(&self) -> FxHashMap<String, Vec<usize>> {
        let mut by_id: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for (position, record) in self.records.iter().enumerate() {
            if let Some(id) = &record.id {
                by_id.entry(name::normalise(id)).or_default().push(position);
            }
        }
        by_id.values_mut().for_each(|same| same.sort_by_key(|&position| self.records[position].dispatched));
        by_id
    }
}
