//! R4: a registered agent that has expired.

use super::commands;
use super::rule_finding::RuleFinding;
use crate::fix::reclaim;
use crate::messages::{DataAdvice, DataFinding, DataLabel, Elapsed, TranscriptLabel};
use crate::model::Rule;
use crate::roster::{Context, Expiry};

pub fn check(context: &Context<'_>) -> Vec<RuleFinding> {
    let findings = context.tracked_agents.iter().enumerate().filter_map(|(id, tracked)| {
        let (_, record) = tracked.record?;
        let expiry = tracked.expiry?;
        let (agent, settings) = (tracked.title(), context.settings);
        let message = match expiry {
            Expiry::Idle(idle) => {
                DataFinding::PastTtl { agent, idle: Elapsed(idle), ttl: Elapsed(settings.ttl) }
            }
            Expiry::Ceiling(age) => {
                DataFinding::PastCeiling { agent, age: Elapsed(age), ceiling: Elapsed(settings.ceiling?) }
            }
        };
        let dispatch = tracked.agent.and_then(|(_, agent)| agent.dispatch_step());
        let finding = RuleFinding::at_record(Rule::StaleAgent, record, message)
            .about(id)
            .label(DataLabel::StillRegistered)
            .related(dispatch.map(|step| (&step.site.location, TranscriptLabel::Dispatched)))
            .help(DataAdvice::Reclaim)
            .exact(commands::cleanup(context, tracked, expiry.reason()));
        Some(finding.fix(reclaim::fix(context, &[id], expiry.reason())))
    });
    findings.collect()
}
