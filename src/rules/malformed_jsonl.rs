//! A line that is not one JSON value.

use super::{Raised, Rule};
use crate::finding::Edit;
use crate::input::Damage;
use crate::paths;
use crate::roster::Project;
use crate::time::Time;

const BASELINE_HELP: &str = "only the log is ever mended; repair this line by hand, or accept it with\nteardown check --write-baseline teardown-baseline.json";

pub fn check(project: &Project<'_>) -> Vec<Raised> {
    let raise = |damage: &Damage, modified: Option<Time>, file: &str| {
        if damage.is_unfinished && modified.is_some_and(|time| project.settings.clock.was_just_written(time))
        {
            return None;
        }
        let message = format!("this line is not one JSON value: {}", damage.cause);
        let label = if damage.cause.contains("stops") { "it ends here" } else { "from here" };
        Some(
            Raised::new(Rule::MalformedJsonl, damage.place.clone(), damage.anchor.and(file), message)
                .label(label)
                .help(BASELINE_HELP),
        )
    };
    let mut raised = Vec::new();
    for (session, root) in project.each_session() {
        let findings = session
            .transcript
            .damaged
            .iter()
            .filter_map(|(damage, modified)| raise(damage, *modified, &session.key));
        raised.extend(findings.map(|finding| Raised { is_history: true, ..finding.about(root) }));
    }
    let Some(data) = project.data else { return raised };
    // A transcript may lie in the data directory, and then both have read it.
    let reported: rustc_hash::FxHashSet<_> =
        raised.iter().map(|raised| raised.finding.place.path.clone()).collect();
    for (damage, modified) in data.damaged.iter().filter(|(damage, _)| !reported.contains(&damage.place.path))
    {
        raised.extend(raise(damage, *modified, &paths::file_name(&damage.place.path)));
    }
    for damage in &data.log.damaged {
        raised.extend(raise(damage, data.log.modified, crate::data::LOG).map(|finding| {
            let description = "keep the line's whole records, and move the rest to teardown.jsonl.rejected";
            finding.help("mend the log with\nteardown check --fix").edit(
                description,
                Edit::MendLine(damage.place.line.unwrap_or(1)),
                None,
            )
        }));
    }
    raised
}
