//! Registering agents as they start, and cleaning up after them as they stop.

use std::path::Path;

use super::context::{HookContext, LogScope};
use crate::base::text;
use crate::engine;
use crate::fix::{AgentIndex, ChangeBuilder};
use crate::json::Fields;
use crate::messages::Result;
use crate::model::{Dispatch, Identity};
use crate::protocol::{name, normalise};
use crate::roster::{ROOT, Rank};
use crate::store::{ORPHAN_REAP, RETURNED, Snapshot, TTL_EXPIRED};

/// An agent starts. The event comes again when it is resumed.
pub fn started(hook: &HookContext) -> Result<()> {
    let ancestors = hook.ancestors();
    let Some(agent) = ancestors.first() else { return Ok(()) };
    take_up_work(hook, agent, &describe(hook, agent, ancestors.get(1).map(|parent| parent.id.as_str())))
}

/// A call has given an agent new work. `target` is its id, its name or its path.
pub fn resumed(hook: &HookContext, target: &str) -> Result<()> {
    let root = hook.host.hooks.root_file(&hook.event);
    let Some(session) = root.as_deref().and_then(|root| engine::read_session(root, &hook.settings, None))
    else {
        return Ok(());
    };
    let key = normalise(target.rsplit('/').next().unwrap_or(target));
    let Some((_, agent)) = session.known_agents().filter(|(_, agent)| agent.keys().contains(&key)).last()
    else {
        return Ok(());
    };
    let Dispatch { name, kind, description, .. } = agent.dispatch.clone();
    let identity = Identity { id: agent.id(), name, kind, description };
    let parent = (agent.parent != ROOT).then(|| session.agents[agent.parent].id());
    let fields = describe(hook, &identity, parent.as_deref());
    take_up_work(hook, &identity, &fields.maybe("transcript_path", root.as_deref().and_then(Path::to_str)))
}

/// An agent calls a tool in another session than its record names, or after it was taken for done or dead.
pub fn reappeared(hook: &HookContext) -> Result<()> {
    let ancestors = hook.ancestors();
    let Some(agent) = ancestors.first() else { return Ok(()) };
    let fields = describe(hook, agent, ancestors.get(1).map(|parent| parent.id.as_str()));
    hook.update(LogScope::Agent(&agent.id), |snapshot, builder| {
        match builder.records_of(&agent.id).last() {
            Some(&record) => builder.registry.amend(&snapshot.registry, record, &fields),
            None if was_presumed_over(snapshot, &agent.id) => {
                builder.register(&agent.id, builder.now(), fields.clone())
            }
            None => return,
        }
        builder.keep_state_file(&agent.id, hook.event.session_id.as_deref());
    })
}

/// False for an agent that was released on purpose, and for one that never started, such as a compaction's.
pub fn was_presumed_over(snapshot: &Snapshot, id: &str) -> bool {
    let release = AgentIndex::new(snapshot).latest_release(id);
    release.is_some_and(|release| {
        release.tells_of_end() || [RETURNED, TTL_EXPIRED, ORPHAN_REAP].contains(&&*release.reason)
    })
}

fn take_up_work(hook: &HookContext, agent: &Identity, fields: &Fields) -> Result<()> {
    hook.update(LogScope::Agent(&agent.id), |snapshot, builder| {
        let record = builder.records_of(&agent.id).last().copied();
        let reclaim = record.and_then(|record| AgentIndex::new(snapshot).reclaim_record(record, RETURNED));
        match record.filter(|_| reclaim.is_some_and(|reclaim| !reclaim.is_logged)) {
            // New work starts the ceiling's clock again.
            Some(record) => {
                let fields = fields.clone().time(snapshot.registry.time_key(record), builder.now());
                builder.registry.amend(&snapshot.registry, record, &fields);
            }
            None => builder.register(&agent.id, builder.now(), fields.clone()),
        }
        builder.keep_state_file(&agent.id, hook.event.session_id.as_deref());
    })
}

