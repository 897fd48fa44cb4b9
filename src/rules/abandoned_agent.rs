//! An agent that never came back.

use super::{Raised, Rule, reclaim};
use crate::outcome::{State, Turn};
use crate::roster::{Agent, Project, Session};
use crate::time::show_duration;
use crate::transcript::Evidence;

pub fn check(project: &Project<'_>) -> Vec<Raised> {
    let findings = project.agents().filter_map(|(id, session, agent)| {
        let member = &project.members[id];
        let has_ended = member.has_session_ended();
        let is_shown = match agent.brief.evidence {
            Evidence::None => false,
            Evidence::Partial => has_ended || went_on_without(project, session, agent),
            Evidence::Full => true,
        };
        if agent.state != State::Running || !is_shown || !(has_ended || member.expiry.is_some()) {
            return None;
        }
        let since = match member.activity.latest {
            Some(latest) if !has_ended => format!("it was last active {} ago", show_duration(project.settings.clock.since(latest))),
            _ => "its session has ended".to_owned(),
        };
        let message = format!("{} never returned and was never stopped; {since}", agent.title());
        let last_work = agent.steps.iter().rfind(|step| step.is_new_work()).filter(|step| step.turn != Turn::Dispatched);
        let finding = Raised::at_dispatch(Rule::AbandonedAgent, id, session, agent, message)?
            .related(last_work.map(|step| (&step.mark.place, "given its last work here".to_owned())))
            .help("see whether its work was done, and dispatch it again if not; in a live session, wait for it or stop it");
        Some(finding.fix(reclaim::fix(project, &[id], "abandoned")))
    });
    findings.collect()
}

/// A transcript that just stops may be a copy taken while the agent worked.
fn went_on_without(project: &Project<'_>, session: &Session, agent: &Agent) -> bool {
    let times = session.transcript.last_word.zip(agent.last_activity);
    times.is_some_and(|(last_word, last_seen)| last_word.duration_since(last_seen) > project.settings.ttl)
}
