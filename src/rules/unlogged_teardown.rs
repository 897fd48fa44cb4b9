//! R6: a teardown that the log does not have.

use super::commands;
use super::rule_finding::RuleFinding;
use crate::fix::reclaim;
use crate::messages::{DataAdvice, DataFinding, FixSummary, TranscriptLabel};
use crate::model::{Edit, Rule, StepKind};
use crate::roster::Context;

/// Other tools cut the log to this many lines.
const KEPT_LINES: usize = 200;

pub fn check(context: &Context<'_>) -> Vec<RuleFinding> {
    let Some(data) = context.usable_data() else { return Vec::new() };
    let findings = context.agents().filter_map(|(id, session, agent)| {
        let tracked = &context.tracked_agents[id];
        let signal = agent.released_by().filter(|step| {
            step.kind == StepKind::TornDown && !step.site.is_fenced && !agent.name().is_empty()
        })?;
        let time = context.time_of(signal, session, agent)?;
        let was_cut_off = data.log.line_count as usize >= KEPT_LINES && data.log.earliest > Some(time);
        // A cascade's lead that was never dispatched is the session itself, which had no record to log.
        let is_the_session = !agent.is_dispatched && agent.rank.level >= 9 && signal.is_cascade;
        if tracked.has_record_or_state_file()
            || was_cut_off
            || is_the_session
            || signal.is_dismissal
            || context.log_line(tracked).is_some()
        {
            return None;
        }
        let reason = signal.reason.as_deref().unwrap_or("released");
        let message = DataFinding::Unlogged { agent: agent.title() };
        let anchor = session.anchor(&signal.site).and(agent.name());
        let finding =
            RuleFinding::in_transcript(Rule::UnloggedTeardown, &signal.site.location, anchor, message)
                .about(id)
                .agent(agent.name())
                .label(TranscriptLabel::TornDown)
                .help(DataAdvice::CleanUpAfterSignal)
                .exact(commands::cleanup(context, tracked, reason));
        // A line with a guessed time could seem to release the agent that has the name now.
        let could_mislead = tracked.shares_name_with_record && signal.site.time.is_none();
        let session_id = session.transcript.session_ids.first().cloned();
        Some(match could_mislead {
            true => finding.fix(reclaim::fix(context, &[], reason)),
            false => finding.edit(
                FixSummary::LogTeardown { agent: agent.title() },
                Edit::LogTeardown { agent: agent.id(), reason: reason.to_owned(), session_id, time },
                None,
            ),
        })
    });
    findings.collect()
}
