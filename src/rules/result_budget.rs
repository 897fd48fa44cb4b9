//! Tool results that pass a size budget.

use super::rule_finding::RuleFinding;
use crate::messages::{Title, TranscriptAdvice, TranscriptFinding, TranscriptLabel};
use crate::model::Rule;
use crate::roster::{Context, Incident, ROOT};

pub fn check(context: &Context<'_>) -> Vec<RuleFinding> {
    let incidents = context.incidents().filter_map(|(root, session, incident)| {
        let Incident::OverBudget { site, agent, bytes, is_total } = incident else { return None };
        let (owner, bytes) =
            (if *agent == ROOT { Title::Lead } else { session.agents[*agent].title() }, *bytes);
        let (key, message) = if *is_total {
            let budget = context.settings.max_total_result_bytes?;
            ("max-total-result-bytes", TranscriptFinding::TotalOverBudget { agent: owner, bytes, budget })
        } else {
            let budget = context.settings.max_result_bytes?;
            ("max-result-bytes", TranscriptFinding::ResultOverBudget { agent: owner, bytes, budget })
        };
        let finding = RuleFinding::in_transcript(
            Rule::ResultBudget,
            &site.location,
            session.anchor(site).and(key),
            message,
        )
        .about(root + agent)
        .agent(session.agents[*agent].name())
        .label(TranscriptLabel::CrossesBudget);
        Some(finding.help(TranscriptAdvice::ReturnLess { key }))
    });
    incidents.collect()
}
