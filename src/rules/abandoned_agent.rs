//! An agent that never came back.

use super::rule_finding::RuleFinding;
use crate::fix::reclaim;
use crate::messages::{Elapsed, TranscriptAdvice, TranscriptFinding, TranscriptLabel};
use crate::model::{AgentState, Evidence, Rule, StepKind};
use crate::roster::Context;

pub fn check(context: &Context<'_>) -> Vec<RuleFinding> {
    let findings = context.agents().filter_map(|(id, session, agent)| {
        let tracked = &context.tracked_agents[id];
        let has_ended = tracked.has_session_ended();
        let is_shown = match agent.dispatch.evidence {
            Evidence::None => false,
            Evidence::Partial => has_ended || session.went_on_without(agent, context.settings.ttl),
            Evidence::Full => true,
        };
        // Only a host's own records show that a task was not sent.
        let has_no_work = agent.is_kept_idle() && session.transcript.is_of_a_host();
        if agent.state != AgentState::Running || !is_shown || has_no_work || !tracked.is_lost() {
            return None;
        }
        let message = match tracked.activity.latest {
            Some(latest) if !has_ended => TranscriptFinding::AbandonedIdle {
                agent: agent.title(),
                idle: Elapsed(context.settings.clock.since(latest)),
            },
            _ => TranscriptFinding::AbandonedAtEnd { agent: agent.title() },
        };
        let last_work = agent
            .steps
            .iter()
            .rfind(|step| step.is_new_work())
            .filter(|step| step.kind != StepKind::Dispatched);
        let finding = RuleFinding::at_dispatch(Rule::AbandonedAgent, id, session, agent, message)?
            .related(last_work.map(|step| (&step.site.location, TranscriptLabel::GivenLastWork)))
            .help(TranscriptAdvice::CheckAbandoned);
        Some(finding.fix(reclaim::fix(context, &[id], "abandoned")))
    });
    findings.collect()
}
