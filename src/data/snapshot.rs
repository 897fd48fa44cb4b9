//! A data directory as it was at one moment.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{LOG, log, registry, state};
use crate::config::Settings;
use crate::error::{Error, Result};
use crate::fingerprint::Fingerprint;
use crate::input::{self, Damage, GO_ON, View};
use crate::paths;
use crate::place::Place;
use crate::time::Time;

#[derive(Debug)]
pub struct Snapshot {
    pub dir: Arc<Path>,
    pub registry: Registry,
    pub log: Log,
    /// By name.
    pub state_files: Vec<StateFile>,
    /// The damaged lines of the directory's other `*.jsonl` files, with their file's modification time.
    pub damaged: Vec<(Damage, Option<Time>)>,
    pub problems: Vec<Error>,
}

/// What to read besides the registry and the state files.
#[derive(Debug, Clone, Copy)]
pub struct Parts {
    pub log: bool,
    pub other_jsonl: bool,
}

impl Parts {
    pub const REGISTRY: Self = Self { log: false, other_jsonl: false };
    pub const WITH_LOG: Self = Self { log: true, other_jsonl: false };
}

impl Snapshot {
    /// Reads and changes nothing else. A directory that does not exist is an empty one.
    pub fn load(dir: &Arc<Path>, view: &View, settings: &Settings, parts: Parts) -> Self {
        let mut problems = Vec::new();
        let registry = registry::read(dir, view, &settings.zone, &mut problems);
        let log = log::read(dir, view, &settings.zone, parts.log, &mut problems);
        let files = state::list(dir, view).unwrap_or_else(|cause| {
            problems.push(Error::io("list", dir, &cause));
            Vec::new()
        });
        let state_files = files.iter().filter_map(|path| state::read(path, view)).collect();
        let mut snapshot =
            Self { dir: dir.clone(), registry, log, state_files, damaged: Vec::new(), problems };
        for path in files.iter().filter(|path| parts.other_jsonl && is_other_jsonl(path, view)) {
            if let Err(cause) = snapshot.read_other(path, view) {
                snapshot.problems.push(Error::io("read", path, &cause));
            }
        }
        snapshot
    }

    fn read_other(&mut self, path: &Arc<Path>, view: &View) -> std::io::Result<()> {
        let (opened, mut damaged) = (view.source(path).open()?, Vec::new());
        let modified = opened.modified;
        let outcome = input::read_records(path, opened, &mut damaged, |_| GO_ON);
        self.damaged.extend(damaged.into_iter().map(|damage| (damage, modified)));
        outcome
    }

    /// Fails where a file could not be read or the registry is damaged. An empty one has nothing to lose.
    pub fn ensure_usable(&self) -> Result<()> {
        match (self.problems.first(), &self.registry.fault) {
            (Some(problem), _) => Err(problem.clone()),
            (_, Some(RegistryFault { kind: RegistryFaultKind::Damaged, place, cause })) => {
                let line = place.line.unwrap_or(1);
                let advice = "`teardown check --fix --unsafe-fixes` salvages it and keeps a backup";
                Err(Error::at(&place.path, format!("it is damaged at line {line}: {cause}; {advice}")))
            }
            _ => Ok(()),
        }
    }

    /// A line of the log, quoted.
    pub fn log_place(&self, line: u32) -> Place {
        Place::line(&self.dir.join(LOG).into(), line).quoting_all(&self.log.stored.line(line))
    }

    /// A record as it is written in the registry.
    pub fn record_text(&self, record: usize) -> &str {
        self.registry.stored.record(record)
    }

    /// Whether the log already tells that this loop file was reaped.
    pub fn was_reaped(&self, file: &StateFile) -> bool {
        self.log.stored.reaped.get(&*paths::file_name(&file.path)).is_some_and(|time| *time >= file.time)
    }
}

fn is_other_jsonl(path: &Path, view: &View) -> bool {
    let name = paths::file_name(path);
    name.ends_with(".jsonl") && name != LOG && (view.replaced.contains_key(path) || path.is_file())
}

#[derive(Debug, Default)]
pub struct Registry {
    /// Why the file as a whole cannot be used. A registry that does not exist has no fault and no records.
    pub fault: Option<RegistryFault>,
    /// Every element of the list, in order, the unreadable ones included.
    pub records: Vec<Record>,
    pub(super) stored: registry::Stored,
}

#[derive(Debug)]
pub struct RegistryFault {
    pub kind: RegistryFaultKind,
    pub place: Place,
    pub cause: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RegistryFaultKind {
    Empty,
    /// Not JSON, or of another shape.
    Damaged,
    /// It could not be opened or is past the limit, which is among the snapshot's problems.
    Unreadable,
}

#[derive(Debug, Clone)]
pub struct Record {
    /// At its id, or else at its start.
    pub place: Place,
    pub id: Option<String>,
    pub dispatched: Option<Time>,
    /// The dispatch time as it is written, for messages and fingerprints.
    pub dispatched_text: Option<String>,
    pub heartbeat: Option<Time>,
    pub name: Option<String>,
    /// `agent_type`, `subagent_type` or `type`.
    pub kind: Option<String>,
    pub description: Option<String>,
    pub parent: Option<String>,
    pub session_id: Option<String>,
    /// Resolved from the data directory's parent.
    pub transcript_path: Option<std::path::PathBuf>,
    pub has_host: bool,
    /// The process that hosts its session is known to be gone.
    pub is_host_gone: bool,
}

#[derive(Debug, Default)]
pub struct Log {
    /// Why it cannot be appended to.
    pub unwritable: Option<String>,
    pub modified: Option<Time>,
    pub line_count: usize,
    pub earliest: Option<Time>,
    /// The lines that release an agent, in order, those salvaged from damaged lines included.
    pub releases: Vec<Release>,
    pub settled: FxHashSet<Fingerprint>,
    pub damaged: Vec<Damage>,
    pub invalid: Vec<InvalidEntry>,
    pub(super) stored: log::Stored,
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
    pub place: Place,
    /// The end of a sentence that starts with "this log line", such as ``has no `ts` ``.
    pub cause: String,
    pub agent: Option<String>,
    /// Set when the only fault is a time that can be read and is not ISO 8601.
    pub convertible: Option<Time>,
    pub anchor: Fingerprint,
}

#[derive(Debug, Clone)]
pub struct StateFile {
    pub path: Arc<Path>,
    /// The `<id>` of `agent-<id>.state`. A `loop-*.md` has none.
    pub agent: Option<String>,
    pub time: Time,
}
