//! What runs after every tool call. For a registered agent it takes no lock, and reads only the state file.

use std::io;

use super::agents;
use super::context::{HookContext, LogScope};
use crate::engine;
use crate::hosts::Reply;
use crate::messages::{Action, Count, Error, HookMessage, List, Name, Noun, Result};
use crate::model::Rule;
use crate::store::{self, REGISTRY, RegistryRecord};
use crate::sys::user_state::OnceFlag;

pub fn beat(hook: &HookContext) -> Result<Reply> {
    let Some(agent) = &hook.event.agent else { return Ok(tell_of_stale(hook)) };
    let Some(path) = store::state_path(&hook.dir, &agent.id) else { return Ok(Reply::None) };
    let has_reappeared = match store::mark_active(&path, hook.settings.clock.now) {
        Ok(()) => hook.event.session_id.as_ref().is_some_and(|id| store::needs_session(&path, id)),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
            hook.dir.is_dir() && agents::was_presumed_over(&hook.load(LogScope::Agent(&agent.id)), &agent.id)
        }
        Err(cause) => return Err(Error::io(Action::Touch, &path, cause)),
    };
    if has_reappeared {
        agents::reappeared(hook)?;
    }
    Ok(Reply::None)
}

/// Tells the lead of stale agents, since only the lead can act on them.
fn tell_of_stale(hook: &HookContext) -> Reply {
    if hook.settings.severity(Rule::StaleAgent).is_none() || !hook.dir.join(REGISTRY).is_file() {
        return Reply::None;
    }
    let once_flag = |record: &RegistryRecord| {
        let [id, dispatched] =
            [&record.id, &record.dispatched_text].map(|text| text.as_deref().unwrap_or(""));
        OnceFlag::new(&[Rule::StaleAgent.name(), hook.session_id(), id, dispatched])
    };
    let is_news = |record: &RegistryRecord| {
        (hook.owns(record) || record.session_id.is_none()) && !once_flag(record).is_set()
    };
    let mut snapshot = hook.load(LogScope::Nothing);
    let stale = engine::expired(&mut snapshot, &hook.settings, is_news)
        .into_iter()
        .map(|record| &snapshot.registry.records[record]);
    let told = stale.filter(|record| once_flag(record).set().is_ok());
    let names: Vec<Name> =
        told.filter_map(|record| record.name.as_ref().or(record.id.as_ref()).map(Name::from)).collect();
    let message = match &names[..] {
        [] => return Reply::None,
        [name] => HookMessage::OneStale { name: name.clone() },
        _ => HookMessage::SeveralStale { agents: Count(names.len(), Noun::Agent), names: List(names) },
    };
    Reply::TellModel(message.to_string())
}
