//! Tool results that pass a size budget.

use super::{Raised, Rule};
use crate::roster::{Incident, Project, ROOT};

pub fn check(project: &Project<'_>) -> Vec<Raised> {
    let incidents = project.incidents().filter_map(|(root, session, incident)| {
        let Incident::OverBudget { mark, agent, bytes, is_total } = incident else { return None };
        let owner = if *agent == ROOT { "the lead".to_owned() } else { session.agents[*agent].title() };
        let (what, key, budget) = match is_total {
            true => (
                format!("the tool results of {owner} come to"),
                "max-total-result-bytes",
                project.settings.max_total_result_bytes?,
            ),
            false => (
                format!("a tool result of {owner} has"),
                "max-result-bytes",
                project.settings.max_result_bytes?,
            ),
        };
        let message = format!("{what} {bytes} bytes, over the budget of {budget}");
        let finding =
            Raised::in_transcript(Rule::ResultBudget, &mark.place, session.anchor(mark).and(key), message)
                .about(root + agent)
                .agent(session.agents[*agent].name())
                .label("this result crosses it");
        Some(finding.help(format!(
            "have the tool return less, or write to a file and return its path; or raise `{key}`"
        )))
    });
    incidents.collect()
}