/// A dispatch call has returned. This may come before the agent's start or after its stop.
pub fn dispatched(hook: &HookContext) -> Result<()> {
    let (agent, caller) = (&hook.event.child, hook.event.agent.as_ref());
    let fields = describe(hook, agent, caller.map(|caller| caller.id.as_str()));
    let is_over = hook.event.has_child_returned && !waits_for_signal(agent);
    hook.update(LogScope::Agent(&agent.id), |snapshot, builder| {
        match builder.records_of(&agent.id).last().copied() {
            Some(record) if is_over => clean_up(snapshot, builder, record, agent),
            Some(record) => builder.registry.amend(&snapshot.registry, record, &fields),
            None if is_over || AgentIndex::new(snapshot).latest_release(&agent.id).is_some() => {}
            None => {
                builder.register(&agent.id, builder.now(), fields.clone());
                builder.keep_state_file(&agent.id, hook.event.session_id.as_deref());
            }
        }
    })
}

/// An agent stops. Its id may be one that never started, such as a compaction's.
pub fn stopped(hook: &HookContext) -> Result<()> {
    let ancestors = hook.ancestors();
    let Some(agent) = ancestors.first() else { return Ok(()) };
    hook.update(LogScope::Agent(&agent.id), |snapshot, builder| {
        let Some(&position) = builder.records_of(&agent.id).last() else { return };
        let record = &snapshot.registry.records[position];
        let [name, kind, description] =
            [&record.name, &record.kind, &record.description].map(|text| text.clone().unwrap_or_default());
        if waits_for_signal(agent)
            || waits_for_signal(&Identity { id: String::new(), name, kind, description })
        {
            let parent = ancestors.get(1).map(|parent| parent.id.as_str());
            builder.registry.amend(&snapshot.registry, position, &identify(agent, parent));
            builder.keep_state_file(&agent.id, hook.event.session_id.as_deref());
        } else {
            clean_up(snapshot, builder, position, agent);
        }
    })
}

fn clean_up(snapshot: &Snapshot, builder: &mut ChangeBuilder<'_>, record: usize, agent: &Identity) {
    let reclaim = AgentIndex::new(snapshot).reclaim_record(record, RETURNED);
    // A host may name a foreground agent only once it has run, too late for its record.
    if let Some(line) = reclaim.and_then(|reclaim| builder.reclaim(&reclaim)) {
        builder.amend_line(line, |fields| fields.maybe("name", name_of(agent).as_deref()));
    }
}

fn name_of(agent: &Identity) -> Option<String> {
    let given = Some(agent.name.clone()).filter(|name| !name.is_empty());
    given.or_else(|| name::opening_name(&agent.description).map(str::to_lowercase))
}

pub fn declared_level(agent: &Identity) -> Option<name::Level> {
    name::declared_level_of(&agent.name, &agent.kind, &agent.description)
}

fn waits_for_signal(agent: &Identity) -> bool {
    Rank::root(false).child(declared_level(agent)).waits_for_signal()
}

/// The fields that are known. Leaving the others out keeps what an earlier event wrote.
fn identify(agent: &Identity, parent: Option<&str>) -> Fields {
    let description = text::first_line(&agent.description);
    let name = name_of(agent).unwrap_or_default();
    let known = [
        ("name", name.as_str()),
        ("agent_type", &agent.kind),
        ("description", &description),
        ("parent", parent.unwrap_or("")),
    ];
    known
        .into_iter()
        .filter(|(_, text)| !text.is_empty())
        .fold(Fields::default(), |all, (key, text)| all.text(key, text))
}

fn describe(hook: &HookContext, agent: &Identity, parent: Option<&str>) -> Fields {
    let (transcript, session_id) =
        (hook.host.hooks.agent_file(&hook.event, &agent.id), hook.event.session_id.as_deref());
    let fields = identify(agent, parent).maybe("session_id", session_id);
    let fields = fields.maybe("transcript_path", transcript.as_deref().and_then(|path| path.to_str()));
    // Write null if the process is unknown, to replace the one that a resumed session had before.
    fields.raw("host", hook.host_process().map_or("null".to_owned(), |host| host.to_json()))
}
