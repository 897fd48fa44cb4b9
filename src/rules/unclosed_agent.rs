//! An agent that returned and still holds its slot.

use super::rule_finding::RuleFinding;
use crate::base::text;
use crate::json;
use crate::messages::{LeakFinding, LeakLabel, TranscriptAdvice};
use crate::model::{Rule, StepKind};
use crate::roster::Context;

pub fn check(context: &Context<'_>) -> Vec<RuleFinding> {
    let findings = context.agents().filter_map(|(id, session, agent)| {
        let tool = agent.dispatch.close_tool?;
        let last = agent.steps.iter().rfind(|step| {
            step.is_new_work() || matches!(step.kind, StepKind::Returned | StepKind::Stopped)
        })?;
        // Closing an agent closes those that it dispatched.
        let parent = &session.agents[agent.parent];
        let is_closed = || {
            agent.is_closed
                || parent.is_closed
                || session.ancestors(agent.parent).any(|above| session.agents[above].is_closed)
        };
        if last.is_new_work() || context.tracked_agents[id].expiry.is_none() || is_closed() {
            return None;
        }
        let (message, label) = match last.kind {
            StepKind::Returned => (LeakFinding::Unclosed { agent: agent.title() }, LeakLabel::Returned),
            _ => (LeakFinding::UnclosedAfterInterrupt { agent: agent.title() }, LeakLabel::Interrupted),
        };
        let finding = RuleFinding::at_dispatch(Rule::UnclosedAgent, id, session, agent, message)?
            .related([(&last.site.location, label)]);
        let target = json::quote(&text::display_name(&agent.id()));
        Some(finding.help(TranscriptAdvice::Close).exact(format!(r#"{tool}({{"target": {target}}})"#)))
    });
    findings.collect()
}
