//! R3: what a released agent left behind.

use super::{Raised, Rule, reclaim, stale_state};
use crate::outcome::Turn;
use crate::roster::{Project, Released};

pub fn check(project: &Project<'_>) -> Vec<Raised> {
    let findings = project.members.iter().enumerate().filter(|(_, member)| member.has_remains()).filter_map(
        |(id, member)| {
            let (place, reason) = match project.release_of(member)? {
                Released::InTranscript(step, _) => {
                    let unsaid = if step.turn == Turn::Stopped { "stopped" } else { "released" };
                    (step.mark.place.clone(), step.reason.as_deref().unwrap_or(unsaid))
                }
                Released::InLog(line) => (
                    project.data?.log_place(line.line),
                    Some(&*line.reason).filter(|reason| !reason.is_empty()).unwrap_or("released"),
                ),
            };
            let remains = match (member.record, member.state_file) {
                (Some(_), Some(_)) => "its record and state file remain",
                (Some(_), None) => "it is still registered",
                (None, _) => "its state file remains",
            };
            let message = format!("{} was released, and {remains}", member.title());
            let finding = match member.record {
                Some((_, record)) => Raised::at_record(Rule::IncompleteCleanup, record, message),
                None => stale_state::at_file(Rule::IncompleteCleanup, member.state_file?.1, message),
            };
            let finding =
                finding.about(id).label("left behind").related([(&place, "released here".to_owned())]).help(
                    format!("finish the cleanup with\n{}", reclaim::cleanup_command(project, member, reason)),
                );
            Some(finding.fix(reclaim::fix(project, &[id], reason)))
        },
    );
    findings.collect()
}
