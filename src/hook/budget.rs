//! Denies a dispatch that would break `agent-budget`.
//!
//! The calls of one message are asked about before any of their agents starts. So each call that is let through
//! leaves a reservation, which counts until the transcript shows its agent.

use rustc_hash::FxHashMap;

use super::context::{HookContext, LogScope};
use crate::base::time::{Duration, Time};
use crate::engine;
use crate::hosts::Reply;
use crate::messages::{HookMessage, Result};
use crate::model::{AgentState, HookMode, Rule, Settings};
use crate::roster::{Agent, TrackedId};
use crate::sys::user_state::Reservations;

/// A call that the user refuses never gets an agent, so its reservation has to lapse.
const RESERVATION_LIFETIME: Duration = Duration::from_mins(2);
const NUMBERED: &str = "number ";

pub fn before_dispatch(hook: &HookContext) -> Result<Reply> {
    let Settings { max_agents, max_dispatches, clock, .. } = hook.settings;
    if max_agents.or(max_dispatches).is_none()
        || hook.event.is_resume
        || hook.settings.severity(Rule::AgentBudget).is_none()
    {
        return Ok(Reply::None);
    }
    let started = started_calls(hook);
    let reservations = Reservations::lock(hook.session_id())?;
    // Where calls have no ids, a reservation is for the session's nth agent.
    let has_started = |call: &str| match call.strip_prefix(NUMBERED).and_then(|it| it.parse::<usize>().ok()) {
        Some(number) => number < started.len(),
        None => started.contains_key(call),
    };
    let is_waiting = |(call, time): &(String, Time)| {
        Some(call) != hook.event.call.as_ref()
            && !has_started(call)
            && clock.since(*time) < RESERVATION_LIFETIME
    };
    let mut waiting: Vec<(String, Time)> = reservations.read().into_iter().filter(is_waiting).collect();
    let call =
        hook.event.call.clone().unwrap_or_else(|| format!("{NUMBERED}{}", started.len() + waiting.len()));
    let is_used_up = |limit: &u32, started: usize| started + waiting.len() >= *limit as usize;
    let at_work = started.values().filter(|is_at_work| **is_at_work).count();
    let in_all = max_dispatches
        .filter(|limit| is_used_up(limit, started.len()))
        .map(|limit| HookMessage::TooManyDispatches { limit });
    let at_once = max_agents
        .filter(|limit| is_used_up(limit, at_work))
        .map(|limit| HookMessage::TooManyAtOnce { limit });
    Ok(match (in_all.or(at_once), hook.settings.hook_mode) {
        (Some(why), HookMode::Block) => Reply::Deny(why.to_string()),
        (Some(why), HookMode::Warn) => Reply::TellUser(why.to_string()),
        (None, _) => {
            waiting.push((call, clock.now));
            reservations.write(&waiting)?;
            Reply::None
        }
    })
}

/// The call of each agent that has really started, and whether the agent is at work.
fn started_calls(hook: &HookContext) -> FxHashMap<String, bool> {
    let root = hook.host.hooks.root_file(&hook.event);
    let Some(session) = root.and_then(|root| engine::read_session(&root, &hook.settings, None)) else {
        return FxHashMap::default();
    };
    engine::check_session(
        &session,
        Some(&hook.load(LogScope::Session(Some(&session)))),
        &hook.settings,
        |context, _| {
            let started = context
                .agents()
                .filter(|(_, _, agent)| !agent.dispatch.id.is_empty() || agent.state != AgentState::Running);
            let is_at_work = |id: TrackedId, agent: &Agent| {
                agent.state == AgentState::Running && !context.tracked_agents[id].is_lost()
            };
            started.map(|(id, _, agent)| (agent.dispatch.call.clone(), is_at_work(id, agent))).collect()
        },
    )
}
