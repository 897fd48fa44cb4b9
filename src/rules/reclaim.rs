//! The fix that most rules share: the protocol's cleanup, and whether it is safe.

use crate::finding::{Edit, Fix, Reclaim};
use crate::outcome::{State, Turn};
use crate::roster::{Member, MemberId, Project};
use crate::time::{MINUTE, show_duration};
use crate::{paths, words};

/// Removes what remains of each member. With nothing to remove, it only settles the finding.
pub fn fix(project: &Project<'_>, members: &[MemberId], reason: &str) -> Fix {
    let remaining: Vec<&Member<'_>> =
        members.iter().map(|id| &project.members[*id]).filter(|member| member.has_remains()).collect();
    let edit = |member: &&Member<'_>| {
        Edit::Reclaim(Reclaim {
            agent: member.id(),
            reason: reason.to_owned(),
            record: member.record.map(|(position, _)| position),
            state_file: member.state_file.map(|(position, _)| position),
            is_logged: project.log_line(member).is_some()
                || member.state_file.zip(project.data).is_some_and(|((_, file), data)| data.was_reaped(file)),
        })
    };
    let description = match remaining.as_slice() {
        [] => "settle this finding in the log".to_owned(),
        [Member { record: None, state_file: Some((_, file)), .. }] => {
            format!("log and delete {}", words::name(&paths::show(&file.path)))
        }
        [one] if one.state_file.is_some() => {
            format!("log {}, and remove its record and state file", one.title())
        }
        [one] => format!("log {} and remove its record", one.title()),
        several => format!(
            "log and remove {}",
            words::list(&several.iter().map(|member| member.title()).collect::<Vec<_>>())
        ),
    };
    let risk = remaining.iter().find_map(|member| risk(project, member));
    Fix { description, risk, edits: remaining.iter().map(edit).collect(), settles: Vec::new(), about: None }
}

/// Why removing the agent's record and state file might take them from under a working agent.
fn risk<'a>(project: &Project<'a>, member: &Member<'a>) -> Option<String> {
    let is_host_gone = member.record.is_some_and(|(_, record)| record.is_host_gone);
    if member.expiry.is_some()
        || is_host_gone
        || is_quiet_since_release(project, member)
        || is_quiet_since_acceptance(project, member)
    {
        return None;
    }
    let sign = match member.activity.latest {
        _ if member.activity.in_flight => "it is in the middle of a call".to_owned(),
        Some(latest) => format!("it was active {} ago", show_duration(project.settings.clock.since(latest))),
        None => "nothing says when it was last active".to_owned(),
    };
    Some(format!("{} may still be working: {sign}", member.title()))
}

fn is_quiet_since_release<'a>(project: &Project<'a>, member: &Member<'a>) -> bool {
    let Some(release) = project.release_of(member) else { return false };
    let agent = member.agent.map(|(_, agent)| agent);
    let has_finished =
        agent.is_some_and(|agent| agent.state != State::Running && agent.last_activity >= member.seen.latest);
    let is_at_work = member.seen.latest > Some(release.time()) && !has_finished;
    !is_at_work && !member.seen.in_flight && !agent.is_some_and(|agent| agent.works_on)
}

fn is_quiet_since_acceptance(project: &Project<'_>, member: &Member<'_>) -> bool {
    let Some((session, agent)) = member.agent else { return false };
    let last = agent.steps.iter().rfind(|step| {
        step.is_new_work() || matches!(step.turn, Turn::Accepted | Turn::Rejected | Turn::Messaged)
    });
    let accepted = last
        .filter(|step| step.turn == Turn::Accepted)
        .and_then(|step| project.time_of(step, session, agent));
    let is_quiet =
        |accepted| member.activity.latest.is_none_or(|latest| latest.duration_since(accepted) <= MINUTE);
    accepted.is_some_and(is_quiet) && !member.activity.in_flight
}

/// A registry command that acts on this project's data directory when it is run from here.
pub(super) fn command(project: &Project<'_>, name: &str, arguments: &[&str]) -> String {
    let dir = project.data.map(|data| paths::show(&data.dir));
    let dir = dir.filter(|dir| dir != "data" || project.settings.data_dir.is_some());
    let mut words = vec!["teardown", name];
    words.extend(dir.iter().flat_map(|dir| ["--data-dir", dir]));
    words.extend(arguments.iter().any(|argument| argument.starts_with('-')).then_some("--"));
    words.extend(arguments);
    let quoted = words.iter().map(|word| words::shell_word(&words::inert(word)).into_owned());
    quoted.collect::<Vec<_>>().join(" ")
}

pub(super) fn cleanup_command(project: &Project<'_>, member: &Member<'_>, reason: &str) -> String {
    command(project, "cleanup", &[&member.id(), reason])
}
