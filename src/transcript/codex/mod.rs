//! Codex: rollouts with either version of the agent tools, early rollouts, and `codex exec --json`.

mod exec;
mod header;
mod inherited;
mod rollout;
mod tools;

pub use exec::read_exec;
pub use header::{Header, find_rollout, lineage};
use rustc_hash::FxHashMap;

use self::inherited::History;
use super::event::{Event, Kind, Who};
use super::family::map_files;
use super::member::Member;
use super::session::{Format, Transcript};
use super::weave::{Part, weave};
use crate::config::Settings;
use crate::json::Json;

pub fn recognise(record: Json<'_>) -> Option<Format> {
    let [kind, payload, item, thread, record_type, call] =
        record.pick(["type", "payload", "item", "thread_id", "record_type", "call_id"]);
    match &*kind.text() {
        "session_meta" | "response_item" | "event_msg" | "turn_context" if payload.is_object() => {
            Some(Format::Codex)
        }
        "function_call" if call.is_string() => Some(Format::Codex),
        "thread.started" if thread.is_string() => Some(Format::CodexExec),
        "item.started" | "item.completed" if item.is_object() => Some(Format::CodexExec),
        "" if record_type.text() == "state" || Header::of(record).is_some() => Some(Format::Codex),
        _ => None,
    }
}

pub fn read(members: &[Member], settings: &Settings) -> Transcript {
    let histories = inherited::histories(members, settings);
    let mut members: Vec<&Member> = members.iter().collect();
    // A fork stamps what it copies with its own time, so the original has the better record.
    members.sort_by_key(|member| {
        (
            member.is_agent,
            !member.candidate.is_selected,
            member.header.as_ref().is_some_and(|header| header.is_fork()),
        )
    });
    let parts = map_files(&members, |member| {
        let header = member.header.as_deref().filter(|header| header.needs_history());
        let history = header.and_then(|header| histories.get(&*header.parent));
        let mut part = read_part(member, history, settings);
        // Nothing tells its own records from its parent's.
        if history.is_none() && header.is_some_and(Header::is_fork) {
            part.transcript.bystanders.extend(part.streams.drain(..).map(|stream| stream.as_bystander()));
        }
        part
    });
    let mut transcript = weave(parts);
    transcript.events = close_descendants(transcript.events);
    transcript
}

pub fn read_part(member: &Member, history: Option<&History>, settings: &Settings) -> Part {
    let mut rollout = rollout::Rollout::new(member, history, settings);
    let transcript = member.read(|record| rollout.take(record));
    rollout.finish(transcript)
}

/// Closing an agent closes those below it, and no record says so.
fn close_descendants(events: Vec<Event>) -> Vec<Event> {
    let (mut calls, mut children) = (FxHashMap::default(), FxHashMap::<String, Vec<String>>::default());
    let mut all = Vec::with_capacity(events.len());
    for event in events {
        let mut below = Vec::new();
        match (&event.kind, &event.speaker) {
            (Kind::Dispatch(dispatch), speaker) => {
                calls.insert(dispatch.id.clone(), dispatch.call.clone());
                if let Who::Id(parent) = speaker {
                    children.entry(parent.clone()).or_default().push(dispatch.call.clone());
                }
            }
            (Kind::Closed(Who::Id(id)), _) => {
                below = children.remove(calls.get(id).unwrap_or(id)).unwrap_or_default()
            }
            _ => {}
        }
        while let Some(call) = below.pop() {
            below.extend(children.remove(&call).unwrap_or_default());
            all.push(Event { kind: Kind::Closed(Who::Id(call)), ..event.clone() });
        }
        all.push(event);
    }
    all
}
