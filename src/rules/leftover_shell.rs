//! A background command that outlives the agent that started it.

use super::rule_finding::RuleFinding;
use crate::json;
use crate::messages::{LeakAdvice, LeakFinding, LeakLabel};
use crate::model::{AgentState, Rule, StepKind};
use crate::roster::Context;

pub fn check(context: &Context<'_>) -> Vec<RuleFinding> {
    let mut findings = Vec::new();
    for (id, session, agent) in context.agents() {
        let has_returned = agent.state != AgentState::Running
            && agent.steps.iter().any(|step| step.kind == StepKind::Returned);
        // When the host exits, it ends every command and records nothing.
        if !has_returned
            || context.tracked_agents[id].expiry.is_none()
            || !session.went_on_without(agent, context.settings.ttl)
        {
            continue;
        }
        for shell in agent.clues.shells.iter().filter(|shell| !session.ended_tasks.contains(&shell.id)) {
            let message = LeakFinding::Shell { agent: agent.title(), command: shell.command.clone() };
            let finding = RuleFinding::in_transcript(
                Rule::LeftoverShell,
                &shell.site.location,
                session.anchor(&shell.site),
                message,
            );
            let stop = format!(r#"TaskStop({{"task_id": {}}})"#, json::quote(&shell.id));
            findings.push(
                finding
                    .about(id)
                    .agent(agent.name())
                    .label(LeakLabel::Started)
                    .help(LeakAdvice::StopTask)
                    .exact(stop),
            );
        }
    }
    findings
}
