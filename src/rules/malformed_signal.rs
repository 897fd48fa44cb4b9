//! A signal that lacks what the protocol needs of it.

use super::{Raised, Rule};
use crate::marker::{Signal, SignalKind};
use crate::roster::{Incident, Project};
use crate::words;

pub fn check(project: &Project<'_>) -> Vec<Raised> {
    let incidents = project.incidents().filter_map(|(root, session, incident)| {
        let Incident::Malformed { mark, signal, target } = incident else { return None };
        let message = format!("the signal for {} {}", words::name(target), words::list(&signal.faults));
        let finding =
            Raised::in_transcript(Rule::MalformedSignal, &mark.place, session.anchor(mark), message);
        Some(finding.about(root).agent(target.clone()).label("said here").help(help(signal)))
    });
    incidents.collect()
}

fn help(signal: &Signal) -> String {
    let is_meant_as_teardown = signal.faults.iter().any(|fault| fault.contains("keep_agent: false"));
    let descendants = Some(signal.descendants.join(", ")).filter(|list| !list.is_empty());
    let (kind, detail) = match signal.kind {
        SignalKind::Reassign if !is_meant_as_teardown => {
            (signal.kind, signal.next_task.as_deref().unwrap_or("<task_id>"))
        }
        SignalKind::Cascade => (signal.kind, descendants.as_deref().unwrap_or("p8-*, p7-*")),
        _ => (SignalKind::Teardown, signal.reason.as_deref().unwrap_or("all_tasks_completed")),
    };
    let line = kind.line(&words::name(&signal.targets.join(", ")), &words::name(detail));
    format!(
        "{}\n{line}",
        if detail == "<task_id>" { "say it in full, with the real task" } else { "say it in full" }
    )
}
