//! An agent that is done and still holds its slot, or its process.

use rustc_hash::{FxHashMap, FxHashSet};

use super::rule_finding::RuleFinding;
use crate::base::text;
use crate::json;
use crate::messages::{LeakAdvice, LeakFinding, LeakLabel, TranscriptAdvice};
use crate::model::{AgentState, Rule, Site, StepKind};
use crate::roster::{Agent, Clues, Context, Session, TrackedId};

pub fn check(context: &Context<'_>) -> Vec<RuleFinding> {
    let (alive, closed) = (living_teammates(context), closed_agents(context));
    let findings = context.agents().filter_map(|(id, session, agent)| {
        let tool = agent.dispatch.close_tool?;
        if agent.dispatch.is_teammate {
            alive.get(&id)?;
            return orphan(id, session, agent).or_else(|| teammate(context, id, session, agent));
        }
        let last = agent.steps.iter().rfind(|step| {
            step.is_new_work() || matches!(step.kind, StepKind::Returned | StepKind::Stopped)
        })?;

        if last.is_new_work() || context.tracked_agents[id].expiry.is_none() || closed.contains(&id) {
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

fn orphan(id: TrackedId, session: &Session, agent: &Agent) -> Option<RuleFinding> {
    let pid = session.orphans.iter().find(|orphan| orphan.name == agent.dispatch.name)?.pid;
    let message = LeakFinding::OrphanProcess { agent: agent.title(), pid };
    let finding = RuleFinding::at_dispatch(Rule::UnclosedAgent, id, session, agent, message)?;
    Some(finding.help(LeakAdvice::EndProcess).exact(format!("kill {pid}")))
}

fn teammate(context: &Context<'_>, id: TrackedId, session: &Session, agent: &Agent) -> Option<RuleFinding> {
    if context.tracked_agents[id].expiry.is_none() || agent.state == AgentState::Running {
        return None;
    }
    let Clues { shutdown_asked: asked, deletion_refused: refused, .. } = &agent.clues;
    let refused =
        refused.as_ref().filter(|refused| asked.as_ref().is_none_or(|asked| refused.time >= asked.time));
    let has_answered = |asked: &Site| !agent.in_flight && agent.last_activity > asked.time;
    let finding = |message| {
        let related = [(asked.as_ref(), LeakLabel::Asked), (refused, LeakLabel::Refused)];
        let related = related.into_iter().filter_map(|(site, label)| Some((&site?.location, label)));
        Some(RuleFinding::at_dispatch(Rule::UnclosedAgent, id, session, agent, message)?.related(related))
    };
    match asked {
        Some(asked) if refused.is_some() || has_answered(asked) => {
            let stop = format!(r#"TaskStop({{"task_id": {}}})"#, address(agent));
            Some(
                finding(LeakFinding::IgnoredShutdown { agent: agent.title() })?
                    .help(LeakAdvice::StopTask)
                    .exact(stop),
            )
        }
        None if session.went_on_without(agent, context.settings.ttl) => {
            Some(with_shutdown_help(finding(LeakFinding::NeverAsked { agent: agent.title() })?, agent))
        }
        _ => None,
    }
}

/// The teammates that the protocol has released and nobody has asked to shut down. The hooks do not wait for the TTL.
pub fn torn_down_teammates(context: &Context<'_>) -> Vec<RuleFinding> {
    let alive = living_teammates(context);
    let findings = context.agents().filter_map(|(id, session, agent)| {
        agent.dispatch.close_tool.filter(|_| agent.dispatch.is_teammate && agent.is_torn_down())?;
        let message = LeakFinding::TornDownAndAlive { agent: agent.title() };
        let finding = RuleFinding::at_dispatch(Rule::UnclosedAgent, id, session, agent, message)?;
        (agent.clues.shutdown_asked.is_none() && alive.contains(&id))
            .then(|| with_shutdown_help(finding, agent))
    });
    findings.collect()
}

/// A name is given again only once its last bearer is gone.
fn living_teammates(context: &Context<'_>) -> FxHashSet<TrackedId> {
    let is_alive = |agent: &Agent| {
        let is_stopped = agent.released_by().is_some_and(|step| step.kind == StepKind::Stopped);
        agent.dispatch.is_teammate && !agent.is_closed && !is_stopped && !agent.clues.has_lost_process
    };
    let of_session = |(session, root): (&Session, TrackedId)| {
        let bearers: FxHashMap<&str, usize> =
            session.agents.iter().enumerate().map(|(id, agent)| (&*agent.dispatch.name, id)).collect();
        bearers
            .into_values()
            .filter(|id| is_alive(&session.agents[*id]))
            .map(|id| root + id)
            .collect::<Vec<_>>()
    };
    context
        .each_session()
        .filter(|(session, _)| session.agents.iter().any(is_alive))
        .flat_map(of_session)
        .collect()
}

/// Closing an agent closes those that it dispatched, which come after it.
fn closed_agents(context: &Context<'_>) -> FxHashSet<TrackedId> {
    let mut closed = FxHashSet::default();
    for (session, root) in context.each_session() {
        for (id, agent) in session.agents.iter().enumerate() {
            if agent.is_closed || closed.contains(&(root + agent.parent)) {
                closed.insert(root + id);
            }
        }
    }
    closed
}

fn with_shutdown_help(finding: RuleFinding, agent: &Agent) -> RuleFinding {
    let request =
        format!(r#"SendMessage({{"to": {}, "message": {{"type": "shutdown_request"}}}})"#, address(agent));
    finding.help(LeakAdvice::AskToShutDown).exact(request)
}

fn address(agent: &Agent) -> String {
    json::quote(&text::display_name(&agent.handle()))
}
