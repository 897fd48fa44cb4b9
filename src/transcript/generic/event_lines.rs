//! One object for each step of the protocol, for frameworks that have no reader of their own.

use rustc_hash::FxHashSet;

use super::buffer::{EventBuffer, is_yes};
use crate::base::text;
use crate::json::Json;
use crate::model::{AgentRef, Dispatch, Event, EventKind, Evidence};
use crate::protocol::{Signal, SignalKind, name};
use crate::transcript::marker_events::Origin;

#[derive(Debug, Clone, Copy)]
enum Verb {
    Dispatch,
    Activity,
    Return,
    Accept,
    Rotate,
    Reject,
    Instruct,
    Resume,
    Stop,
    Signal(SignalKind),
}

fn verb_of(record: Json<'_>) -> Option<Verb> {
    record.get_many(["event", "type"]).into_iter().find_map(|word| {
        let word = word.non_blank().filter(|word| word.len() < 32)?;
        Some(match &*word.trim().to_ascii_lowercase().replace(['-', '_', ' '], "") {
            "dispatch" | "dispatched" | "dispatchtask" | "dispatchedtask" => Verb::Dispatch,
            "activity" | "heartbeat" => Verb::Activity,
            "return" | "returned" => Verb::Return,
            "accept" | "accepted" => Verb::Accept,
            "reject" | "rejected" => Verb::Reject,
            "instruct" | "instructed" => Verb::Instruct,
            "resume" | "resumed" => Verb::Resume,
            "stop" | "stopped" => Verb::Stop,
            "rotate" | "rotated" => Verb::Rotate,
            "teardown" | "torndown" | "toredown" | "teardowned" => Verb::Signal(SignalKind::Teardown),
            "reassign" | "reassigned" => Verb::Signal(SignalKind::Reassign),
            "cascade" | "cascaded" | "teardowncascade" => Verb::Signal(SignalKind::Cascade),
            _ => return None,
        })
    })
}

/// Whether the record shows that its file holds event lines. Other programs' logs have words such as `stop` too.
pub fn recognises(record: Json<'_>) -> bool {
    verb_of(record)
        .is_some_and(|verb| !matches!(verb, Verb::Reject | Verb::Instruct | Verb::Resume | Verb::Stop))
        && names_an_agent(record)
}

pub fn is_event(record: Json<'_>) -> bool {
    verb_of(record).is_some() && names_an_agent(record)
}

/// The word of a line that is shaped like an event, and may be a mistyped one.
pub fn unknown_verb(record: Json<'_>) -> Option<String> {
    let word = record.get("event").non_blank()?;
    (verb_of(record).is_none() && names_an_agent(record)).then(|| text::first_line(&word))
}

/// Whether the events have a labelled name, or follow an agent on from its dispatch. A helpdesk or a job queue logs
/// `dispatch` and `reassign` too, each time of something else.
pub fn follow_an_agent(events: &[Event]) -> bool {
    let mut dispatched = FxHashSet::default();
    events.iter().any(|event| {
        let is_followed = |it: &String| name::is_labelled(it) || dispatched.contains(it);
        let is_speaker_followed = matches!(&event.speaker, AgentRef::Named(it) if is_followed(it));
        match &event.kind {
            EventKind::Dispatch(it) => {
                dispatched.insert(&it.name);
                is_speaker_followed || name::is_labelled(&it.name)
            }
            EventKind::Returned(AgentRef::Named(it)) | EventKind::Accepted(AgentRef::Named(it)) => {
                is_followed(it)
            }
            EventKind::Signal(signal) => signal.targets.iter().any(is_followed),
            EventKind::Rotation { outgoing, .. } => outgoing.iter().any(is_followed),
            _ => false,
        }
    })
}

fn names_an_agent(record: Json<'_>) -> bool {
    record.first_of(["agent", "agent_id", "to", "target"]).exists()
}

