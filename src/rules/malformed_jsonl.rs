//! A line that is not one JSON value.

use super::rule_finding::RuleFinding;
use crate::base::paths;
use crate::base::time::Time;
use crate::input::Damage;
use crate::messages::{DataAdvice, DataFinding, DataLabel, FixSummary, JsonFault};
use crate::model::{Edit, Rule};
use crate::roster::Context;
use crate::store::LOG;

pub fn check(context: &Context<'_>) -> Vec<RuleFinding> {
    let raise = |damage: &Damage, modified: Option<Time>, file: &str| {
        if damage.is_unfinished && modified.is_some_and(|time| context.settings.clock.was_just_written(time))
        {
            return None;
        }
        let message = DataFinding::MalformedLine { cause: damage.cause.clone() };
        let label = if matches!(damage.cause, JsonFault::Unfinished) {
            DataLabel::EndsHere
        } else {
            DataLabel::FromHere
        };
        Some(
            RuleFinding::new(Rule::MalformedJsonl, damage.location.clone(), damage.anchor.and(file), message)
                .label(label),
        )
    };
    let for_baseline = |finding: RuleFinding| {
        finding
            .help(DataAdvice::RepairOrBaseline)
            .exact("teardown check --write-baseline teardown-baseline.json")
    };
    let mut found = Vec::new();
    for (session, root) in context.each_session() {
        let findings = session
            .transcript
            .damaged
            .iter()
            .filter_map(|(damage, modified)| raise(damage, *modified, &session.key));
        found.extend(
            findings
                .map(|finding| RuleFinding { is_in_transcript: true, ..for_baseline(finding).about(root) }),
        );
    }
    let Some(data) = context.data else { return found };
    // A transcript may lie in the data directory, and then both have read it.
    let reported: rustc_hash::FxHashSet<_> =
        found.iter().map(|found| found.finding.location.path.clone()).collect();
    for (damage, modified) in
        data.damaged.iter().filter(|(damage, _)| !reported.contains(&damage.location.path))
    {
        found.extend(raise(damage, *modified, &paths::file_name(&damage.location.path)).map(for_baseline));
    }
    for damage in &data.log.damaged {
        found.extend(raise(damage, data.log.modified, LOG).map(|finding| {
            finding.help(DataAdvice::RepairLog).exact("teardown check --fix").edit(
                FixSummary::RepairLine,
                Edit::RepairLine(damage.location.line.unwrap_or(1)),
                None,
            )
        }));
    }
    found
}
