//! Reading `teardown.jsonl`.

use std::borrow::Cow;
use std::io;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::disk::{self, Stamp};
use super::snapshot::InvalidEntry;
use super::{LOG, Log, Release, state};
use crate::error::Error;
use crate::fingerprint::{Fingerprint, Repeats};
use crate::input::{self, Encoding, GO_ON, Record, Source, View};
use crate::json::Json;
use crate::place::Place;
use crate::time::{Time, Zone};
use crate::words;

/// The file as it was read, for quoting and mending.
#[derive(Debug, Default)]
pub struct Stored {
    pub bytes: Arc<[u8]>,
    pub stamp: Option<Stamp>,
    pub zone: Zone,
    /// When each file was last logged as reaped.
    pub reaped: FxHashMap<String, Time>,
    transcoded: Option<String>,
    line_starts: OnceLock<Vec<usize>>,
}

impl Stored {
    /// Without the byte-order mark, and with UTF-16 turned into UTF-8.
    pub fn body(&self) -> &[u8] {
        match &self.transcoded {
            Some(text) => text.as_bytes(),
            None => &self.bytes[Encoding::of(&self.bytes).mark().len()..],
        }
    }

    pub fn line(&self, number: u32) -> Cow<'_, str> {
        let body = self.body();
        let ends = || memchr::memchr_iter(b'\n', body).map(|end| end + 1);
        let starts = self.line_starts.get_or_init(|| [0].into_iter().chain(ends()).collect());
        let start = |number: u32| starts.get(number as usize).copied().unwrap_or(body.len());
        input::decode_line(&body[start(number.saturating_sub(1))..start(number)])
    }
}

/// What one JSON value in the log says.
pub enum Entry<'a> {
    Header,
    Dated { time: Time, is_iso: bool, release: Option<(Cow<'a, str>, Cow<'a, str>)> },
    Invalid(String),
}

impl<'a> Entry<'a> {
    pub fn of(json: Json<'a>, zone: &Zone) -> Self {
        let invalid = |cause: &str| Self::Invalid(cause.to_owned());
        let [agent, agent_id, reaped, event, reason, ts, schema] =
            json.pick(["agent", "agent_id", "reaped", "event", "reason", "ts", "_schema"]);
        let release = match (agent.word().or(agent_id.word()), event.word(), reason.word()) {
            _ if !json.is_object() => return invalid("is not an object"),
            (None, ..) if schema.exists() => return Self::Header,
            (_, _, None) if reason.is_string() => return invalid("has an empty `reason`"),
            (Some(agent), _, Some(reason)) => Some((agent, reason)),
            (_, Some(event), _) => agent_id.word().map(|agent| (agent, event)),
            (None, None, _) if !reaped.exists() => return invalid("names no `agent`"),
            (_, None, None) => return invalid("has no `reason`"),
            (None, None, Some(reason)) => {
                state::agent_of(&reaped.text()).map(|id| (id.to_owned().into(), reason))
            }
        };
        let Some(written) = ts.word() else { return invalid("has no `ts`") };
        let iso = zone.parse_iso(&written).filter(|_| ts.is_string());
        match iso.or_else(|| zone.parse(&written)) {
            Some(time) => Self::Dated { time, is_iso: iso.is_some(), release },
            None => Self::Invalid(not_iso(ts)),
        }
    }
}

fn not_iso(ts: Json<'_>) -> String {
    format!("has a `ts` that is not ISO 8601: {}", words::shorten(ts.raw(), 40))
}

pub fn read(dir: &Path, view: &View, zone: &Zone, with_lines: bool, problems: &mut Vec<Error>) -> Log {
    let path: Arc<Path> = dir.join(LOG).into();
    let mut log = Log { unwritable: disk::why_unwritable(&path), ..Log::default() };
    log.stored.stamp = Stamp::of(&path);
    log.stored.zone = zone.clone();
    let is_there = view.replaced.contains_key(&*path) || path.is_file();
    if with_lines
        && is_there
        && let Err(cause) = read_lines(&mut log, &path, view, zone)
    {
        problems.push(Error::io("read", &path, &cause));
        log.unwritable.get_or_insert_with(|| "it cannot be read".to_owned());
    }
    log
}

fn read_lines(log: &mut Log, path: &Arc<Path>, view: &View, zone: &Zone) -> io::Result<()> {
    let bytes: Arc<[u8]> = disk::read(path, view)?.into();
    let encoding = Encoding::of(&bytes);
    log.stored.transcoded = encoding.is_wide().then(|| encoding.decode_lossily(&bytes).into_owned());
    log.stored.bytes = bytes.clone();
    let body = log.stored.body();
    let is_unended = body.last().is_some_and(|&last| last != b'\n');
    log.line_count = memchr::memchr_iter(b'\n', body).count() + usize::from(is_unended);

    let opened = Source::memory(path.clone(), bytes).open()?;
    log.modified = opened.modified;
    let (mut damaged, mut repeats) = (Vec::new(), Repeats::default());
    let outcome = input::read_records(path, opened, &mut damaged, |record| {
        // A damaged line is one fault, whatever is salvaged from it.
        if let Some((cause, convertible)) = take(log, record, zone).filter(|_| !record.is_salvaged) {
            let raw = record.json.raw();
            log.invalid.push(InvalidEntry {
                place: Place::line(path, record.line).quoting_all(raw),
                cause,
                agent: record.json.any(["agent", "agent_id"]).owned(),
                convertible,
                anchor: repeats.distinguish(Fingerprint::of(&[raw.as_bytes()])),
            });
        }
        GO_ON
    });
    log.damaged = damaged;
    outcome
}

/// Adds what the record says. Returns its fault, if it has one, and the time that would mend it.
fn take(log: &mut Log, Record { json, line, .. }: Record<'_>, zone: &Zone) -> Option<(String, Option<Time>)> {
    let (time, is_iso, release) = match Entry::of(json, zone) {
        Entry::Header => return None,
        Entry::Invalid(cause) => return Some((cause, None)),
        Entry::Dated { time, is_iso, release } => (time, is_iso, release),
    };
    let [name, session_id, record, settles, reaped] =
        json.pick(["name", "session_id", "record", "settles", "reaped"]);
    log.earliest = Some(log.earliest.map_or(time, |earliest| earliest.min(time)));
    log.settled.extend(settles.items().filter_map(|item| Fingerprint::parse(&item.text())));
    log.stored.reaped.extend(reaped.owned().map(|file| (file, time)));
    if let Some((agent, reason)) = release {
        let [record_name, record_session] = record.pick(["name", "session_id"]);
        log.releases.push(Release {
            line,
            agent: agent.into(),
            name: name.or(record_name).word().map(Into::into),
            session_id: session_id.or(record_session).word().map(Into::into),
            reason: reason.into(),
            time,
        });
    }
    (!is_iso).then(|| (not_iso(json.get("ts")), Some(time)))
}
