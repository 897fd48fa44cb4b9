//! What runs after every tool call. It takes no lock, and reads neither the log nor a transcript through.

use std::io;

use super::{Call, Reply};
use crate::data::{self, Parts, Record, Snapshot, markers, store};
use crate::error::{Error, Result};
use crate::roster::Project;
use crate::rules::Rule;
use crate::{transcript, words};

pub fn beat(call: &Call) -> Result<Reply> {
    if call.payload.agent_id.is_empty() {
        return Ok(tell_of_stale(call));
    }
    let Some(path) = data::state_path(&call.dir, &call.payload.agent_id) else { return Ok(Reply::GoOn) };
    match store::bump(&path, call.settings.clock.now) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(Error::io("touch", &path, &cause)),
        _ => Ok(Reply::GoOn),
    }
}

/// It is the lead that is told, since only the lead can act on it.
fn tell_of_stale(call: &Call) -> Reply {
    if call.settings.level(Rule::StaleAgent).is_none() || !call.dir.join(data::REGISTRY).is_file() {
        return Reply::GoOn;
    }
    let marker = |record: &Record| {
        let [id, dispatched] =
            [&record.id, &record.dispatched_text].map(|text| text.as_deref().unwrap_or(""));
        markers::path(&[Rule::StaleAgent.name(), &call.payload.session_id, id, dispatched])
    };
    let is_news =
        |record: &Record| (call.owns(record) || record.session_id.is_none()) && !marker(record).exists();
    let mut snapshot = call.look(Parts::REGISTRY);
    let stale =
        expired(call, &mut snapshot, is_news).into_iter().map(|record| &snapshot.registry.records[record]);
    let told = stale.filter(|record| markers::create(&marker(record)).is_ok());
    let names: Vec<String> =
        told.filter_map(|record| record.name.as_deref().or(record.id.as_deref()).map(words::name)).collect();
    if names.is_empty() {
        return Reply::GoOn;
    }
    Reply::TellModel(format!(
        "teardown: {} gone stale: {}. Check on each, and give it work or release it. `teardown reap` reclaims those that are gone.",
        words::count(names.len(), "agent") + if names.len() == 1 { " has" } else { " have" },
        words::list(&names),
    ))
}

/// The wanted records that have expired, even after a look at the end of each suspect's own transcript.
pub fn expired(call: &Call, snapshot: &mut Snapshot, is_wanted: impl Fn(&Record) -> bool) -> Vec<usize> {
    let judge = |snapshot: &Snapshot| -> Vec<usize> {
        let project = Project::join(&[], Some(snapshot), &call.settings);
        project
            .members
            .iter()
            .filter_map(|member| member.expiry.and(member.record))
            .map(|(at, _)| at)
            .collect()
    };
    let suspects = judge(snapshot);
    if !suspects.iter().any(|&record| is_wanted(&snapshot.registry.records[record])) {
        return Vec::new();
    }
    for suspect in suspects {
        let record = &mut snapshot.registry.records[suspect];
        let sign =
            record.transcript_path.as_ref().and_then(|path| transcript::last_sign(path, &call.settings));
        let seen = sign
            .and_then(|sign| if sign.in_flight { Some(call.settings.clock.now) } else { sign.last_activity });
        record.heartbeat = record.heartbeat.max(seen);
    }
    judge(snapshot).into_iter().filter(|&record| is_wanted(&snapshot.registry.records[record])).collect()
}
