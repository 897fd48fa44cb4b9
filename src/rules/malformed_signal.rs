//! A signal that lacks what the protocol needs of it.

use super::rule_finding::RuleFinding;
use crate::base::text;
use crate::messages::{List, SignalFault, TranscriptAdvice, TranscriptFinding, TranscriptLabel};
use crate::model::Rule;
use crate::protocol::{Signal, SignalKind};
use crate::roster::{Context, Incident};

pub fn check(context: &Context<'_>) -> Vec<RuleFinding> {
    let incidents = context.incidents().filter_map(|(root, session, incident)| {
        let Incident::Malformed { site, signal, target } = incident else { return None };
        let message =
            TranscriptFinding::MalformedSignal { target: target.into(), faults: List(signal.faults.clone()) };
        let (advice, line) = help(signal);
        let finding =
            RuleFinding::in_transcript(Rule::MalformedSignal, &site.location, session.anchor(site), message);
        Some(finding.about(root).agent(target.clone()).label(TranscriptLabel::Said).help(advice).exact(line))
    });
    incidents.collect()
}

fn help(signal: &Signal) -> (TranscriptAdvice, String) {
    let is_meant_as_teardown = signal.faults.contains(&SignalFault::DoesNotKeepAgent);
    let descendants = Some(signal.descendants.join(", ")).filter(|list| !list.is_empty());
    let (kind, detail) = match signal.kind {
        SignalKind::Reassign if !is_meant_as_teardown => {
            (signal.kind, signal.next_task.as_deref().unwrap_or("<task_id>"))
        }
        SignalKind::Cascade => (signal.kind, descendants.as_deref().unwrap_or("p8-*, p7-*")),
        _ => (SignalKind::Teardown, signal.reason.as_deref().unwrap_or("all_tasks_completed")),
    };
    let line = kind.line(&text::display_name(&signal.targets.join(", ")), &text::display_name(detail));
    let lacks_task = kind == SignalKind::Reassign && signal.next_task.is_none();
    (if lacks_task { TranscriptAdvice::SayInFullWithTask } else { TranscriptAdvice::SayInFull }, line)
}
