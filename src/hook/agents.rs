//! Registering agents as they start, and cleaning up after them as they stop.

use std::path::PathBuf;

use super::Call;
use crate::data::{self, Fields, Snapshot};
use crate::discover::Host;
use crate::error::Result;
use crate::fix::{Draft, Traces};
use crate::marker::name;
use crate::roster::Rank;
use crate::transcript::Identity;
use crate::words;

pub const RETURNED: &str = "returned";

/// `SubagentStart`, which fires again when an agent is resumed.
pub fn started(call: &Call) -> Result<()> {
    let lineage = call.lineage();
    let Some(agent) = lineage.first() else { return Ok(()) };
    let parent = lineage.get(1).map(|parent| parent.id.as_str());
    let own_rollout = call.payload.transcript.clone().filter(|_| call.host == Host::Codex);
    let fields = describe(call, agent, parent, own_rollout);
    call.update(|snapshot, draft| {
        let record = draft.records_of(&agent.id).last().copied();
        let reclaim = record.and_then(|record| Traces::new(snapshot).reclaim_record(record, RETURNED));
        match record.filter(|_| reclaim.is_some_and(|reclaim| !reclaim.is_logged)) {
            // New work starts the ceiling's clock again.
            Some(record) => {
                let fields = fields.clone().time(snapshot.time_key(record), draft.now());
                draft.registry.amend(snapshot, record, &fields);
            }
            None => draft.register(&agent.id, draft.now(), fields.clone()),
        }
        draft.keep_state_file(&agent.id);
    })
}

/// `PostToolUse` of a dispatch, which may come before the agent's start or after its stop.
pub fn dispatched(call: &Call) -> Result<()> {
    let (agent, caller) = (&call.payload.child, call.payload.agent_id.as_str());
    let fields = describe(call, agent, Some(caller), None);
    let is_over = call.payload.has_child_returned && !waits_for_signal(agent);
    call.update(|snapshot, draft| match draft.records_of(&agent.id).last().copied() {
        Some(record) if is_over => clean_up(snapshot, draft, record, agent),
        Some(record) => draft.registry.amend(snapshot, record, &fields),
        None if is_over || Traces::new(snapshot).latest_release(&agent.id).is_some() => {}
        None => {
            draft.register(&agent.id, draft.now(), fields.clone());
            draft.keep_state_file(&agent.id);
        }
    })
}

/// `SubagentStop`. Its id may be one that never started, such as a compaction's.
pub fn stopped(call: &Call) -> Result<()> {
    let lineage = call.lineage();
    let Some(agent) = lineage.first() else { return Ok(()) };
    call.update(|snapshot, draft| {
        let Some(&position) = draft.records_of(&agent.id).last() else { return };
        let record = &snapshot.registry.records[position];
        let [name, kind, description] =
            [&record.name, &record.kind, &record.description].map(|text| text.clone().unwrap_or_default());
        if waits_for_signal(agent)
            || waits_for_signal(&Identity { id: String::new(), name, kind, description })
        {
            let parent = lineage.get(1).map(|parent| parent.id.as_str());
            draft.registry.amend(snapshot, position, &identify(agent, parent));
            draft.keep_state_file(&agent.id);
        } else {
            clean_up(snapshot, draft, position, agent);
        }
    })
}

fn clean_up(snapshot: &Snapshot, draft: &mut Draft<'_>, record: usize, agent: &Identity) {
    let reclaim = Traces::new(snapshot).reclaim_record(record, RETURNED);
    // Claude Code names a foreground agent only once it has run, too late for its record.
    if let Some(line) = reclaim.and_then(|reclaim| draft.reclaim(&reclaim)) {
        draft.amend_line(line, |fields| fields.maybe("name", name_of(agent).as_deref()));
    }
}

fn name_of(agent: &Identity) -> Option<String> {
    let given = Some(agent.name.clone()).filter(|name| !name.is_empty());
    given.or_else(|| name::opening_name(&agent.description).map(str::to_lowercase))
}

pub fn label(agent: &Identity) -> Option<name::Level> {
    name::label_of(&agent.name, &agent.kind, &agent.description)
}

fn waits_for_signal(agent: &Identity) -> bool {
    Rank::root(false).child(label(agent)).waits_for_signal()
}

/// Only what is known, so that one event does not blank what another has written.
fn identify(agent: &Identity, parent: Option<&str>) -> Fields {
    let description = words::headline(&agent.description);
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

fn describe(call: &Call, agent: &Identity, parent: Option<&str>, own_rollout: Option<PathBuf>) -> Fields {
    let transcript = match call.host {
        Host::Codex => own_rollout,
        Host::Claude => {
            let session = call.payload.transcript.as_ref().filter(|_| data::is_file_safe(&agent.id));
            let name = format!("agent-{}.jsonl", agent.id);
            session.map(|session| session.with_extension("").join("subagents").join(name))
        }
    };
    let session_id = Some(call.payload.session_id.as_str()).filter(|id| !id.is_empty());
    let fields = identify(agent, parent).maybe("session_id", session_id);
    let fields = fields.maybe("transcript_path", transcript.as_deref().and_then(|path| path.to_str()));
    // A null takes the place of the host that a resumed session had before.
    fields.raw(
        "host",
        data::Host::of_this_hook(call.host.word()).map_or("null".to_owned(), |host| host.to_json()),
    )
}
