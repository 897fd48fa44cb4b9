//! More agents than the budget allows, at once or in all.

use std::collections::BTreeSet;

use super::rule_finding::RuleFinding;
use crate::base::time::{Duration, Time};
use crate::messages::{LeakAdvice, LeakFinding, Title, TranscriptLabel};
use crate::model::{Rule, StepKind};
use crate::roster::{AgentId, Context, Session, Step};

pub fn check(context: &Context<'_>) -> Vec<RuleFinding> {
    let (settings, mut findings) = (context.settings, Vec::new());
    for (session, root) in context.each_session() {
        let mut raise =
            |position: Option<AgentId>, key: &'static str, message: &dyn Fn(Title) -> LeakFinding| {
                let agent = &session.agents[position?];
                let site = &agent.dispatch_step()?.site;
                let finding = RuleFinding::in_transcript(
                    Rule::AgentBudget,
                    &site.location,
                    session.anchor(site).and(key),
                    message(agent.title()),
                );
                let finding =
                    finding.about(root + position?).agent(agent.name()).label(TranscriptLabel::Dispatched);
                findings.push(finding.help(LeakAdvice::DispatchFewer { key }));
                Some(())
            };
        if let Some(limit) = settings.max_agents {
            raise(first_too_many(session, limit, settings.ttl), "max-agents", &|agent| {
                LeakFinding::TooManyAtOnce { agent, limit }
            });
        }
        if let Some(limit) = settings.max_dispatches {
            let mut dispatched =
                session.known_agents().filter(|(_, agent)| agent.is_dispatched).map(|(position, _)| position);
            raise(dispatched.nth(limit as usize), "max-dispatches", &|agent| {
                LeakFinding::TooManyDispatches { agent, limit }
            });
        }
    }
    findings
}

/// The first agent whose dispatch put more than `limit` to work.
fn first_too_many(session: &Session, limit: u32, ttl: Duration) -> Option<AgentId> {
    let steps = session
        .known_agents()
        .flat_map(|(position, agent)| agent.steps.iter().map(move |step| (step, position)));
    let mut steps: Vec<(&Step, AgentId)> = steps.collect();
    steps.sort_by_key(|(step, _)| step.order);
    // By last activity, so that an agent that never came back stops counting once it has expired.
    let mut at_work = BTreeSet::new();
    for (step, position) in steps {
        let entry = (session.agents[position].last_activity, position);
        match step.kind {
            _ if step.is_new_work() => _ = at_work.insert(entry),
            StepKind::Returned | StepKind::Stopped | StepKind::TornDown | StepKind::Accepted => {
                _ = at_work.remove(&entry)
            }
            _ => {}
        }
        let has_expired = |&(last, _): &(Option<Time>, AgentId)| {
            last.zip(step.site.time).is_some_and(|(last, now)| now.duration_since(last) > ttl)
        };
        while at_work.first().is_some_and(has_expired) {
            at_work.pop_first();
        }
        if step.kind == StepKind::Dispatched && at_work.len() > limit as usize {
            return Some(position);
        }
    }
    None
}
