//! A registry, or a record in it, that cannot be read.

use super::{Raised, Rule};
use crate::data::{Record, RegistryFaultKind};
use crate::finding::Edit;
use crate::fingerprint::Fingerprint;
use crate::roster::Project;
use crate::time::{self, Clock, Duration};
use crate::words;

/// Clocks differ by this much, and time zones by more.
const TOLERATED_LEAD: Duration = Duration::from_mins(5);

pub fn check(project: &Project<'_>) -> Vec<Raised> {
    let Some(registry) = project.data.map(|data| &data.registry) else { return Vec::new() };
    let Some(fault) = &registry.fault else {
        return registry
            .records
            .iter()
            .filter_map(|record| of_record(record, project.settings.clock))
            .collect();
    };
    let message = format!("the registry cannot be read: {}", fault.cause);
    let finding = Raised::new(Rule::MalformedRegistry, fault.place.clone(), Fingerprint::default(), message)
        .label("from here")
        .help("no agent is judged or reclaimed until it parses; with no agents it reads\n{\"agents\": []}");
    match fault.kind {
        RegistryFaultKind::Empty => vec![finding.edit("write an empty registry", Edit::ResetRegistry, None)],
        RegistryFaultKind::Damaged => {
            let risk = "a record that is cut short would be left only in the backup";
            vec![finding.edit(
                "keep the whole records, and the damaged file as a backup",
                Edit::SalvageRegistry,
                Some(risk),
            )]
        }
        RegistryFaultKind::Unreadable => Vec::new(),
    }
}

fn of_record(record: &Record, clock: Clock) -> Option<Raised> {
    let example = format!("\"dispatch_time\": \"{}\"", clock.now.strftime("%Y-%m-%dT%H:%M:%SZ"));
    let id = words::name(record.id.as_deref().unwrap_or(""));
    let (message, help) = match (&record.id, record.dispatched, &record.dispatched_text) {
        (None, ..) => ("this record has no id".to_owned(), "give it one, such as\n\"agent_id\": \"p8-backend\"".to_owned()),
        (_, None, None) => (format!("{id} has no dispatch time, so it can never expire"), format!("give it one, such as\n{example}")),
        (_, None, Some(text)) => (format!("{id} has a dispatch time that cannot be read: {}", words::name(text)), format!("write it like\n{example}")),
        (_, Some(time), _) if clock.since(time) < -TOLERATED_LEAD => (
            format!("{id} has a dispatch time {} in the future", time::show_duration(-clock.since(time))),
            "local time may have been written as UTC; give it its real offset, or drop the offset and set `timezone`".to_owned(),
        ),
        _ => return None,
    };
    Some(Raised::at_record(Rule::MalformedRegistry, record, message).label("this record").help(help))
}
