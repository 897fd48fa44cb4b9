//! R3: what a released agent left behind.

use super::commands;
use super::rule_finding::RuleFinding;
use crate::fix::reclaim;
use crate::messages::{DataAdvice, DataFinding, DataLabel, TranscriptLabel};
use crate::model::Rule;
use crate::roster::{Context, Released};

pub fn check(context: &Context<'_>) -> Vec<RuleFinding> {
    let findings = context
        .tracked_agents
        .iter()
        .enumerate()
        .filter(|(_, tracked)| tracked.has_record_or_state_file())
        .filter_map(|(id, tracked)| {
            let (location, reason) = match context.release_of(tracked)? {
                Released::InTranscript(step, _) => (step.site.location.clone(), step.logged_reason()),
                Released::InLog(line) => (
                    context.data?.log_location(line.line),
                    Some(&*line.reason).filter(|reason| !reason.is_empty()).unwrap_or("released"),
                ),
            };
            let agent = tracked.title();
            let message = match (tracked.record, tracked.state_file) {
                (Some(_), Some(_)) => DataFinding::RecordAndFileRemain { agent },
                (Some(_), None) => DataFinding::RecordRemains { agent },
                (None, _) => DataFinding::FileRemains { agent },
            };
            let finding = match tracked.record {
                Some((_, record)) => RuleFinding::at_record(Rule::IncompleteCleanup, record, message),
                None => RuleFinding::at_file(Rule::IncompleteCleanup, tracked.state_file?.1, message),
            };
            let finding = finding
                .about(id)
                .label(DataLabel::LeftBehind)
                .related([(&location, TranscriptLabel::Released)])
                .help(DataAdvice::FinishCleanup)
                .exact(commands::cleanup(context, tracked, reason));
            Some(finding.fix(reclaim::fix(context, &[id], reason)))
        });
    findings.collect()
}
