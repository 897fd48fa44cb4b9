//! An agent that failed, whose parent was told that it completed.

use super::rule_finding::RuleFinding;
use crate::base::time::MINUTE;
use crate::messages::{LeakAdvice, LeakFinding, LeakLabel};
use crate::model::{AgentState, Rule};
use crate::roster::Context;

pub fn check(context: &Context<'_>) -> Vec<RuleFinding> {
    let findings = context.agents().filter_map(|(id, session, agent)| {
        let (error, (told, report)) = (agent.error.as_ref()?, agent.clues.told_complete.as_ref()?);
        // An earlier round of work may really have completed.
        let is_earlier = agent
            .last_activity
            .zip(told.time)
            .is_some_and(|(failed, told)| failed.duration_since(told) > MINUTE);
        let error_start = &error[..error.floor_char_boundary(24)];
        if is_earlier
            || agent.state == AgentState::Running
            || (!error.is_empty() && report.contains(error_start))
        {
            return None;
        }
        let message = LeakFinding::UnreportedFailure { agent: agent.title(), error: error.clone() };
        let finding = RuleFinding::at_dispatch(Rule::UnreportedFailure, id, session, agent, message)?;
        Some(finding.related([(&told.location, LeakLabel::Told)]).help(LeakAdvice::RedoWork))
    });
    findings.collect()
}
