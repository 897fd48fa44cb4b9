//! The only code that writes a data directory.
//!
//! The log comes first, then the registry, then the state files. Whichever step a crash follows, what is left
//! is a cleanup that the log knows of and the next fix finishes.

use std::fs::{self};
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use rustc_hash::{FxHashMap, FxHashSet};

use super::change::Change;
use super::disk::{self, FileStamp};
use super::log::{Appended, RepairedLog, append_lines};
use super::names::{LOG, REGISTRY, REJECTED};
use super::snapshot::{Parts, Snapshot};
use super::{locks, state_file};
use crate::base::time::{self, Clock, Time};
use crate::input::Overlay;
use crate::messages::{Action, Error, Remedy, Result, StoreFault};
use crate::model::Settings;
use crate::sys::atomic_write::PendingWrite;
use crate::sys::{links, user_state};

const LOCK_TIMEOUT: Duration = Duration::from_secs(5);
const ATTEMPTS: usize = 25;
/// How long a program that rewrites the registry in place may leave it half written.
const REWRITE: Duration = Duration::from_millis(100);

/// Locks the directory, has `plan` decide on what it then holds, and writes the decision.
/// `plan` runs again if a program that takes no lock gets in between. The directory is made on the first write.
pub fn update<T>(
    dir: &Arc<Path>,
    settings: &Settings,
    parts: Parts,
    plan: impl FnMut(&mut Snapshot, Clock) -> Result<(Change, T)>,
) -> Result<T> {
    update_within(LOCK_TIMEOUT, dir, settings, parts, plan)
}

/// As `update`, for a caller that cannot wait long for the lock.
pub fn update_within<T>(
    timeout: Duration,
    dir: &Arc<Path>,
    settings: &Settings,
    parts: Parts,
    mut plan: impl FnMut(&mut Snapshot, Clock) -> Result<(Change, T)>,
) -> Result<T> {
    let mut held = None;
    for _ in 0..ATTEMPTS {
        if held.is_none() && dir.exists() {
            held = Some(locks::lock_all(dir, timeout)?);
            let _ = fs::remove_file(dir.join(disk::TEMPORARY));
        }
        let clock = settings.clock.again();
        let mut snapshot = Snapshot::load(dir, &Overlay::default(), settings, parts);
        if snapshot.registry.fault.is_some() && was_just_written(&dir.join(REGISTRY)) {
            std::thread::sleep(REWRITE / 4);
            continue;
        }
        let times = snapshot.state_files.iter().map(|file| (file.path.clone(), file.time)).collect();
        let (change, result) = plan(&mut snapshot, clock)?;
        if change.is_empty() {
            return Ok(result);
        }
        if held.is_none() {
            fs::create_dir_all(dir).map_err(|cause| advise(Error::io(Action::Create, dir, cause), dir))?;
            continue;
        }
        let writer =
            Writer { snapshot: &snapshot, change: &change, clock, ttl: settings.ttl, planned: times };
        if writer.write().map_err(|error| advise(error, dir))? == Written::All {
            return Ok(result);
        }
    }
    Err(Error::at(dir, StoreFault::KeepsChanging))
}

/// The hooks run outside an agent's sandbox and can write the state folder. The agent's own commands cannot.
fn advise(error: Error, dir: &Path) -> Error {
    if user_state::holds(dir) { error.with_remedy(Remedy::Sandbox) } else { error }
}

fn was_just_written(path: &Path) -> bool {
    let modified = path.metadata().and_then(|metadata| metadata.modified());
    modified.is_ok_and(|time| SystemTime::now().duration_since(time).is_ok_and(|age| age < REWRITE))
}

#[derive(PartialEq)]
enum Written {
    All,
    /// Another program changed a file first. What was written so far is safe to build on.
    Conflict,
}

struct Writer<'a> {
    snapshot: &'a Snapshot,
    change: &'a Change,
    clock: Clock,
    ttl: time::Duration,
    /// Each state file's time when the change was planned.
    planned: FxHashMap<Arc<Path>, Time>,
}

