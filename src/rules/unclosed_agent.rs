//! An agent that returned and still holds its slot.

use super::{Raised, Rule};
use crate::outcome::Turn;
use crate::roster::Project;
use crate::{json, words};

pub fn check(project: &Project<'_>) -> Vec<Raised> {
    let findings =
        project.agents().filter(|(_, _, agent)| agent.brief.holds_slot).filter_map(|(id, session, agent)| {
            let last = agent.steps.iter().rfind(|step| step.is_new_work() || step.turn == Turn::Returned)?;
            // Closing an agent closes those that it dispatched.
            let parent = &session.agents[agent.parent];
            let is_closed = || {
                agent.is_closed
                    || parent.is_closed
                    || session.ancestors(agent.parent).any(|above| session.agents[above].is_closed)
            };
            if last.turn != Turn::Returned || project.members[id].expiry.is_none() || is_closed() {
                return None;
            }
            let message = format!("{} returned and was never closed, so it kept its slot", agent.title());
            let finding = Raised::at_dispatch(Rule::UnclosedAgent, id, session, agent, message)?
                .related([(&last.mark.place, "returned here".to_owned())]);
            let target = json::quote(&words::name(&agent.id()));
            Some(finding.help(format!(
                "once it has its result, the parent should call\nclose_agent({{\"target\": {target}}})"
            )))
        });
    findings.collect()
}
