//! `TeardownLog`: what the lines of the log say.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;
use rustc_hash::FxHashMap;
use rustc_hash::FxHashSet;

use super::entry::{LogEntry, not_iso};
use super::stored::StoredLog;
use crate::base::fingerprint::Fingerprint;
use crate::base::location::Location;
use crate::base::time::{Time, Zone};
use crate::input::{self, Damage};
use crate::json::{self, Index, Json};
use crate::messages::{LogFault, Unwritable};
use crate::store::registry::{RegistryRecord, TIME_KEYS};

#[derive(Default)]
pub struct TeardownLog {
    /// Why it cannot be appended to.
    pub unwritable: Option<Unwritable>,
    /// Set for an unwritable log in the hooks' state folder, which is read-only inside a sandbox.
    pub is_in_state_folder: bool,
    pub modified: Option<Time>,
    pub read_at: Time,
    pub line_count: u32,
    pub earliest: Option<Time>,
    /// The lines that release an agent, in order, those salvaged from damaged lines included.
    pub releases: Vec<Release>,
    pub settled: FxHashSet<Fingerprint>,
    pub damaged: Vec<Damage>,
    pub invalid: Vec<InvalidEntry>,
    /// The entries that run over several lines, as in an indented array, by their first line.
    pub spread: FxHashMap<u32, Vec<String>>,
    pub stored: StoredLog,
    /// A hash of each registry record that a line holds.
    pub records: FxHashSet<u64>,
    /// Each line that is dated later than all before it.
    pub dates: Vec<(u32, Time)>,
}

impl TeardownLog {
    /// Whether some line holds this registry record, whole.
    pub fn holds(&self, record: &str) -> bool {
        self.records.contains(&FxBuildHasher.hash_one(Json::compact(record)))
    }

    /// Keeps the bytes, and takes in the entries that the faulty lines hold between them.
    pub fn hold_for_repair(&mut self, bytes: Arc<[u8]>, zone: &Zone) {
        self.stored.hold(bytes);
        let locations = self.damaged.iter().map(|damage| &damage.location);
        let locations = locations.chain(self.invalid.iter().map(|entry| &entry.location));
        let mut faulty: Vec<u32> = locations.filter_map(|location| location.line).collect();
        faulty.sort_unstable();
        for run in faulty.chunk_by(|line, next| line + 1 == *next).filter(|run| run.len() > 1) {
            for (line, entry) in spread_entries(self.stored.lines(run[0]..run[run.len() - 1] + 1), run[0]) {
                let mut index = Index::default();
                if self.take(index.read(&entry), line, zone).is_none_or(|(_, time)| time.is_some()) {
                    self.spread.entry(line).or_default().push(entry);
                }
            }
        }
    }

    /// Adds what the entry says. Returns its fault, if it has one, and the time that would repair it.
    pub fn take(&mut self, json: Json<'_>, line: u32, zone: &Zone) -> Option<(LogFault, Option<Time>)> {
        let (time, is_iso, release) = match LogEntry::from_json(json, zone) {
            LogEntry::Header => return None,
            LogEntry::Invalid(cause) => return Some((cause, None)),
            LogEntry::Dated { time, is_iso, release } => (time, is_iso, release),
        };
        let [name, session_id, record, settles, reaped] =
            json.get_many(["name", "session_id", "record", "settles", "reaped"]);
        self.earliest = Some(self.earliest.map_or(time, |earliest| earliest.min(time)));
        if self.dates.last().is_none_or(|(_, latest)| time > *latest) {
            self.dates.push((line, time));
        }
        self.settled.extend(settles.items().filter_map(|item| Fingerprint::parse(&item.text())));
        self.stored.reaped.extend(reaped.non_blank_string().map(|file| (file, time)));
        self.records.extend(record.is_object().then(|| FxBuildHasher.hash_one(record.raw())));
        if let Some((agent, reason)) = release {
            let [record_name, record_session] = record.get_many(["name", "session_id"]);
            self.releases.push(Release {
                line,
                agent: agent.into(),
                name: name.or(record_name).non_blank().map(Into::into),
                session_id: session_id.or(record_session).non_blank().map(Into::into),
                reason: reason.into(),
                time,
                dispatched: record.first_of(TIME_KEYS).non_blank().and_then(|text| zone.parse(&text)),
            });
        }
        (!is_iso).then(|| (not_iso(json.get("ts")), Some(time)))
    }
}

/// The objects that run over more than one of these lines, each on one line and with the number of its first.
pub fn spread_entries(lines: &[u8], mut number: u32) -> Vec<(u32, String)> {
    let (mut entries, mut counted) = (Vec::new(), 0);
    for span in json::whole_objects(lines, true) {
        number += memchr::memchr_iter(b'\n', &lines[counted..span.start]).count() as u32;
        counted = span.start;
        if lines[span.clone()].contains(&b'\n') {
            entries.push((number, Json::compact(&input::decode(&lines[span]).text)));
        }
    }
    entries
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
    /// The dispatch time of the record that it holds.
    pub dispatched: Option<Time>,
}

impl Release {
    /// Whether it releases this record, and not an earlier or a later agent of the same name.
    /// A line that holds a record says which. Any other goes by its time, unless that is still to come.
    pub fn applies_to(&self, record: &RegistryRecord, now: Time) -> bool {
        let sessions = self.session_id.as_deref().zip(record.session_id.as_deref());
        let is_its_own = |dispatched: Time| match self.dispatched {
            Some(released) => released == dispatched,
            None => (dispatched..=now).contains(&self.time),
        };
        record.dispatched.is_some_and(is_its_own)
            && sessions.is_none_or(|(logged, recorded)| logged == recorded)
    }

    /// Whether a hook wrote it on finding the agent's session over.
    pub fn tells_of_end(&self) -> bool {
        [HOST_GONE, SESSION_ENDED].contains(&&*self.reason)
    }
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

/// The reasons that the hooks and `reap` give.
pub const HOST_GONE: &str = "host_gone";
pub const SESSION_ENDED: &str = "session_ended";
pub const RETURNED: &str = "returned";
pub const TTL_EXPIRED: &str = "ttl_expired";
pub const ORPHAN_REAP: &str = "orphan_reap";