/// A list, or a string with commas.
fn names(value: Json<'_>) -> Vec<String> {
    let words = value.items().chain([value]).filter_map(Json::non_blank);
    let split = |word: &str| -> Vec<String> {
        word.trim_matches(['[', ']'])
            .split([',', '，'])
            .map(text::first_line)
            .filter(|name| !name.is_empty())
            .collect()
    };
    words.flat_map(|word| split(&word)).collect()
}

fn outranks(to: Json<'_>, agent: Json<'_>) -> bool {
    name::declared_level(&to.text())
        .zip(name::declared_level(&agent.text()))
        .is_some_and(|(to, agent)| to >= agent)
}

pub fn take(record: Json<'_>, at: &Origin<'_>, buffer: &mut EventBuffer<'_>) {
    let Some(verb) = verb_of(record) else { return };
    let (agent, to) = (record.first_of(["agent", "agent_id"]), record.first_of(["to", "target"]));
    let by = record.first_of(["by", "parent", "from"]);
    let (subject, speaker) = match verb {
        // In these events `to` is the parent or the successor, so `agent` is the subject.
        Verb::Return | Verb::Rotate if agent.exists() && to.exists() && outranks(to, agent) => (agent, by),
        _ if to.exists() => (to, agent.or(by)),
        _ => (agent, by),
    };
    let speaker = speaker.non_blank().map_or(AgentRef::Root, |name| AgentRef::Named(text::first_line(&name)));
    let targets = names(subject);
    let verb_word = record.first_of(["event", "type"]).text();
    // The line is shown as it was written, and its fingerprint rests only on what it means.
    let written = if record.raw().contains('\n') {
        Json::compact(record.raw()).into()
    } else {
        std::borrow::Cow::from(record.raw())
    };
    let push = |buffer: &mut EventBuffer<'_>, name: &str, kind| {
        let position = buffer.push(&speaker, at, &format!("{verb_word} {name}"), &written, kind);
        buffer.events[position]
            .iter_mut()
            .for_each(|event| event.site.is_fenced = record.get("quoted").is_true());
    };
    if let Verb::Signal(kind) = verb {
        let [reason, next_task, descendants] = record.get_many(["reason", "next_task", "descendants"]);
        let (reason, next_task, descendants) =
            (reason.non_blank_string(), next_task.non_blank_string(), names(descendants));
        let quoted = targets.join(", ");
        let faults = kind.lacks(|key| record.get(key).non_blank().is_some() || record.get(key).is_array());
        let signal = Signal { kind, targets, descendants, reason, next_task, faults };
        push(buffer, &quoted, EventKind::Signal(Box::new(signal)));
    } else {
        for name in targets {
            let kind = match verb {
                Verb::Dispatch => EventKind::Dispatch(Box::new(Dispatch {
                    name: name.clone(),
                    is_background: is_yes(record.first_of(["background", "run_in_background"])),
                    evidence: if record.get("records_return").is_false() {
                        Evidence::None
                    } else {
                        Evidence::Full
                    },
                    ..Dispatch::default()
                })),
                Verb::Return => EventKind::Returned(AgentRef::Named(name.clone())),
                Verb::Accept => EventKind::Accepted(AgentRef::Named(name.clone())),
                Verb::Reject => EventKind::Rejected(AgentRef::Named(name.clone())),
                Verb::Instruct => EventKind::Message { to: AgentRef::Named(name.clone()), is_work: true },
                Verb::Resume => EventKind::Resumed(AgentRef::Id(name.clone())),
                Verb::Stop => EventKind::Stopped(AgentRef::Id(name.clone())),
                Verb::Rotate => EventKind::Rotation { outgoing: Some(name.clone()), is_certain: true },
                Verb::Activity | Verb::Signal(_) => {
                    buffer.see(&name, at);
                    continue;
                }
            };
            push(buffer, &name, kind);
        }
    }
    if let AgentRef::Named(name) = &speaker {
        buffer.see(name, at);
    }
}
