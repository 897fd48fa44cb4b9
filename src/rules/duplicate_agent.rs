//! An id that is registered twice.

use super::{Raised, Rule};
use crate::finding::Edit;
use crate::roster::Project;
use crate::time::Time;
use crate::words;

pub fn check(project: &Project<'_>) -> Vec<Raised> {
    let Some(data) = project.data else { return Vec::new() };
    let findings = project.duplicates.iter().map(|&(older, newest)| {
        let record = &data.registry.records[older];
        let kept = &data.registry.records[newest];
        let is_fresh = |beat: &Time| project.settings.clock.since(*beat) <= project.settings.ttl;
        let has_the_pulse = record.heartbeat.filter(is_fresh) > kept.heartbeat.max(kept.dispatched);
        let risk = has_the_pulse
            .then_some("it has the agent's latest heartbeat, without which the agent may look stale");
        let id = words::name(record.id.as_deref().unwrap_or(""));
        Raised::at_record(Rule::DuplicateAgent, record, format!("{id} is registered twice"))
            .label("the older record")
            .related([(&kept.place, "this one stands for the agent".to_owned())])
            .help("drop the older record with\nteardown check --fix")
            .edit(format!("drop the older record of {id}"), Edit::DropRecord(older), risk)
    });
    findings.collect()
}
