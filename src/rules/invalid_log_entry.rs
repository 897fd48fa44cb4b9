//! A log line that is JSON and no log entry.

use super::{Raised, Rule};
use crate::finding::Edit;
use crate::roster::Project;
use crate::time;

pub fn check(project: &Project<'_>) -> Vec<Raised> {
    let findings = project.data.iter().flat_map(|data| &data.log.invalid).map(|entry| {
        let line = entry.place.line.unwrap_or(1);
        let finding = Raised::new(Rule::InvalidLogEntry, entry.place.clone(), entry.anchor, format!("this log line {}", entry.cause))
            .agent(entry.agent.clone().unwrap_or_default())
            .label("this entry");
        match entry.convertible {
            Some(ts) => finding
                .help(format!("write the time as ISO 8601\n\"ts\": \"{}\"", time::stamp(ts)))
                .edit("rewrite its `ts` as ISO 8601", Edit::ConvertTime(line, ts), None),
            None => finding
                .help("a teardown is logged as\n{\"agent\": \"p8-backend\", \"reason\": \"all_tasks_completed\", \"ts\": \"2026-06-15T12:00:00Z\"}")
                .edit("move the line to teardown.jsonl.rejected", Edit::SetAsideLine(line), Some("it may be the only record of a teardown")),
        }
    });
    findings.collect()
}
