//! Squaring the data directory with a session's transcript.

use super::Call;
use super::agents::RETURNED;
use crate::data::Snapshot;
use crate::engine;
use crate::fix::{self, Draft};
use crate::outcome::{State, Turn};
use crate::roster::{Member, Project, Session};
use crate::rules::{Rule, reclaim};

/// Cleans up after each agent that the session is done with, and logs each signal that left nothing behind.
pub fn with_transcript(call: &Call, session: &Session, snapshot: &Snapshot, draft: &mut Draft<'_>) {
    engine::judge_session(session, Some(snapshot), &call.settings, |project, raised| {
        for (id, member) in project.members.iter().enumerate().filter(|(_, member)| member.has_remains()) {
            let is_own = member.record.is_some_and(|(_, record)| call.owns(record));
            let Some(reason) = why_done(project, member, is_own) else { continue };
            let fix = reclaim::fix(project, &[id], reason);
            // The host's word is enough for what the hooks registered. Anything else may be a namesake's.
            if !is_at_work(call, member) && (is_own || fix.risk.is_none()) {
                draft.add(&fix);
            }
        }
        let unlogged = raised.iter().filter(|raised| raised.finding.rule == Rule::UnloggedTeardown);
        let unlogged =
            unlogged.filter(|raised| raised.member.is_none_or(|id| !is_at_work(call, &project.members[id])));
        for fix in unlogged.filter_map(|raised| raised.finding.fix.as_ref()) {
            if fix::is_possible(snapshot, fix) {
                draft.add(fix);
            }
        }
    });
}

fn why_done<'a>(project: &Project<'a>, member: &Member<'a>, is_own: bool) -> Option<&'a str> {
    let (_, agent) = member.agent?;
    let is_done = match is_own {
        true => !agent.is_live() || (agent.state != State::Running && project.log_line(member).is_some()),
        false => project.release_of(member).is_some(),
    };
    let reason = match agent.released_by() {
        Some(step) if step.turn == Turn::Stopped => "stopped",
        Some(step) => step.reason.as_deref().unwrap_or("released"),
        None => RETURNED,
    };
    is_done.then_some(reason)
}

fn is_at_work(call: &Call, member: &Member<'_>) -> bool {
    let agent = member.agent.map(|(_, agent)| agent);
    let ids = [Some(member.id()), agent.map(|agent| agent.id())];
    member.seen.in_flight || ids.iter().flatten().any(|id| call.payload.running.contains(id))
}
