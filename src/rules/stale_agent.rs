//! R4: a registered agent that has expired.

use super::{Raised, Rule, reclaim};
use crate::roster::{Expiry, Project};
use crate::time::show_duration;

pub fn check(project: &Project<'_>) -> Vec<Raised> {
    let findings = project.members.iter().enumerate().filter_map(|(id, member)| {
        let (_, record) = member.record?;
        let expiry = member.expiry?;
        let (measure, limit) = match expiry {
            Expiry::Idle(idle) => {
                (format!("has been idle for {}, past the TTL", show_duration(idle)), project.settings.ttl)
            }
            Expiry::Ceiling(age) => (
                format!("has been running for {}, past the ceiling", show_duration(age)),
                project.settings.ceiling?,
            ),
        };
        let message = format!("{} {measure} of {}", member.title(), show_duration(limit));
        let dispatch = member.agent.and_then(|(_, agent)| agent.dispatch());
        let finding = Raised::at_record(Rule::StaleAgent, record, message)
            .about(id)
            .label("still registered")
            .related(dispatch.map(|step| (&step.mark.place, "dispatched here".to_owned())))
            .help(format!("reclaim it with\n{}", reclaim::cleanup_command(project, member, expiry.reason())));
        Some(finding.fix(reclaim::fix(project, &[id], expiry.reason())))
    });
    findings.collect()
}
