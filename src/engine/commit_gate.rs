//! What a check at a commit leaves out of the sessions that are still going on.

use crate::model::Rule;
use crate::roster::{Context, ROOT};
use crate::rules::RuleFinding;

/// True for damage in a host's own files, and for a signal that its speaker has had no chance to say.
pub fn is_ignored_at_commit(context: &Context<'_>, found: &RuleFinding) -> bool {
    match found.finding.rule {
        Rule::MalformedJsonl => true,
        Rule::MissingRelease | Rule::UncascadedRotation => is_in_open_turn(context, found).unwrap_or(false),
        _ => false,
    }
}

fn is_in_open_turn(context: &Context<'_>, found: &RuleFinding) -> Option<bool> {
    let (session, agent) = context.tracked_agents[found.tracked?].agent?;
    let steps = agent.steps.iter().map(|step| &step.site);
    let site = steps
        .chain(session.rotations.iter().map(|rotation| &rotation.site))
        .find(|site| site.location == found.finding.location)?;
    let has_begun = match agent.parent {
        ROOT => session.transcript.open_turn.is_some_and(|began| site.time >= Some(began)),
        lead => session.agents[lead].in_flight,
    };
    // A session that was killed also ends in the middle of a turn.
    Some(has_begun && context.settings.clock.since(session.last_timestamp()?) <= context.settings.ttl)
}
