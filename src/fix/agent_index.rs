//! `AgentIndex`: builds the cleanup of an agent that is named by its id, for the registry commands and the hooks.

use rustc_hash::FxHashMap;

use super::change_builder::ChangeBuilder;
use crate::base::time::{Clock, Duration, MINUTE};
use crate::model::Reclaim;
use crate::protocol::normalise;
use crate::store::{Release, Snapshot};

/// What a data directory holds of each id, besides its records.
pub struct AgentIndex<'a> {
    snapshot: &'a Snapshot,
    state_files: FxHashMap<String, usize>,
    /// In order of time.
    releases: FxHashMap<String, Vec<&'a Release>>,
}

impl<'a> AgentIndex<'a> {
    pub fn new(snapshot: &'a Snapshot) -> Self {
        let mut files: Vec<_> = snapshot.state_files.iter().enumerate().collect();
        files.sort_by_key(|(_, file)| file.time);
        let state_files =
            files.into_iter().filter_map(|(at, file)| Some((normalise(file.agent.as_ref()?), at))).collect();
        let mut releases: FxHashMap<String, Vec<&Release>> = FxHashMap::default();
        for release in &snapshot.log.releases {
            releases.entry(normalise(&release.agent)).or_default().push(release);
        }
        releases.values_mut().for_each(|same| same.sort_by_key(|release| release.time));
        Self { snapshot, state_files, releases }
    }

    /// Found among the files that exist, so that an id is never made into a path.
    pub fn state_file(&self, id: &str) -> Option<usize> {
        self.state_files.get(&normalise(id)).copied()
    }

    pub fn latest_release(&self, id: &str) -> Option<&'a Release> {
        self.releases_of(id).find(|release| release.time <= self.snapshot.log.read_at)
    }

    /// The latest first.
    fn releases_of(&self, id: &str) -> impl Iterator<Item = &'a Release> {
        self.releases.get(&normalise(id)).into_iter().flatten().rev().copied()
    }

    /// The cleanup of a record, or nothing for one that has no id.
    pub fn reclaim_record(&self, position: usize, reason: &str) -> Option<Reclaim> {
        let record = &self.snapshot.registry.records[position];
        let id = record.id.as_deref()?;
        let is_its_own = |release: &Release| release.applies_to(record, self.snapshot.log.read_at);
        Some(Reclaim {
            agent: id.to_owned(),
            reason: reason.to_owned(),
            record: Some(position),
            state_file: self.state_file(id),
            is_logged: self.releases_of(id).any(is_its_own),
        })
    }

    /// The cleanup of a record if it is its id's newest. The older ones go with that.
    pub fn reclaim_newest(
        &self,
        builder: &ChangeBuilder<'_>,
        position: usize,
        reason: &str,
    ) -> Option<Reclaim> {
        self.reclaim_record(position, reason)
            .filter(|it| builder.records_of(&it.agent).last() == Some(&position))
    }

    /// The cleanup of an id, registered or not. One that repeats the last is not logged again.
    pub fn reclaim(
        &self,
        builder: &ChangeBuilder<'_>,
        id: &str,
        reason: &str,
        clock: Clock,
        ceiling: Option<Duration>,
    ) -> Reclaim {
        if let Some(reclaim) =
            builder.records_of(id).last().and_then(|&record| self.reclaim_record(record, reason))
        {
            return reclaim;
        }
        let state_file = self.state_file(id);
        let is_repeat = |release: &Release| match state_file {
            Some(file) => self.snapshot.state_files[file].time.duration_since(release.time) <= MINUTE,
            None => {
                *release.reason == *reason || ceiling.is_none_or(|limit| clock.since(release.time) <= limit)
            }
        };
        let is_logged = self.latest_release(id).is_some_and(is_repeat);
        Reclaim { agent: id.to_owned(), reason: reason.to_owned(), record: None, state_file, is_logged }
    }
}
