//! Reading `teardown.jsonl`.

use std::borrow::Cow;
use std::io;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use rustc_hash::FxHashSet;

use super::entry::{LogEntry, not_iso};
use crate::base::fingerprint::{Fingerprint, Repeats};
use crate::base::location::Location;
use crate::base::time::{Time, Zone};
use crate::input::{self, Damage, JsonRecord, Overlay, Source};
use crate::messages::{Action, Error, LogFault, Unwritable};
use crate::store::disk::{self, FileStamp};
use crate::store::names::LOG;

/// The file as it was read, for quoting and repairing.
#[derive(Debug, Default)]
pub struct StoredLog {
    pub bytes: Arc<[u8]>,
    pub stamp: Option<FileStamp>,
    pub zone: Zone,
    /// When each file was last logged as reaped.
    pub reaped: FxHashMap<String, Time>,
    /// The text of a UTF-16 file, which the first write converts.
    transcoded: Option<String>,
    /// That text lacks something that the bytes have.
    pub is_lossy: bool,
    line_starts: OnceLock<Vec<usize>>,
}

impl StoredLog {
    /// Without the byte-order mark, and with UTF-16 turned into UTF-8.
    pub fn body(&self) -> &[u8] {
        match &self.transcoded {
            Some(text) => text.as_bytes(),
            None => &self.bytes[input::kept_bom(&self.bytes).len()..],
        }
    }

    pub fn needs_conversion(&self) -> bool {
        self.transcoded.is_some()
    }

    pub fn line(&self, number: u32) -> Cow<'_, str> {
        let body = self.body();
        let ends = || memchr::memchr_iter(b'\n', body).map(|end| end + 1);
        let starts = self.line_starts.get_or_init(|| [0].into_iter().chain(ends()).collect());
        let start = |number: u32| starts.get(number as usize).copied().unwrap_or(body.len());
        input::decode(&body[start(number.saturating_sub(1))..start(number)]).text
    }
}

pub fn read(
    dir: &Path,
    overlay: &Overlay,
    zone: &Zone,
    with_lines: bool,
    problems: &mut Vec<Error>,
) -> TeardownLog {
    let path: Arc<Path> = dir.join(LOG).into();
    let mut log = TeardownLog { unwritable: disk::why_unwritable(&path), ..TeardownLog::default() };
    log.stored.stamp = FileStamp::read(&path);
    log.stored.zone = zone.clone();
    let is_there = overlay.replaced.contains_key(&*path) || path.is_file();
    if with_lines
        && is_there
        && let Err(cause) = read_lines(&mut log, &path, overlay, zone)
    {
        problems.push(Error::io(Action::Read, &path, cause));
        log.unwritable.get_or_insert(Unwritable::Unreadable);
    }
    log
}

fn read_lines(log: &mut TeardownLog, path: &Arc<Path>, overlay: &Overlay, zone: &Zone) -> io::Result<()> {
    let bytes: Arc<[u8]> = disk::read(path, overlay)?.into();
    if let Some(decoded) = input::decode_utf16(&bytes) {
        (log.stored.is_lossy, log.stored.transcoded) = (decoded.is_lossy, Some(decoded.text.into_owned()));
    }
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
                location: Location::line(path, record.line).quoting_all(raw),
                cause,
                agent: record.json.first_of(["agent", "agent_id"]).non_blank_string(),
                convertible,
                anchor: repeats.distinguish(Fingerprint::new(&[raw.as_bytes()])),
            });
        }
        ControlFlow::Continue(())
    });
    log.damaged = damaged;
    outcome
}

/// Adds what the record says. Returns its fault, if it has one, and the time that would repair it.
fn take(
    log: &mut TeardownLog,
    JsonRecord { json, line, .. }: JsonRecord<'_>,
    zone: &Zone,
) -> Option<(LogFault, Option<Time>)> {
    let (time, is_iso, release) = match LogEntry::from_json(json, zone) {
        LogEntry::Header => return None,
        LogEntry::Invalid(cause) => return Some((cause, None)),
        LogEntry::Dated { time, is_iso, release } => (time, is_iso, release),
    };
    let [name, session_id, record, settles, reaped] =
        json.get_many(["name", "session_id", "record", "settles", "reaped"]);
    log.earliest = Some(log.earliest.map_or(time, |earliest| earliest.min(time)));
    log.settled.extend(settles.items().filter_map(|item| Fingerprint::parse(&item.text())));
    log.stored.reaped.extend(reaped.non_blank_string().map(|file| (file, time)));
    if let Some((agent, reason)) = release {
        let [record_name, record_session] = record.get_many(["name", "session_id"]);
        log.releases.push(Release {
            line,
            agent: agent.into(),
            name: name.or(record_name).non_blank().map(Into::into),
            session_id: session_id.or(record_session).non_blank().map(Into::into),
            reason: reason.into(),
            time,
        });
    }
    (!is_iso).then(|| (not_iso(json.get("ts")), Some(time)))
}

#[derive(Debug, Default)]
pub struct TeardownLog {
    /// Why it cannot be appended to.
    pub unwritable: Option<Unwritable>,
    pub modified: Option<Time>,
    pub line_count: usize,
    pub earliest: Option<Time>,
    /// The lines that release an agent, in order, those salvaged from damaged lines included.
    pub releases: Vec<Release>,
    pub settled: FxHashSet<Fingerprint>,
    pub damaged: Vec<Damage>,
    pub invalid: Vec<InvalidEntry>,
    pub stored: StoredLog,
}

#[derive(Debug, Clone)]
pub struct Release {
    pub line: u32,
    pub agent: Box<str>,
    /// From the line, or the record that it holds.
    pub name: Option<Box<str>>,
    pub session_id: Option<Box<str>>,
    pub reason: Box<str>,
    pub time: Time,
}

#[derive(Debug)]
pub struct InvalidEntry {
    pub location: Location,
    pub cause: LogFault,
    pub agent: Option<String>,
    /// Set when the only fault is a time that can be read and is not ISO 8601.
    pub convertible: Option<Time>,
    pub anchor: Fingerprint,
}
