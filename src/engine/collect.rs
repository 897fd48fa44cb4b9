//! Collects the rules' findings, and the counts and notes, into the `Outcome`.

use super::notes;
use super::options::Options;
use crate::fix;
use crate::messages::{FormatName, TranscriptAdvice};
use crate::model::{AgentState, Finding, Fix, HelpLine, Outcome};
use crate::roster::Context;
use crate::rules::RuleFinding;

/// False for a finding in a transcript that was read only to see who is at work.
fn is_wanted(context: &Context<'_>, found: &RuleFinding) -> bool {
    let session = found
        .tracked
        .and_then(|tracked| context.tracked_agents[tracked].agent)
        .filter(|_| found.is_in_transcript);
    session.is_none_or(|(session, _)| {
        session.is_selected && !session.unselected_forks.contains(&found.finding.location.path)
    })
}

fn is_settled(context: &Context<'_>, found: &RuleFinding) -> bool {
    found.is_in_transcript
        && context.data.is_some_and(|data| data.log.settled.contains(&found.finding.fingerprint))
}

pub fn is_open(context: &Context<'_>, found: &RuleFinding) -> bool {
    is_wanted(context, found) && !is_settled(context, found)
}

pub fn collect_findings(
    outcome: &mut Outcome,
    context: &Context<'_>,
    mut found: Vec<RuleFinding>,
    options: Options<'_>,
) {
    found.retain(|found| is_wanted(context, found));
    if options.needs_summaries {
        build_summaries(outcome, context, &found);
    }
    for session in context.sessions.iter().filter(|session| session.is_selected) {
        outcome.transcripts += 1 + session.transcript.forks.len() - session.unselected_forks.len();
        outcome.unknown_formats += usize::from(session.transcript.format == FormatName::OtherJsonl);
        outcome.agents += session.known_agents().count();
        outcome.problems.extend(session.transcript.problems.iter().cloned());
    }
    outcome.agents += context
        .tracked_agents
        .iter()
        .filter(|tracked| {
            tracked.has_record_or_state_file()
                && tracked.agent.is_none_or(|(session, _)| !session.is_selected)
        })
        .count();
    outcome.notes.extend(notes::collect(context));
    for found in found {
        if is_settled(context, &found) {
            outcome.settled += 1;
        } else {
            outcome.findings.push(with_possible_fix(context, found.finding));
        }
    }
}

/// A fix that cannot be carried out is not offered.
fn with_possible_fix(context: &Context<'_>, mut finding: Finding) -> Finding {
    let is_possible =
        |fix: &Fix| fix.worktree().is_some() || context.data.is_some_and(|data| fix::is_possible(data, fix));
    let is_impossible = finding.fix.take_if(|fix| !is_possible(fix)).is_some();
    if is_impossible && context.data.is_none() {
        finding.help.push(HelpLine::Prose(TranscriptAdvice::MakeDataDir.into()));
    }
    finding
}

fn build_summaries(outcome: &mut Outcome, context: &Context<'_>, found: &[RuleFinding]) {
    let mut summaries: Vec<_> =
        context.sessions.iter().map(|session| session.is_selected.then(|| session.summary())).collect();
    for (id, _, agent) in context.agents().filter(|(id, ..)| context.tracked_agents[*id].is_lost()) {
        if let Some((session, position)) = context.locate(id)
            && let Some((summary, positions)) = &mut summaries[session]
            && let Some(position) = positions[position]
        {
            summary.agents[position].has_no_outcome = agent.state == AgentState::Running;
        }
    }
    for found in found {
        let fingerprint = found.finding.fingerprint;
        for (session, agent) in
            found.tracked.iter().chain(&found.survivors).filter_map(|tracked| context.locate(*tracked))
        {
            let Some((summary, positions)) = &mut summaries[session] else { continue };
            if summary.findings.last() != Some(&fingerprint) {
                summary.findings.push(fingerprint);
            }
            if let Some(position) = positions[agent] {
                summary.agents[position].findings.push(fingerprint);
            }
        }
    }
    outcome.sessions.extend(summaries.into_iter().flatten().map(|(summary, _)| summary));
}
