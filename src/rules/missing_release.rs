//! R1: silence after an acceptance.

use super::rule_finding::RuleFinding;
use crate::base::text;
use crate::fix::reclaim;
use crate::messages::{TranscriptAdvice, TranscriptFinding, TranscriptLabel};
use crate::model::{Rule, StepKind};
use crate::protocol::{SignalKind, normalise};
use crate::roster::{Agent, Context, Session, Step};

pub fn check(context: &Context<'_>) -> Vec<RuleFinding> {
    let mut found = Vec::new();
    for (tracked, session, agent) in context.agents() {
        for (acceptance, next_work) in unanswered(agent) {
            let anchor = session.anchor(&acceptance.site).and(normalise(&agent.name()));
            let message = match next_work {
                Some(_) => TranscriptFinding::NewWorkWithoutReassign { agent: agent.title() },
                None => TranscriptFinding::NeverReleased { agent: agent.title() },
            };
            // If the agent went on to other work, this finding must not reclaim it.
            let reclaimed = if next_work.is_none() { vec![tracked] } else { Vec::new() };
            let handle = handle(session, agent);
            let finding =
                RuleFinding::in_transcript(Rule::MissingRelease, &acceptance.site.location, anchor, message)
                    .about(tracked)
                    .agent(agent.name())
                    .label(TranscriptLabel::Accepted)
                    .related(
                        agent.dispatch_step().map(|step| (&step.site.location, TranscriptLabel::Dispatched)),
                    )
                    .related(next_work.map(|step| (&step.site.location, TranscriptLabel::GivenNewWork)))
                    .help(TranscriptAdvice::SayOneOf)
                    .exact(SignalKind::Teardown.line(&handle, "all_tasks_completed"))
                    .exact(SignalKind::Reassign.line(&handle, "<task_id>"));
            found.push(finding.fix(reclaim::fix(context, &reclaimed, "missing_release")));
        }
    }
    found
}

/// Each acceptance that no signal answers. If the agent was later accepted again, also the new work in between.
pub fn unanswered(agent: &Agent) -> Vec<(&Step, Option<&Step>)> {
    let (mut missed, mut open) = (Vec::new(), None::<(&Step, Option<&Step>)>);
    for step in &agent.steps {
        match (step.kind, &mut open) {
            (StepKind::TornDown, _) => return missed,
            (StepKind::Reassigned | StepKind::Rejected, _) => open = None,
            (StepKind::Dispatched | StepKind::Resumed, Some((_, next_work @ None))) => {
                *next_work = Some(step)
            }
            (StepKind::Accepted, None | Some((_, Some(_)))) if step.owes_signal => {
                missed.extend(open.replace((step, None)))
            }
            _ => {}
        }
    }
    missed.extend(open.map(|(acceptance, _)| (acceptance, None)));
    missed
}

/// What the signal should call the agent. One with no name can only be its parent's only live child.
fn handle(session: &Session, agent: &Agent) -> String {
    let mut handle = agent.handle();
    if handle.is_empty() {
        let mut siblings =
            session.known_agents().filter(|(_, other)| other.parent == agent.parent && other.is_live());
        handle = siblings
            .next()
            .filter(|_| siblings.next().is_none())
            .map_or("<agent>".to_owned(), |(_, only)| only.handle());
    }
    text::display_name(&handle)
}
