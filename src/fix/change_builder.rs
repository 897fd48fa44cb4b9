//! `ChangeBuilder`: collects edits into one `Change`, and merges those that overlap.

use std::collections::BTreeSet;
use std::path::Path;
use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::fingerprint::Fingerprint;
use crate::base::paths;
use crate::base::time::{Clock, Duration, Time};
use crate::json::{Fields, Json};
use crate::model::{Reclaim, Worktree};
use crate::protocol::normalise;
use crate::store::{self, Change, LineRepair, RegistryEdits, Snapshot};

const DUPLICATE: &str = "duplicate_dropped";

pub struct ChangeBuilder<'a> {
    pub registry: RegistryEdits,
    snapshot: &'a Snapshot,
    now: Time,
    /// The positions of each id's records, the newest last.
    records: FxHashMap<String, Vec<usize>>,
    lines: Vec<LogLine>,
    line_of: FxHashMap<LineSubject, usize>,
    registered: FxHashSet<String>,
    deleted: BTreeSet<usize>,
    touched: Vec<(PathBuf, Option<String>)>,
    repairs: FxHashMap<u32, LineRepair>,
}

struct LogLine {
    fields: Fields,
    settles: BTreeSet<Fingerprint>,
}

/// What a log line is about. A change has one line for each.
#[derive(PartialEq, Eq, Hash)]
enum LineSubject {
    Agent(String),
    LoopFile(usize),
    Record(usize),
    Worktree(Arc<Path>),
    Teardown(String, Time),
    Settlement(Option<String>),
}

impl<'a> ChangeBuilder<'a> {
    pub fn new(snapshot: &'a Snapshot, clock: Clock) -> Self {
        Self {
            registry: RegistryEdits::default(),
            snapshot,
            now: clock.now,
            records: snapshot.registry.positions_by_id(),
            lines: Vec::new(),
            line_of: FxHashMap::default(),
            registered: FxHashSet::default(),
            deleted: BTreeSet::new(),
            touched: Vec::new(),
            repairs: FxHashMap::default(),
        }
    }

    pub fn now(&self) -> Time {
        self.now
    }

    /// Gives the agent a state file with the time of now, if its id can name one.
    pub fn keep_state_file(&mut self, id: &str, session_id: Option<&str>) {
        let path = store::state_path(&self.snapshot.dir, id);
        self.touched.extend(path.map(|path| (path, session_id.map(str::to_owned))));
    }

    /// The positions of the records with this id, the newest last.
    pub fn records_of(&self, id: &str) -> &[usize] {
        self.records.get(&normalise(id)).map_or(&[], Vec::as_slice)
    }

    /// Takes the place of every record with this id.
    pub fn register(&mut self, id: &str, time: Time, fields: Fields) {
        if self.registered.insert(normalise(id)) {
            let mut old = self.records_of(id).to_vec();
            old.iter().for_each(|&record| self.log_record(record, "record_replaced"));
            self.registry.put(old.pop(), id, time, fields);
            old.into_iter().for_each(|older| _ = self.registry.remove(older));
        }
    }

    /// Returns its log line, unless the log has one already.
    pub fn reclaim(&mut self, reclaim: &Reclaim) -> Option<usize> {
        let snapshot = self.snapshot;
        let record = reclaim.record.map(|position| &snapshot.registry.records[position]);
        let agent = record.and_then(|record| record.id.as_deref()).unwrap_or(&reclaim.agent);
        let reason = logged_reason(&reclaim.reason);
        self.deleted.extend(reclaim.state_file);
        if let Some(position) = reclaim.record.filter(|&position| self.registry.remove(position)) {
            let older = self.records_of(agent).iter().copied().take_while(|&other| other != position);
            older.collect::<Vec<_>>().into_iter().for_each(|older| self.drop_duplicate(older));
        }
        if reclaim.is_logged {
            let unsaid = reclaim.record.filter(|&record| snapshot.registry.has_details(record));
            unsaid.into_iter().for_each(|record| self.log_record(record, "record_removed"));
            return None;
        }
        if let Some(position) = reclaim.state_file.filter(|&at| snapshot.state_files[at].agent.is_none()) {
            let file = &snapshot.state_files[position];
            let fields =
                Fields::default().text("reaped", &paths::file_name(&file.path)).text("reason", reason);
            let fields = fields.time("ts", self.now);
            return (!snapshot.was_reaped(file)).then(|| self.line(LineSubject::LoopFile(position), fields));
        }
        let fields = Fields::default().text("agent", agent).text("reason", reason).time("ts", self.now);
        let line = self.line(LineSubject::Agent(normalise(agent)), fields);
        if let Some((position, record)) = reclaim.record.zip(record) {
            if self.lines[line].fields.get("record").is_some() {
                self.keep_other_record(line, position);
                return Some(line);
            }
            // A release that is dated before the dispatch releases nobody. Stamps stop at microseconds.
            let dispatched = record.dispatched.filter(|&time| time > self.now);
            let time = dispatched.and_then(|time| time.checked_add(Duration::from_nanos(999)).ok());
            let time = time.unwrap_or(self.now);
            self.amend_line(line, |fields| {
                let fields = fields.time("ts", time).maybe("session_id", record.session_id.as_deref());
                fields.raw("record", Json::compact(snapshot.registry.record_text(position)))
            });
        }
        Some(line)
    }

