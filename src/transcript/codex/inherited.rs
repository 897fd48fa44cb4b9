//! Tells a forked child's inherited records from its own, where no ordinal says which they are.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::config::Settings;
use crate::json::Json;
use crate::time::Time;
use crate::transcript::family::map_files;
use crate::transcript::member::Member;
use crate::transcript::stream::digest;

/// A parent's records, and when each first came.
#[derive(Default)]
pub struct History(FxHashMap<u64, Option<Time>>);

impl History {
    /// Whether the parent had this record by the time that the child began.
    pub fn had(&self, payload: Json<'_>, began: Option<Time>) -> bool {
        self.0.get(&essence(payload)).is_some_and(|time| began.is_none() || *time <= began)
    }
}

/// What stays the same when a record is copied.
fn essence(payload: Json<'_>) -> u64 {
    let [kind, call, content] = payload.pick(["type", "call_id", "content"]);
    digest((kind.raw(), call.or(content).or(payload).raw()))
}

/// The history of each parent that has a child which needs it, by the parent's id.
pub fn histories<'a>(members: &'a [Member], settings: &Settings) -> FxHashMap<&'a str, History> {
    let headers = || members.iter().filter_map(|member| Some((member.header.as_deref()?, member)));
    let wanted: FxHashSet<&str> =
        headers().filter(|(header, _)| header.needs_history()).map(|(header, _)| &*header.parent).collect();
    let parents: Vec<_> = headers().filter(|(header, _)| wanted.contains(&*header.identity.id)).collect();
    let histories = map_files(&parents, |(_, member)| {
        let mut history = History::default();
        // The file's faults are reported when it is read for its events.
        member.read(|record| {
            let [payload, time] = record.json.pick(["payload", "timestamp"]);
            history
                .0
                .entry(essence(payload.or(record.json)))
                .or_insert_with(|| settings.zone.parse(&time.text()));
            history.0.len()
        });
        history
    });
    parents.iter().map(|(header, _)| &*header.identity.id).zip(histories).collect()
}
