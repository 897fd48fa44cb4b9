//! An id that is registered twice.

use super::{Raised, Rule};
use crate::finding::Edit;
use crate::roster::Project;
use crate::words;

pub fn check(project: &Project<'_>) -> Vec<Raised> {
    let Some(data) = project.data else { return Vec::new() };
    let findings = project.duplicates.iter().map(|&(older, newest)| {
        let record = &data.registry.records[older];
        let id = words::name(record.id.as_deref().unwrap_or(""));
        Raised::at_record(Rule::DuplicateAgent, record, format!("{id} is registered twice"))
            .label("the older record")
            .related([(&data.registry.records[newest].place, "this one stands for the agent".to_owned())])
            .help("drop the older record with\nteardown check --fix")
            .edit(format!("drop the older record of {id}"), Edit::DropRecord(older), None)
    });
    findings.collect()
}
