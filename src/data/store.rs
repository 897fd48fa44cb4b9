//! The only code that writes a data directory.
//!
//! The log comes first, then the registry, then the state files. Whichever step a crash follows, what is left
//! is a cleanup that the log knows of and the next fix finishes.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use rustc_hash::{FxHashMap, FxHashSet};

use super::change::MendedLog;
use super::disk::{self, Staged, Stamp};
use super::{Change, LOG, Parts, REGISTRY, REJECTED, Snapshot, lock, state};
use crate::config::Settings;
use crate::error::{Error, Result};
use crate::input::View;
use crate::time::{Clock, Time};

const PATIENCE: Duration = Duration::from_secs(5);
const ATTEMPTS: usize = 25;
/// How long a program that rewrites the registry in place may leave it half written.
const REWRITE: Duration = Duration::from_millis(100);

/// Locks the directory, has `judge` decide on what it then holds, and writes the decision.
/// `judge` runs again if a program that takes no lock gets in between. The directory is made on the first write.
pub fn update<T>(
    dir: &Arc<Path>,
    settings: &Settings,
    parts: Parts,
    judge: impl FnMut(&mut Snapshot, Clock) -> Result<(Change, T)>,
) -> Result<T> {
    update_within(PATIENCE, dir, settings, parts, judge)
}

/// As `update`, for a caller that cannot wait long for the lock.
pub fn update_within<T>(
    patience: Duration,
    dir: &Arc<Path>,
    settings: &Settings,
    parts: Parts,
    mut judge: impl FnMut(&mut Snapshot, Clock) -> Result<(Change, T)>,
) -> Result<T> {
    let mut held = None;
    for _ in 0..ATTEMPTS {
        if held.is_none() && dir.exists() {
            held = Some(lock::acquire(dir, patience)?);
            let _ = fs::remove_file(dir.join(disk::TEMPORARY));
        }
        let clock = settings.clock.again();
        let mut snapshot = Snapshot::load(dir, &View::default(), settings, parts);
        if snapshot.registry.fault.is_some() && was_just_written(&dir.join(REGISTRY)) {
            std::thread::sleep(REWRITE / 4);
            continue;
        }
        let times = snapshot.state_files.iter().map(|file| (file.path.clone(), file.time)).collect();
        let (change, verdict) = judge(&mut snapshot, clock)?;
        if change.is_empty() {
            return Ok(verdict);
        }
        if held.is_none() {
            fs::create_dir_all(dir).map_err(|cause| Error::io("create", dir, &cause))?;
            continue;
        }
        let writer = Writer { snapshot: &snapshot, change: &change, now: clock.now };
        let is_fresh = |time| clock.since(time) <= settings.ttl;
        if !writer.has_woken(&times, is_fresh) && writer.write()? == Written::All {
            return Ok(verdict);
        }
    }
    Err(Error::at(dir, "another program keeps changing it without taking the lock; try again"))
}

/// Marks a state file as in use now. It needs no lock, makes no file and follows no link.
pub fn bump(path: &Path, time: Time) -> io::Result<()> {
    if !path.symlink_metadata()?.is_file() {
        return Ok(());
    }
    File::options().write(true).open(path)?.set_modified(time.try_into().map_err(io::Error::other)?)
}

fn was_just_written(path: &Path) -> bool {
    let modified = path.metadata().and_then(|metadata| metadata.modified());
    modified.is_ok_and(|time| SystemTime::now().duration_since(time).is_ok_and(|age| age < REWRITE))
}

#[derive(PartialEq)]
enum Written {
    All,
    /// Another program changed a file first. What was written so far is safe to build on.
    Overtaken,
}

struct Writer<'a> {
    snapshot: &'a Snapshot,
    change: &'a Change,
    now: Time,
}

