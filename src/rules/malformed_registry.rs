//! A registry, or a record in it, that cannot be read.

use super::rule_finding::RuleFinding;
use crate::base::fingerprint::Fingerprint;
use crate::base::time::{Clock, Duration};
use crate::messages::{DataAdvice, DataFinding, DataLabel, Elapsed, FixSummary, Name, Risk};
use crate::model::{Edit, Rule};
use crate::roster::Context;
use crate::store::{RegistryFaultKind, RegistryRecord};

/// Two clocks may differ by this much. A time further ahead usually has a wrong time zone.
const MAX_CLOCK_SKEW: Duration = Duration::from_mins(5);

pub fn check(context: &Context<'_>) -> Vec<RuleFinding> {
    let Some(registry) = context.data.map(|data| &data.registry) else { return Vec::new() };
    let Some(fault) = &registry.fault else {
        return registry
            .records
            .iter()
            .filter_map(|record| of_record(record, context.settings.clock))
            .collect();
    };
    let message = DataFinding::UnreadableRegistry { cause: fault.cause.clone() };
    let finding =
        RuleFinding::new(Rule::MalformedRegistry, fault.location.clone(), Fingerprint::default(), message)
            .label(DataLabel::FromHere)
            .help(DataAdvice::RegistryForm)
            .exact(r#"{"agents": []}"#);
    match fault.kind {
        RegistryFaultKind::Empty => {
            vec![finding.edit(FixSummary::ResetRegistry, Edit::RebuildRegistry, None)]
        }
        RegistryFaultKind::Damaged => {
            let risk = Risk::CutRecord;
            vec![finding.edit(FixSummary::SalvageRegistry, Edit::RebuildRegistry, Some(risk))]
        }
        RegistryFaultKind::Unreadable => Vec::new(),
    }
}

fn of_record(record: &RegistryRecord, clock: Clock) -> Option<RuleFinding> {
    let example = format!("\"dispatch_time\": \"{}\"", clock.now.strftime("%Y-%m-%dT%H:%M:%SZ"));
    let id = Name::from(record.id.as_deref().unwrap_or(""));
    let finding = |message| {
        RuleFinding::at_record(Rule::MalformedRegistry, record, message).label(DataLabel::ThisRecord)
    };
    Some(match (&record.id, record.dispatched, &record.dispatched_text) {
        (None, ..) => {
            finding(DataFinding::NoId).help(DataAdvice::GiveOne).exact(r#""agent_id": "p8-backend""#)
        }
        (_, None, None) => finding(DataFinding::NoTime { id }).help(DataAdvice::GiveOne).exact(example),
        (_, None, Some(written)) => finding(DataFinding::UnreadableTime { id, written: written.into() })
            .help(DataAdvice::WriteLike)
            .exact(example),
        (_, Some(time), _) if clock.since(time) < -MAX_CLOCK_SKEW => {
            finding(DataFinding::FutureTime { id, ahead: Elapsed(-clock.since(time)) })
                .help(DataAdvice::GiveOffset)
        }
        _ => return None,
    })
}
