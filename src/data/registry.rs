//! Reading `active-agents.json`.

use std::io;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::snapshot::RegistryFault;
use super::{REGISTRY, Record, Registry, RegistryFaultKind, disk, host};
use crate::error::Error;
use crate::input::{Encoding, View};
use crate::json::{self, Fault, Index, Json};
use crate::paths;
use crate::place::Place;
use crate::time::Zone;

pub const ID_KEYS: [&str; 3] = ["agent_id", "id", "agent"];
pub const TIME_KEYS: [&str; 4] = ["dispatch_time", "registered_at", "created_at", "spawn_time"];
pub const HEARTBEAT_KEYS: [&str; 2] = ["last_activity", "heartbeat"];

/// The file as it was read, so that it can be written back with its layout.
#[derive(Debug, Default)]
pub struct Stored {
    /// None where there is no file.
    pub bytes: Option<Vec<u8>>,
    pub text: String,
    pub encoding: Encoding,
    /// None where the text is no registry.
    pub list: Option<List>,
}

/// Where the list, with its brackets, and each of its elements lie.
#[derive(Debug, Clone)]
pub struct List {
    pub span: Range<usize>,
    pub items: Vec<Range<usize>>,
}

impl Stored {
    pub fn record(&self, position: usize) -> &str {
        let span = self.list.as_ref().and_then(|list| list.items.get(position));
        span.map_or("", |span| &self.text[span.clone()])
    }
}

impl List {
    /// The list of the registry that `text` starts with, if it has a registry's shape, and where the value ends.
    pub fn find(text: &str) -> Result<(Option<Self>, usize), Fault> {
        let mut index = Index::default();
        let depth = if text.trim_start().starts_with('[') { 1 } else { 2 };
        let (entry, end) = index.add_prefix(text.as_bytes(), 0, depth)?;
        let root = index.view(text, &entry);
        let list = Some(root.get("agents").or(root)).filter(|list| list.is_array());
        Ok((list.map(|list| Self { span: list.span(), items: list.items().map(Json::span).collect() }), end))
    }
}

pub fn read(dir: &Path, view: &View, zone: &Zone, problems: &mut Vec<Error>) -> Registry {
    let path: Arc<Path> = dir.join(REGISTRY).into();
    let bytes = match disk::read(&path, view) {
        Ok(bytes) => bytes,
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Registry::default(),
        Err(cause) => {
            problems.push(Error::io("read", &path, &cause));
            let (kind, place) = (RegistryFaultKind::Unreadable, Place::file(&path));
            let fault = Some(RegistryFault { kind, place, cause: cause.to_string() });
            return Registry { fault, ..Registry::default() };
        }
    };
    let (text, encoding, is_exact) = match Encoding::decode_exactly(&bytes) {
        Some((text, encoding)) => (text.into_owned(), encoding, true),
        None => (Encoding::of(&bytes).decode_lossily(&bytes).into_owned(), Encoding::of(&bytes), false),
    };
    let (records, list, fault) = match parse(&path, &text, is_exact) {
        Ok(list) => (records(&path, &text, &list, zone), Some(list), None),
        Err(fault) => (Vec::new(), None, Some(fault)),
    };
    if let Some(fault) = fault.as_ref().filter(|fault| fault.kind == RegistryFaultKind::Unreadable) {
        problems.push(Error::at(&path, &fault.cause));
    }
    Registry { fault, records, stored: Stored { bytes: Some(bytes), text, encoding, list } }
}

fn parse(path: &Arc<Path>, text: &str, is_exact: bool) -> Result<List, RegistryFault> {
    let whole = |kind, cause: String| RegistryFault { kind, place: Place::file(path), cause };
    let damaged = |at: usize, cause: String| {
        let start = text.floor_char_boundary(at.min(text.trim_end().len().saturating_sub(1)));
        let place = Places::new(path, text).at(start..text.ceil_char_boundary(start + 1));
        RegistryFault { kind: RegistryFaultKind::Damaged, place, cause }
    };
    let skip_space = |from| json::skip_space(text.as_bytes(), from);
    match List::find(text) {
        _ if text.trim().is_empty() => Err(whole(RegistryFaultKind::Empty, "it is empty".to_owned())),
        Err(Fault::TooManyValues) => {
            let cause = format!("it has more than {} values, which is the limit", json::MAX_VALUES);
            Err(whole(RegistryFaultKind::Unreadable, cause))
        }
        Err(Fault::Invalid(at)) => Err(damaged(at, json::explain(text).0)),
        Ok((_, end)) if skip_space(end) < text.len() => Err(damaged(skip_space(end), json::explain(text).0)),
        Ok(_) if !is_exact => {
            Err(damaged(text.find('\u{fffd}').unwrap_or(0), "it is not valid UTF-8".to_owned()))
        }
        Ok((None, _)) => Err(damaged(skip_space(0), "it holds no list of `agents`".to_owned())),
        Ok((Some(list), _)) => Ok(list),
    }
}

fn records(path: &Arc<Path>, text: &str, list: &List, zone: &Zone) -> Vec<Record> {
    let project = paths::folder_of(paths::folder_of(path));
    let (mut index, mut places) = (Index::default(), Places::new(path, text));
    let mut hosts: FxHashMap<String, bool> = FxHashMap::default();
    let time = |value: Json<'_>| zone.parse(&value.word()?);
    let record = |span: &Range<usize>| {
        let json = index.read(&text[span.clone()]);
        let (id, dispatched) = (json.any(ID_KEYS), json.any(TIME_KEYS));
        let [name, description, session_id, transcript, host] =
            json.pick(["name", "description", "session_id", "transcript_path", "host"]);
        let meant = if id.exists() { id.span() } else { 0..span.len() };
        Record {
            place: places.at(span.start + meant.start..span.start + meant.end),
            id: id.owned(),
            dispatched: time(dispatched),
            dispatched_text: dispatched.owned(),
            heartbeat: json.pick(HEARTBEAT_KEYS).into_iter().filter_map(time).max(),
            name: name.owned(),
            kind: json.any(["agent_type", "subagent_type", "type"]).owned(),
            description: description.owned(),
            parent: json.any(["parent", "parent_id", "dispatched_by"]).owned(),
            session_id: session_id.owned(),
            transcript_path: transcript.word().map(|written| project.join(&*written)),
            has_host: host.is_object(),
            is_host_gone: host.is_object()
                && *hosts.entry(host.raw().to_owned()).or_insert_with(|| host::is_gone(host.raw())),
        }
    };
    list.items.iter().map(record).collect()
}

/// Turns rising offsets into places in one pass, even where the whole file is one line.
struct Places<'a> {
    path: &'a Arc<Path>,
    text: &'a str,
    line: Range<usize>,
    number: u32,
    counted: usize,
    column: u32,
}

impl<'a> Places<'a> {
    fn new(path: &'a Arc<Path>, text: &'a str) -> Self {
        let line = 0..text.find('\n').unwrap_or(text.len());
        Self { path, text, line, number: 1, counted: 0, column: 1 }
    }

    fn at(&mut self, span: Range<usize>) -> Place {
        while span.start > self.line.end {
            let start = self.line.end + 1;
            self.line = start..self.text[start..].find('\n').map_or(self.text.len(), |length| start + length);
            (self.number, self.counted, self.column) = (self.number + 1, start, 1);
        }
        self.column += self.text[self.counted..span.start].chars().count() as u32;
        self.counted = span.start;
        let within = span.start - self.line.start..span.end - self.line.start;
        let mut place = Place::line(self.path, self.number).quoting(&self.text[self.line.clone()], within);
        place.column = self.column;
        place
    }
}
