//! An agent that returned and still holds its slot.

use super::rule_finding::RuleFinding;
use crate::base::text;
use crate::json;
use crate::messages::{TranscriptAdvice, TranscriptFinding, TranscriptLabel};
use crate::model::{Rule, StepKind};
use crate::roster::Context;

pub fn check(context: &Context<'_>) -> Vec<RuleFinding> {
    let findings = context.agents().filter_map(|(id, session, agent)| {
        let tool = agent.dispatch.close_tool?;
        let last = agent.steps.iter().rfind(|step| step.is_new_work() || step.kind == StepKind::Returned)?;
        // Closing an agent closes those that it dispatched.
        let parent = &session.agents[agent.parent];
        let is_closed = || {
            agent.is_closed
                || parent.is_closed
                || session.ancestors(agent.parent).any(|above| session.agents[above].is_closed)
        };
        if last.kind != StepKind::Returned || context.tracked_agents[id].expiry.is_none() || is_closed() {
            return None;
        }
        let message = TranscriptFinding::Unclosed { agent: agent.title() };
        let finding = RuleFinding::at_dispatch(Rule::UnclosedAgent, id, session, agent, message)?
            .related([(&last.site.location, TranscriptLabel::Returned)]);
        let target = json::quote(&text::display_name(&agent.id()));
        Some(finding.help(TranscriptAdvice::Close).exact(format!(r#"{tool}({{"target": {target}}})"#)))
    });
    findings.collect()
}
