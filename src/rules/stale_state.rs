//! A state file that nobody owns or touches.

use super::{Raised, Rule, reclaim};
use crate::data::StateFile;
use crate::fingerprint::Fingerprint;
use crate::place::Place;
use crate::roster::{Expiry, Project};
use crate::time::show_duration;
use crate::{paths, words};

pub fn check(project: &Project<'_>) -> Vec<Raised> {
    let findings =
        project.members.iter().enumerate().filter(|(_, member)| member.record.is_none()).filter_map(
            |(id, member)| {
                let (_, file) = member.state_file?;
                let Expiry::Idle(idle) = member.expiry? else { return None };
                let (name, ttl) =
                    (words::name(&paths::file_name(&file.path)), show_duration(project.settings.ttl));
                let message = format!(
                    "{name} has no record and has been idle for {}, past the TTL of {ttl}",
                    show_duration(idle)
                );
                let finding = at_file(Rule::StaleState, file, message)
                    .about(id)
                    .help(format!("log and delete it with\n{}", reclaim::command(project, "reap", &[])));
                Some(finding.fix(reclaim::fix(project, &[id], "orphan_reap")))
            },
        );
    findings.collect()
}

pub(super) fn at_file(rule: Rule, file: &StateFile, message: String) -> Raised {
    let anchor = Fingerprint::of(&[paths::file_name(&file.path).as_bytes()]);
    Raised::new(rule, Place::file(&file.path), anchor, message).agent(file.agent.clone().unwrap_or_default())
}
