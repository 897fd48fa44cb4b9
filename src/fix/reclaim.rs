//! The fix that most rules share: the protocol's cleanup, and whether it is safe.

use crate::base::paths;
use crate::base::time::MINUTE;
use crate::messages::{Elapsed, FixSummary, Risk};
use crate::model::{AgentState, Edit, Fix, Reclaim, StepKind};
use crate::roster::{Context, Released, TrackedAgent, TrackedId};

/// Removes each agent's record and state file. With nothing to remove, it only settles the finding.
pub fn fix(context: &Context<'_>, tracked_agents: &[TrackedId], reason: &str) -> Fix {
    let remaining: Vec<&TrackedAgent<'_>> = tracked_agents
        .iter()
        .map(|id| &context.tracked_agents[*id])
        .filter(|tracked| tracked.has_record_or_state_file())
        .collect();
    let edit = |tracked: &&TrackedAgent<'_>| {
        Edit::Reclaim(Reclaim {
            agent: tracked.id(),
            reason: reason.to_owned(),
            record: tracked.record.map(|(position, _)| position),
            state_file: tracked.state_file.map(|(position, _)| position),
            is_logged: context.log_line(tracked).is_some()
                || tracked
                    .state_file
                    .zip(context.data)
                    .is_some_and(|((_, file), data)| data.was_reaped(file)),
        })
    };
    let summary = match remaining.as_slice() {
        [] => FixSummary::Settle,
        [TrackedAgent { record: None, state_file: Some((_, file)), .. }] => {
            FixSummary::DeleteFile { file: paths::show(&file.path).into() }
        }
        [one] if one.state_file.is_some() => FixSummary::RemoveRecordAndFile { agent: one.title() },
        [one] => FixSummary::RemoveRecord { agent: one.title() },
        several => {
            FixSummary::RemoveSeveral { agents: several.iter().map(|tracked| tracked.title()).collect() }
        }
    };
    let risk = remaining.iter().find_map(|tracked| risk(context, tracked));
    Fix { summary, risk, edits: remaining.iter().map(edit).collect(), settles: Vec::new(), about: None }
}

/// Why removing the agent's record and state file might take them from under a working agent.
fn risk<'a>(context: &Context<'a>, tracked: &TrackedAgent<'a>) -> Option<Risk> {
    let is_host_gone = tracked.record.is_some_and(|(_, record)| record.is_host_gone());
    if tracked.expiry.is_some()
        || is_host_gone
        || is_quiet_since_release(context, tracked)
        || is_quiet_since_acceptance(context, tracked)
    {
        return None;
    }
    let agent = tracked.title();
    Some(match tracked.activity.latest {
        _ if tracked.activity.in_flight => Risk::InCall { agent },
        Some(latest) => Risk::RecentlyActive { agent, idle: Elapsed(context.settings.clock.since(latest)) },
        None => Risk::ActivityUnknown { agent },
    })
}

fn is_quiet_since_release<'a>(context: &Context<'a>, tracked: &TrackedAgent<'a>) -> bool {
    let Some(release) = context.release_of(tracked) else { return false };
    let agent = tracked.agent.map(|(_, agent)| agent);
    let has_finished = agent.is_some_and(|agent| {
        agent.state != AgentState::Running && agent.last_activity >= tracked.seen.latest
    });
    let is_at_work = tracked.seen.latest > Some(release.time()) && !has_finished;
    // A heartbeat may come a moment after the release, with the agent's last call.
    let heartbeat = tracked
        .record
        .and_then(|(_, record)| record.heartbeat)
        .max(tracked.state_file.map(|(_, file)| file.time));
    let finished = agent.filter(|_| has_finished).and_then(|agent| agent.last_activity);
    let quiet_from = finished.map_or(release.time(), |finished| finished.max(release.time()));
    // A signal with no time stamp has only its file's time, which is too rough to set against a heartbeat.
    let is_stamped = !matches!(release, Released::InTranscript(step, _) if step.site.time.is_none());
    let has_heartbeat = is_stamped && heartbeat.is_some_and(|beat| beat.duration_since(quiet_from) > MINUTE);
    !is_at_work
        && !has_heartbeat
        && !tracked.seen.in_flight
        && !agent.is_some_and(|agent| agent.active_after_release)
}

fn is_quiet_since_acceptance(context: &Context<'_>, tracked: &TrackedAgent<'_>) -> bool {
    let Some((session, agent)) = tracked.agent else { return false };
    let last = agent.steps.iter().rfind(|step| {
        step.is_new_work()
            || matches!(step.kind, StepKind::Accepted | StepKind::Rejected | StepKind::Messaged)
    });
    let accepted = last
        .filter(|step| step.kind == StepKind::Accepted)
        .and_then(|step| context.time_of(step, session, agent));
    let is_quiet =
        |accepted| tracked.activity.latest.is_none_or(|latest| latest.duration_since(accepted) <= MINUTE);
    accepted.is_some_and(is_quiet) && !tracked.activity.in_flight
}
