//! Brings the data directory into line with a session's transcript.

use super::context::{HookContext, LogScope};
use crate::fix::{self, ChangeBuilder, reclaim};
use crate::messages::Result;
use crate::model::{AgentState, Rule};
use crate::roster::{Context, Session, TrackedAgent};
use crate::store::{REGISTRY, RETURNED, Snapshot};
use crate::{discover, engine};

/// Cleans up after each agent that the session is done with, and logs each signal that left nothing behind.
pub fn with_transcript(
    hook: &HookContext,
    session: &Session,
    snapshot: &Snapshot,
    builder: &mut ChangeBuilder<'_>,
) {
    engine::check_session(session, Some(snapshot), &hook.settings, |context, found| {
        for (id, tracked) in context
            .tracked_agents
            .iter()
            .enumerate()
            .filter(|(_, tracked)| tracked.has_record_or_state_file())
        {
            let is_own = tracked.record.is_some_and(|(_, record)| hook.owns(record));
            let Some(reason) = why_done(context, tracked, is_own) else { continue };
            let fix = reclaim::fix(context, &[id], reason);
            // Remove this session's own records always. Others may be of another agent, so need a safe fix.
            if !is_at_work(hook, tracked) && (is_own || fix.risk.is_none()) {
                builder.add(&fix);
            }
        }
        let unlogged = found
            .iter()
            .filter(|found| found.finding.rule == Rule::UnloggedTeardown && snapshot.dir == hook.dir);
        let unlogged = unlogged
            .filter(|found| found.tracked.is_none_or(|id| !is_at_work(hook, &context.tracked_agents[id])));
        for fix in unlogged.filter_map(|found| found.finding.fix.as_ref()) {
            if fix::is_possible(snapshot, fix) {
                builder.add(fix);
            }
        }
    });
}

/// Carries out the session's signals in the registries that the plugins' own scripts keep.
pub fn in_plugin_dirs(hook: &HookContext, session: &Session) -> Result<()> {
    let dirs =
        if session.markers == 0 { Vec::new() } else { discover::plugin_dirs(&hook.settings, &hook.project) };
    dirs.into_iter().filter(|dir| **dir != *hook.dir && dir.join(REGISTRY).is_file()).try_for_each(|dir| {
        hook.update_in(&dir.into(), LogScope::Session(Some(session)), |snapshot| {
            let mut builder = ChangeBuilder::new(snapshot, hook.settings.clock.again());
            with_transcript(hook, session, snapshot, &mut builder);
            builder.finish()
        })
    })
}

fn why_done<'a>(context: &Context<'a>, tracked: &TrackedAgent<'a>, is_own: bool) -> Option<&'a str> {
    let (_, agent) = tracked.agent?;
    let is_done = match is_own {
        true => {
            !agent.is_live() || (agent.state != AgentState::Running && context.log_line(tracked).is_some())
        }
        false => context.release_of(tracked).is_some(),
    };
    let reason = agent.released_by().map_or(RETURNED, |step| step.logged_reason());
    is_done.then_some(reason)
}

fn is_at_work(hook: &HookContext, tracked: &TrackedAgent<'_>) -> bool {
    let agent = tracked.agent.map(|(_, agent)| agent);
    let ids = [Some(tracked.id()), agent.map(|agent| agent.id())];
    tracked.seen.in_flight || ids.iter().flatten().any(|id| hook.event.running.contains(id))
}
