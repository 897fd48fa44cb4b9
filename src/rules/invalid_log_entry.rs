//! A log line that is JSON and no log entry.

use super::rule_finding::RuleFinding;
use crate::base::time;
use crate::messages::{DataAdvice, DataLabel, FixSummary, Risk};
use crate::model::{Edit, Rule};
use crate::roster::Context;

const EXAMPLE: &str =
    r#"{"agent": "p8-backend", "reason": "all_tasks_completed", "ts": "2026-06-15T12:00:00Z"}"#;

pub fn check(context: &Context<'_>) -> Vec<RuleFinding> {
    let findings = context.data.iter().flat_map(|data| &data.log.invalid).map(|entry| {
        let line = entry.location.line.unwrap_or(1);
        let finding = RuleFinding::new(
            Rule::InvalidLogEntry,
            entry.location.clone(),
            entry.anchor,
            entry.cause.clone(),
        )
        .agent(entry.agent.clone().unwrap_or_default())
        .label(DataLabel::ThisEntry);
        match entry.convertible {
            Some(ts) => finding
                .help(DataAdvice::WriteIsoTime)
                .exact(format!(r#""ts": "{}""#, time::stamp(ts)))
                .edit(FixSummary::ConvertTime, Edit::ConvertTime(line, ts), None),
            None => finding.help(DataAdvice::LogForm).exact(EXAMPLE).edit(
                FixSummary::SetAsideLine,
                Edit::SetAsideLine(line),
                Some(Risk::OnlyRecordOfTeardown),
            ),
        }
    });
    findings.collect()
}
