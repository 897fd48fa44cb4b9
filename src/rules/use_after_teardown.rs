//! Work for an agent that is gone.

use super::{Raised, Rule};
use crate::marker::SignalKind;
use crate::outcome::Turn;
use crate::roster::{Project, Session, Step};
use crate::words;

pub fn check(project: &Project<'_>) -> Vec<Raised> {
    let findings = project.agents().filter_map(|(member, session, agent)| {
        let mut steps = agent.steps.iter().filter(|step| !step.mark.is_fenced);
        let teardown = steps.find(|step| step.turn == Turn::TornDown)?;
        let mut uses = steps.filter(|step| {
            matches!(step.turn, Turn::Messaged | Turn::Reassigned)
                && !is_in_other_fork(session, teardown, step)
        });
        let first = uses.next()?;
        let message = format!("{} was given work after its teardown", agent.title());
        let line = SignalKind::Reassign.line(&words::name(&agent.handle()), "<task_id>");
        let anchor = session.anchor(&first.mark).and(agent.name());
        let finding = Raised::in_transcript(Rule::UseAfterTeardown, &first.mark.place, anchor, message)
            .about(member)
            .agent(agent.name())
            .label("given work here")
            .related([(&teardown.mark.place, "torn down here".to_owned())])
            .related(uses.map(|step| (&step.mark.place, "and again here".to_owned())));
        Some(finding.help(format!(
            "dispatch a new agent; or, to keep one, say this in place of its teardown\n{line}"
        )))
    });
    findings.collect()
}

/// One fork does not know what another said.
fn is_in_other_fork(session: &Session, teardown: &Step, step: &Step) -> bool {
    !session.transcript.forks.is_empty() && teardown.mark.place.path != step.mark.place.path
}
