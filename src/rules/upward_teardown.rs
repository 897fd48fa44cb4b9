//! An agent that releases a peer or a superior.

use super::{Raised, Rule};
use crate::marker::SignalKind;
use crate::roster::{Incident, Project};
use crate::words;

pub fn check(project: &Project<'_>) -> Vec<Raised> {
    let incidents = project.incidents().filter_map(|(root, session, incident)| {
        let Incident::Upward { mark, speaker, target, name } = incident else { return None };
        let (by, of) = (&session.agents[*speaker], &session.agents[*target]);
        let relation = if by.rank.level == of.rank.level { "its peer" } else { "its superior" };
        let message = format!("{} cannot release {}, {relation}", by.title(), of.title());
        let line = SignalKind::Teardown.line(&words::name(&of.handle()), "all_tasks_completed");
        let finding =
            Raised::in_transcript(Rule::UpwardTeardown, &mark.place, session.anchor(mark).and(name), message)
                .about(root + speaker)
                .agent(by.name())
                .label("this has no effect")
                .related(
                    of.dispatch()
                        .map(|step| (&step.mark.place, format!("{} is a P{}", of.title(), of.rank.level))),
                );
        Some(finding.help(format!("only an agent above P{} can say\n{line}", of.rank.level)))
    });
    incidents.collect()
}
