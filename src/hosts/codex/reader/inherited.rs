//! Tells a forked child's inherited records from its own, where no ordinal says which they are.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::parallel;
use crate::base::time::Time;
use crate::hosts::codex::header::Header;
use crate::json::Json;
use crate::model::Settings;
use crate::transcript::{SessionFile, digest};

/// A parent's records, and when each first came.
#[derive(Default)]
pub struct ParentRecords(FxHashMap<u64, Option<Time>>);

impl ParentRecords {
    /// Whether the parent had this record by the time that the child began.
    pub fn had(&self, payload: Json<'_>, began: Option<Time>) -> bool {
        self.0.get(&copy_key(payload)).is_some_and(|time| began.is_none() || *time <= began)
    }
}

/// What stays the same when a record is copied.
fn copy_key(payload: Json<'_>) -> u64 {
    let [kind, call, content] = payload.get_many(["type", "call_id", "content"]);
    digest((kind.raw(), call.or(content).or(payload).raw()))
}

/// By thread id: the records of each parent that has a child which needs them.
pub fn parents_records<'a>(
    files: &'a [SessionFile],
    settings: &Settings,
) -> FxHashMap<&'a str, ParentRecords> {
    let headers = || files.iter().filter_map(|file| Some((file.header::<Header>()?, file)));
    let wanted: FxHashSet<&str> = headers()
        .filter(|(header, _)| header.needs_parent_records())
        .map(|(header, _)| &*header.parent)
        .collect();
    let parents: Vec<_> = headers().filter(|(header, _)| wanted.contains(&*header.identity.id)).collect();
    let parents_records = parallel::map_files(&parents, |(_, file)| {
        let mut parent_records = ParentRecords::default();
        // The file's faults are reported when it is read for its events.
        file.read(|record| {
            let [payload, time] = record.json.get_many(["payload", "timestamp"]);
            parent_records
                .0
                .entry(copy_key(payload.or(record.json)))
                .or_insert_with(|| settings.zone.parse(&time.text()));
            parent_records.0.len()
        });
        parent_records
    });
    parents.iter().map(|(header, _)| &*header.identity.id).zip(parents_records).collect()
}