    /// A line holds one record, so a second of the same id gets a line that releases nobody.
    fn keep_other_record(&mut self, line: usize, record: usize) {
        if self.lines[line].fields.get("record")
            != Some(&Json::compact(self.snapshot.registry.record_text(record)))
        {
            self.log_record(record, DUPLICATE);
        }
    }

    pub fn amend_line(&mut self, line: usize, amend: impl FnOnce(Fields) -> Fields) {
        self.lines[line].fields = amend(std::mem::take(&mut self.lines[line].fields));
    }

    pub fn log_teardown(&mut self, agent: &str, reason: &str, session: Option<&str>, time: Time) -> usize {
        let reason = logged_reason(reason);
        let fields = Fields::default().text("agent", agent).text("reason", reason).time("ts", time);
        let subject = LineSubject::Teardown(normalise(agent) + "\n" + session.unwrap_or(""), time);
        self.line(subject, fields.maybe("session_id", session))
    }

    pub fn drop_duplicate(&mut self, record: usize) {
        if self.registry.remove(record) {
            self.log_record(record, DUPLICATE);
        }
    }

    /// Keeps a record on a line that releases nobody, unless the log holds it already.
    fn log_record(&mut self, record: usize, event: &str) {
        if self.snapshot.log.holds(self.snapshot.registry.record_text(record)) {
            return;
        }
        let id = self.snapshot.registry.records[record].id.as_deref();
        let fields = Fields::default().text("event", event).maybe("about", id).time("ts", self.now);
        self.line(
            LineSubject::Record(record),
            fields.raw("record", Json::compact(self.snapshot.registry.record_text(record))),
        );
    }

    pub fn log_removal(&mut self, worktree: &Worktree) {
        let fields = Fields::default()
            .text("event", "worktree_removed")
            .text("path", &worktree.path.to_string_lossy());
        let fields = fields.maybe("branch", worktree.branch.as_deref()).text("head", &worktree.head);
        self.line(LineSubject::Worktree(worktree.path.clone()), fields.time("ts", self.now));
    }

    pub fn repair(&mut self, line: u32, repair: LineRepair) {
        self.repairs.insert(line, repair);
    }

    /// Writes the fingerprints on these lines, or on one of their own if there are none.
    pub fn settle(&mut self, lines: &[usize], about: Option<&str>, fingerprints: &[Fingerprint]) {
        let settled = &self.snapshot.log.settled;
        let new: Vec<Fingerprint> =
            fingerprints.iter().copied().filter(|one| !settled.contains(one)).collect();
        if lines.is_empty() && !new.is_empty() {
            let about_json = about.map_or("null".to_owned(), crate::json::quote);
            let fields =
                Fields::default().text("event", "settled").raw("about", about_json).raw("settles", "[]");
            let line = self.line(LineSubject::Settlement(about.map(normalise)), fields.time("ts", self.now));
            self.lines[line].settles.extend(&new);
        }
        for &line in lines {
            self.lines[line].settles.extend(&new);
        }
    }

    fn line(&mut self, subject: LineSubject, fields: Fields) -> usize {
        *self.line_of.entry(subject).or_insert_with(|| {
            self.lines.push(LogLine { fields, settles: BTreeSet::new() });
            self.lines.len() - 1
        })
    }

    pub fn finish(self) -> Change {
        let write = |LogLine { fields, settles }| match settles.is_empty() {
            true => fields.to_string(),
            false => fields.raw("settles", serde_json::json!(settles)).to_string(),
        };
        let converts_log = !self.lines.is_empty() && self.snapshot.log.stored.needs_conversion();
        Change {
            repaired_log: (converts_log || !self.repairs.is_empty())
                .then(|| self.snapshot.log.repaired(&self.repairs)),
            log_lines: self.lines.into_iter().map(write).collect(),
            registry: self.registry.apply(&self.snapshot.registry),
            touched: self.touched,
            deleted: self.deleted.iter().map(|&file| self.snapshot.state_files[file].path.clone()).collect(),
        }
    }
}

fn logged_reason(given: &str) -> &str {
    if given.trim().is_empty() { "released" } else { given }
}
