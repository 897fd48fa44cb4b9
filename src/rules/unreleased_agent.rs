//! R1, with no words read: a P8 that came back and was left.

use rustc_hash::FxHashSet;

use super::missing_release;
use super::rule_finding::RuleFinding;
use crate::base::text;
use crate::fix::reclaim;
use crate::messages::{LeakLabel, TranscriptAdvice, TranscriptFinding};
use crate::model::{AgentState, Rule, StepKind};
use crate::protocol::SignalKind;
use crate::roster::{Agent, Context, Session, Step};

pub fn check(context: &Context<'_>) -> Vec<RuleFinding> {
    let is_on = |rule| context.settings.severity(rule).is_some();
    let mut found = Vec::new();
    for (session, root) in
        context.each_session().filter(|(it, _)| it.runs_protocol && it.transcript.is_of_a_host())
    {
        let rotations = session.rotations.iter().filter(|_| is_on(Rule::UncascadedRotation));
        let survivors: FxHashSet<_> = rotations.flat_map(|rotation| &rotation.survivors).collect();
        // An acceptance whose agent is not known may be of any of them.
        let is_missed =
            |agent: &Agent| is_on(Rule::MissingRelease) && !missing_release::unanswered(agent).is_empty();
        let has_missed_unknown = session.agents.iter().any(|agent| !agent.is_dispatched && is_missed(agent));
        for (id, agent) in session.known_agents().filter(|_| !has_missed_unknown) {
            let Some(returned) = left_after(session, agent) else { continue };
            if context.tracked_agents[root + id].expiry.is_none()
                || survivors.contains(&id)
                || is_missed(agent)
            {
                continue;
            }
            let message = TranscriptFinding::Unreleased { agent: agent.title() };
            let handle = text::display_name(&agent.handle());
            let finding = RuleFinding::at_dispatch(Rule::UnreleasedAgent, root + id, session, agent, message);
            found.extend(finding.map(|finding| {
                finding
                    .related([(&returned.site.location, LeakLabel::Returned)])
                    .help(TranscriptAdvice::SayOneOf)
                    .exact(SignalKind::Teardown.line(&handle, "all_tasks_completed"))
                    .exact(SignalKind::Reassign.line(&handle, "<task_id>"))
                    .fix(reclaim::fix(context, &[root + id], "missing_release"))
            }));
        }
    }
    found
}

/// The return of a lead's P8, if it has since been neither sent back nor signalled.
fn left_after<'a>(session: &Session, agent: &'a Agent) -> Option<&'a Step> {
    let lead = &session.agents[agent.parent];
    let is_owner = agent.rank.is_labelled && agent.rank.level == 8 && !agent.is_lookup;
    // With no lead, the plugin has the root hand its own P8 page to every helper.
    let has_lead = lead.rank.level >= 9 && (lead.acts_as_lead || lead.rank.is_labelled);
    let verdict =
        agent.steps.iter().rfind(|step| matches!(step.kind, StepKind::Accepted | StepKind::Rejected));
    let was_rejected = verdict.map_or(agent.is_rework, |step| step.kind == StepKind::Rejected);
    let is_excused = was_rejected || agent.is_deferred || agent.is_hibernating || agent.may_share_signal;
    let last = agent.steps.iter().rfind(|step| step.kind != StepKind::Accepted)?;
    (is_owner
        && has_lead
        && !is_excused
        && agent.state == AgentState::Returned
        && last.kind == StepKind::Returned)
        .then_some(last)
}
