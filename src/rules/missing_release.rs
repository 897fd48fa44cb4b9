//! R1: silence after an acceptance.

use super::{Raised, Rule, reclaim};
use crate::marker::SignalKind;
use crate::marker::name::normalise;
use crate::outcome::Turn;
use crate::roster::{Agent, Project, Session, Step};
use crate::words;

pub fn check(project: &Project<'_>) -> Vec<Raised> {
    let mut raised = Vec::new();
    for (member, session, agent) in project.agents() {
        for (acceptance, next_work) in unanswered(agent) {
            let anchor = session.anchor(&acceptance.mark).and(normalise(&agent.name()));
            let message = match next_work {
                Some(_) => format!("{} was accepted and given new work with no [REASSIGN]", agent.title()),
                None => format!("{} was accepted and never released", agent.title()),
            };
            // A later round of work has its own acceptance, and is not this finding's to reclaim.
            let reclaimed = if next_work.is_none() { vec![member] } else { Vec::new() };
            let finding =
                Raised::in_transcript(Rule::MissingRelease, &acceptance.mark.place, anchor, message)
                    .about(member)
                    .agent(agent.name())
                    .label("accepted here")
                    .related(agent.dispatch().map(|step| (&step.mark.place, "dispatched here".to_owned())))
                    .related(next_work.map(|step| (&step.mark.place, "given new work here".to_owned())))
                    .help(help(session, agent));
            raised.push(finding.fix(reclaim::fix(project, &reclaimed, "missing_release")));
        }
    }
    raised
}

/// Each acceptance that no signal answers, with the new work that ended its round, if another round was accepted.
fn unanswered(agent: &Agent) -> Vec<(&Step, Option<&Step>)> {
    let (mut missed, mut open) = (Vec::new(), None::<(&Step, Option<&Step>)>);
    for step in &agent.steps {
        match (step.turn, &mut open) {
            (Turn::TornDown, _) => return missed,
            (Turn::Reassigned | Turn::Rejected, _) => open = None,
            (Turn::Dispatched | Turn::Resumed, Some((_, next_work @ None))) => *next_work = Some(step),
            (Turn::Accepted, None | Some((_, Some(_)))) if step.owes_signal => {
                missed.extend(open.replace((step, None)))
            }
            _ => {}
        }
    }
    missed.extend(open.map(|(acceptance, _)| (acceptance, None)));
    missed
}

fn help(session: &Session, agent: &Agent) -> String {
    let mut handle = agent.handle();
    if handle.is_empty() {
        let mut siblings =
            session.known_agents().filter(|(_, other)| other.parent == agent.parent && other.is_live());
        handle = siblings
            .next()
            .filter(|_| siblings.next().is_none())
            .map_or("<agent>".to_owned(), |(_, only)| only.handle());
    }
    let handle = words::name(&handle);
    let teardown = SignalKind::Teardown.line(&handle, "all_tasks_completed");
    format!("say one of\n{teardown}\n{}", SignalKind::Reassign.line(&handle, "<task_id>"))
}
