//! A data directory as it was at one moment.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use super::log::{self, LogSpan, TeardownLog};
use super::names::LOG;
use super::registry::{self, Registry, RegistryFault, RegistryFaultKind, RegistryRecord};
use super::state_file::{self, StateFile};
use crate::base::location::Location;
use crate::base::paths;
use crate::base::time::{MINUTE, Time};
use crate::input::{self, Damage, Overlay};
use crate::messages::{Action, Error, Result, StoreFault};
use crate::model::Settings;

pub struct Snapshot {
    pub dir: Arc<Path>,
    pub registry: Registry,
    pub log: TeardownLog,
    /// By name.
    pub state_files: Vec<StateFile>,
    /// The damaged lines of the directory's other `*.jsonl` files, with their file's modification time.
    pub damaged: Vec<(Damage, Option<Time>)>,
    pub problems: Vec<Error>,
}

/// What to read besides the registry and the state files.
#[derive(Debug, Clone, Copy)]
pub struct Parts {
    pub log: LogSpan,
    pub other_jsonl: bool,
}

impl Parts {
    pub const REGISTRY: Self = Self { log: LogSpan::Nothing, other_jsonl: false };
    pub const WITH_LOG: Self = Self { log: LogSpan::Whole, other_jsonl: false };
}

impl Snapshot {
    /// Read-only. A directory that does not exist is an empty one.
    pub fn load(dir: &Arc<Path>, overlay: &Overlay, settings: &Settings, parts: Parts) -> Self {
        let mut problems = Vec::new();
        let registry = registry::read(dir, overlay, &settings.zone, &mut problems);
        let log = log::read(dir, overlay, settings, parts.log, &mut problems);
        let files = state_file::list(dir, overlay).unwrap_or_else(|cause| {
            problems.push(Error::io(Action::List, dir, cause));
            Vec::new()
        });
        let state_files = files.iter().filter_map(|path| state_file::read(path, overlay)).collect();
        let mut snapshot =
            Self { dir: dir.clone(), registry, log, state_files, damaged: Vec::new(), problems };
        for path in files.iter().filter(|path| parts.other_jsonl && is_other_jsonl(path, overlay)) {
            if let Err(cause) = snapshot.read_other(path, overlay) {
                snapshot.problems.push(Error::io(Action::Read, path, cause));
            }
        }
        snapshot
    }

    /// Reads the log back to `since`, or further if one of these records is older.
    pub fn read_recent_log(
        &mut self,
        settings: &Settings,
        since: Time,
        is_wanted: impl Fn(&RegistryRecord) -> bool,
    ) {
        let records = self.registry.records.iter().filter(|record| is_wanted(record));
        let since = records.filter_map(|record| record.dispatched).fold(since, Time::min);
        let span = LogSpan::Since(since.checked_sub(MINUTE).unwrap_or(since));
        self.log = log::read(&self.dir, &Overlay::default(), settings, span, &mut self.problems);
    }

    /// Reads as much of the log as can tell of the present records and state files.
    pub fn read_log_of_agents(&mut self, settings: &Settings) {
        let since = self.state_files.iter().map(|file| file.time).fold(settings.clock.now, Time::min);
        self.read_recent_log(settings, since, |_| true);
    }

    fn read_other(&mut self, path: &Arc<Path>, overlay: &Overlay) -> std::io::Result<()> {
        let (opened, mut damaged) = (overlay.source(path).open()?, Vec::new());
        let modified = opened.modified;
        let outcome = input::read_records(path, opened, &mut damaged, |_| ControlFlow::Continue(()));
        self.damaged.extend(damaged.into_iter().map(|damage| (damage, modified)));
        outcome
    }

    /// Fails where a file could not be read or the registry is damaged. An empty one has nothing to lose.
    pub fn ensure_usable(&self) -> Result<()> {
        match (self.problems.first(), &self.registry.fault) {
            (Some(problem), _) => Err(problem.clone()),
            (_, Some(RegistryFault { kind: RegistryFaultKind::Damaged, location, cause })) => {
                let line = location.line.unwrap_or(1);
                Err(Error::at(&location.path, StoreFault::RegistryDamaged { line, cause: cause.clone() }))
            }
            _ => Ok(()),
        }
    }

    /// A line of the log, quoted.
    pub fn log_location(&self, line: u32) -> Location {
        Location::line(&self.dir.join(LOG).into(), line).quoting_all(&self.log.stored.line(line))
    }

    /// Whether the log already tells that this loop file was reaped.
    pub fn was_reaped(&self, file: &StateFile) -> bool {
        self.log.stored.reaped.get(&*paths::file_name(&file.path)).is_some_and(|time| *time >= file.time)
    }
}

fn is_other_jsonl(path: &Path, overlay: &Overlay) -> bool {
    let name = paths::file_name(path);
    name.ends_with(".jsonl")
        && !paths::is_named(paths::name_of(path), LOG)
        && (overlay.replaced.contains_key(path) || path.is_file())
}