impl Writer<'_> {
    /// True if a state file changed after planning, unless it was fresh already and is being kept.
    fn has_new_activity(&self) -> bool {
        let is_fresh = |time| self.clock.since(time) <= self.ttl;
        if self.change.log_lines.is_empty() && self.change.deleted.is_empty() {
            return false;
        }
        let (overlay, deleted) = (Overlay::default(), self.change.deleted.iter().collect::<FxHashSet<_>>());
        let files = state_file::list(&self.snapshot.dir, &overlay).unwrap_or_default();
        files.iter().filter_map(|path| state_file::read(path, &overlay)).any(|file| {
            let is_known =
                |&then: &Time| then == file.time || (is_fresh(then) && !deleted.contains(&file.path));
            !self.planned.get(&file.path).is_some_and(is_known)
        })
    }

    fn is_registry_unchanged(&self) -> bool {
        let now = disk::read(&self.snapshot.dir.join(REGISTRY), &Overlay::default()).ok();
        now == self.snapshot.registry.stored.bytes
    }

    fn is_log_unchanged(&self) -> bool {
        FileStamp::read(&self.snapshot.dir.join(LOG)) == self.snapshot.log.stored.stamp
    }

    fn write(&self) -> Result<Written> {
        let (log, registry) = (self.snapshot.dir.join(LOG), self.snapshot.dir.join(REGISTRY));
        if let Some(cause) = self.snapshot.log.unwritable.as_ref().filter(|_| self.change.writes_log()) {
            return Err(Error::at(&log, StoreFault::LogUnwritable { cause: cause.clone() }));
        }
        if self.change.registry.is_some() && links::leads_to_other_file(&registry) {
            return Err(Error::at(&registry, StoreFault::LinksElsewhere));
        }
        if self.has_new_activity() || !self.is_registry_unchanged() || !self.is_log_unchanged() {
            return Ok(Written::Conflict);
        }
        for (path, bytes) in self.change.backups(self.snapshot) {
            PendingWrite::new(&path, disk::TEMPORARY, bytes, &registry)
                .and_then(PendingWrite::commit)
                .map_err(failed(Action::Write, &path))?;
        }
        if let Some(repaired) = &self.change.repaired_log
            && self.replace_log(&log, repaired)? == Written::Conflict
        {
            return Ok(Written::Conflict);
        }
        // Written before the log is appended to, so that a full disk stops the change before it has begun.
        let pending = self
            .change
            .registry
            .as_ref()
            .map(|bytes| PendingWrite::new(&registry, disk::TEMPORARY, bytes, &registry));
        let pending = pending.transpose().map_err(failed(Action::Write, &registry))?;
        let appended =
            (!self.change.log_lines.is_empty()).then(|| append_lines(&log, &self.change.log_lines));
        let appended = appended.transpose().map_err(failed(Action::AppendTo, &log))?;
        // Syncing can take seconds, in which an agent may have woken.
        if self.has_new_activity() {
            appended.map_or(Ok(()), Appended::take_back).map_err(failed(Action::Write, &log))?;
            return Ok(Written::Conflict);
        }
        if let Some(pending) = pending {
            if !self.is_registry_unchanged() {
                return Ok(Written::Conflict);
            }
            pending.commit().map_err(failed(Action::Replace, &registry))?;
        }
        for path in &self.change.deleted {
            match fs::remove_file(path) {
                Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
                    return Err(Error::io(Action::Delete, path, cause));
                }
                _ => {}
            }
        }
        for (path, session_id) in &self.change.touched {
            let kept = state_file::create_or_touch(path, session_id.as_deref(), self.clock.now);
            kept.map_err(failed(Action::Touch, path))?;
        }
        Ok(Written::All)
    }

    fn replace_log(&self, log: &Path, repaired: &RepairedLog) -> Result<Written> {
        let rejected = self.snapshot.dir.join(REJECTED);
        if links::leads_to_other_file(&rejected) {
            return Err(Error::at(&rejected, StoreFault::LinksElsewhere));
        }
        if rejected.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(Error::at(&rejected, StoreFault::RejectedNotFile));
        }
        let pending = PendingWrite::new(log, disk::TEMPORARY, &repaired.bytes, log)
            .map_err(failed(Action::Write, log))?;
        if !repaired.rejected.is_empty() {
            let appended = disk::add_rejected(&rejected, &repaired.rejected);
            appended.map_err(failed(Action::AppendTo, &rejected))?;
        }
        if !self.is_log_unchanged() {
            return Ok(Written::Conflict);
        }
        pending.commit().map_err(failed(Action::Replace, log))?;
        Ok(Written::All)
    }
}

fn failed(action: Action, path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| Error::io(action, path, cause)
}
