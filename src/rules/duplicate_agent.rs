//! An id that is registered twice.

use super::rule_finding::RuleFinding;
use crate::base::time::Time;
use crate::messages::{DataAdvice, DataFinding, DataLabel, FixSummary, Name, Risk};
use crate::model::{Edit, Rule};
use crate::roster::Context;

pub fn check(context: &Context<'_>) -> Vec<RuleFinding> {
    let Some(data) = context.data else { return Vec::new() };
    let findings = context.duplicates.iter().map(|&(older, newest)| {
        let record = &data.registry.records[older];
        let kept = &data.registry.records[newest];
        let is_fresh = |beat: &Time| context.settings.clock.since(*beat) <= context.settings.ttl;
        let has_newest_heartbeat = record.heartbeat.filter(is_fresh) > kept.heartbeat.max(kept.dispatched);
        let risk = has_newest_heartbeat.then_some(Risk::NewestHeartbeat);
        let id = Name::from(record.id.as_deref().unwrap_or(""));
        RuleFinding::at_record(Rule::DuplicateAgent, record, DataFinding::Duplicate { id: id.clone() })
            .label(DataLabel::OlderRecord)
            .related([(&kept.location, DataLabel::NewestRecord)])
            .help(DataAdvice::DropOlder)
            .exact("teardown check --fix")
            .edit(FixSummary::DropOlder { id }, Edit::DropRecord(older), risk)
    });
    findings.collect()
}