impl Writer<'_> {
    /// Whether a state file shows life that the judge did not see. More life in a busy bystander changes nothing.
    fn has_woken(&self, judged: &FxHashMap<Arc<Path>, Time>, is_fresh: impl Fn(Time) -> bool) -> bool {
        if self.change.log_lines.is_empty() && self.change.deleted.is_empty() {
            return false;
        }
        let (view, deleted) = (View::default(), self.change.deleted.iter().collect::<FxHashSet<_>>());
        let files = state::list(&self.snapshot.dir, &view).unwrap_or_default();
        files.iter().filter_map(|path| state::read(path, &view)).any(|file| {
            let is_known =
                |&then: &Time| then == file.time || (is_fresh(then) && !deleted.contains(&file.path));
            !judged.get(&file.path).is_some_and(is_known)
        })
    }

    fn is_registry_as_judged(&self) -> bool {
        let now = disk::read(&self.snapshot.dir.join(REGISTRY), &View::default()).ok();
        now == self.snapshot.registry.stored.bytes
    }

    fn is_log_as_judged(&self) -> bool {
        Stamp::of(&self.snapshot.dir.join(LOG)) == self.snapshot.log.stored.stamp
    }

    fn write(&self) -> Result<Written> {
        let (log, registry) = (self.snapshot.dir.join(LOG), self.snapshot.dir.join(REGISTRY));
        if let Some(cause) = self.snapshot.log.unwritable.as_ref().filter(|_| self.change.writes_log()) {
            return Err(Error::at(&log, format!("{cause}; nothing was changed")));
        }
        if !self.is_registry_as_judged() || !self.is_log_as_judged() {
            return Ok(Written::Overtaken);
        }
        if let Some(mended) = &self.change.mended_log
            && self.replace_log(&log, mended)? == Written::Overtaken
        {
            return Ok(Written::Overtaken);
        }
        if let Some((path, bytes)) = self.change.backup(self.snapshot) {
            Staged::new(&path, bytes, &registry)
                .and_then(Staged::put_in_place)
                .map_err(failed("write", &path))?;
        }
        // Staged before the log is told, so that a full disk stops the change before it has begun.
        let staged = self.change.registry.as_ref().map(|bytes| Staged::new(&registry, bytes, &registry));
        let staged = staged.transpose().map_err(failed("write", &registry))?;
        if !self.change.log_lines.is_empty() {
            disk::append_lines(&log, &self.change.log_lines).map_err(failed("append to", &log))?;
        }
        if let Some(staged) = staged {
            if !self.is_registry_as_judged() {
                return Ok(Written::Overtaken);
            }
            staged.put_in_place().map_err(failed("replace", &registry))?;
        }
        for path in &self.change.deleted {
            match fs::remove_file(path) {
                Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
                    return Err(Error::io("delete", path, &cause));
                }
                _ => {}
            }
        }
        for path in &self.change.touched {
            let made =
                if path.symlink_metadata().is_ok() { Ok(()) } else { File::create_new(path).map(drop) };
            made.and_then(|()| bump(path, self.now)).map_err(failed("touch", path))?;
        }
        Ok(Written::All)
    }

    fn replace_log(&self, log: &Path, mended: &MendedLog) -> Result<Written> {
        let rejected = self.snapshot.dir.join(REJECTED);
        // A cloned repository can hold links to anywhere, and mending would take such a file apart.
        if log.is_symlink()
            && fs::canonicalize(log).is_ok_and(|to| to.extension().is_none_or(|end| end != "jsonl"))
        {
            return Err(Error::at(log, "it is a link to a file that is not a `.jsonl`, so it is not mended"));
        }
        if rejected.symlink_metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(Error::at(&rejected, "it is not a regular file, so the log is not mended"));
        }
        let staged = Staged::new(log, &mended.bytes, log).map_err(failed("write", log))?;
        if !mended.rejected.is_empty() {
            let appended = disk::append(&rejected, mended.encoding, |_, _| mended.rejected.clone());
            appended.map_err(failed("append to", &rejected))?;
        }
        if !self.is_log_as_judged() {
            return Ok(Written::Overtaken);
        }
        staged.put_in_place().map_err(failed("replace", log))?;
        Ok(Written::All)
    }
}

fn failed(verb: &str, path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| Error::io(verb, path, &cause)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::Fields;
    use crate::fix::{Draft, Traces};

    /// Runs `meddle` between the first judgement and its write, as a program that takes no lock might.
    fn meddled(meddle: impl Fn(&Path), decide: impl Fn(&Snapshot, &mut Draft<'_>)) -> Snapshot {
        let scratch = tempfile::tempdir().unwrap();
        let (dir, settings): (Arc<Path>, _) = (scratch.path().into(), Settings::new(Clock::new(None)));
        fs::write(dir.join(REGISTRY), r#"[{"id":"a"}]"#).unwrap();
        let mut meddle = Some(meddle);
        let judge = |snapshot: &mut Snapshot, clock| {
            let mut draft = Draft::new(snapshot, clock);
            decide(snapshot, &mut draft);
            meddle.take().inspect(|meddle| meddle(&dir));
            Ok((draft.finish(), ()))
        };
        update(&dir, &settings, Parts::WITH_LOG, judge).unwrap();
        Snapshot::load(&dir, &View::default(), &settings, Parts::WITH_LOG)
    }

    #[test]
    fn a_record_written_without_the_lock_is_not_lost() {
        let after = meddled(
            |dir| fs::write(dir.join(REGISTRY), r#"[{"id":"b"}]"#).unwrap(),
            |_, draft| draft.register("c", Time::now(), Fields::default()),
        );
        let ids: Vec<_> = after.registry.records.iter().flat_map(|record| record.id.as_deref()).collect();
        assert_eq!(ids, ["b", "c"]);
    }

    #[test]
    fn an_agent_that_wakes_meanwhile_is_judged_again() {
        let reap_if_silent = |snapshot: &Snapshot, draft: &mut Draft<'_>| {
            if snapshot.state_files.is_empty() {
                draft.reclaim(&Traces::new(snapshot).reclaim_record(0, "idle").unwrap());
            }
        };
        let after = meddled(|dir| fs::write(dir.join("agent-a.state"), "").unwrap(), reap_if_silent);
        assert_eq!((after.registry.records.len(), after.log.line_count), (1, 0));
    }
}
