//! What runs after every tool call. It takes no lock, and reads neither the log nor a transcript through.

use std::io;

use super::context::HookContext;
use crate::discover;
use crate::hosts::Reply;
use crate::messages::{Action, Count, Error, HookMessage, List, Name, Noun, Result};
use crate::model::Rule;
use crate::roster::Context;
use crate::store::{self, Parts, REGISTRY, RegistryRecord, Snapshot};
use crate::sys::user_state::OnceFlag;

pub fn beat(hook: &HookContext) -> Result<Reply> {
    let Some(agent) = &hook.event.agent else { return Ok(tell_of_stale(hook)) };
    let Some(path) = store::state_path(&hook.dir, &agent.id) else { return Ok(Reply::None) };
    match store::mark_active(&path, hook.settings.clock.now) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(Error::io(Action::Touch, &path, cause)),
        _ => Ok(Reply::None),
    }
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
    let mut snapshot = hook.load(Parts::REGISTRY);
    let stale =
        expired(hook, &mut snapshot, is_news).into_iter().map(|record| &snapshot.registry.records[record]);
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

/// The wanted records that have expired, even after a look at the end of each suspect's own transcript.
pub fn expired(
    hook: &HookContext,
    snapshot: &mut Snapshot,
    is_wanted: impl Fn(&RegistryRecord) -> bool,
) -> Vec<usize> {
    let judge = |snapshot: &Snapshot| -> Vec<usize> {
        let context = Context::join(&[], Some(snapshot), &hook.settings);
        context
            .tracked_agents
            .iter()
            .filter_map(|tracked| tracked.expiry.and(tracked.record))
            .map(|(at, _)| at)
            .collect()
    };
    let suspects = judge(snapshot);
    if !suspects.iter().any(|&record| is_wanted(&snapshot.registry.records[record])) {
        return Vec::new();
    }
    for suspect in suspects {
        let record = &mut snapshot.registry.records[suspect];
        let sign =
            record.transcript_path.as_ref().and_then(|path| discover::last_activity(path, &hook.settings));
        let seen = sign
            .and_then(|sign| if sign.in_flight { Some(hook.settings.clock.now) } else { sign.last_activity });
        record.heartbeat = record.heartbeat.max(seen);
    }
    judge(snapshot).into_iter().filter(|&record| is_wanted(&snapshot.registry.records[record])).collect()
}
