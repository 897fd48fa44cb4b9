//! One object for each step of the protocol, for frameworks that have no reader of their own.

use super::{Log, is_yes};
use crate::json::Json;
use crate::marker::{Signal, SignalKind, name};
use crate::place::Place;
use crate::transcript::event::{Dispatch, Evidence, Kind, Who};
use crate::transcript::speech::Origin;
use crate::words;

#[derive(Debug, Clone, Copy)]
enum Verb {
    Dispatch,
    Activity,
    Return,
    Accept,
    Rotate,
    Signal(SignalKind),
}

fn verb_of(record: Json<'_>) -> Option<Verb> {
    record.pick(["event", "type"]).into_iter().find_map(|word| {
        let word = word.word().filter(|word| word.len() < 32)?;
        Some(match &*word.trim().to_ascii_lowercase().replace(['-', '_', ' '], "") {
            "dispatch" | "dispatched" | "dispatchtask" | "dispatchedtask" => Verb::Dispatch,
            "activity" | "heartbeat" => Verb::Activity,
            "return" | "returned" => Verb::Return,
            "accept" | "accepted" => Verb::Accept,
            "rotate" | "rotated" => Verb::Rotate,
            "teardown" | "torndown" | "toredown" | "teardowned" => Verb::Signal(SignalKind::Teardown),
            "reassign" | "reassigned" => Verb::Signal(SignalKind::Reassign),
            "cascade" | "cascaded" | "teardowncascade" => Verb::Signal(SignalKind::Cascade),
            _ => return None,
        })
    })
}

pub fn recognises(record: Json<'_>) -> bool {
    verb_of(record).is_some() && record.any(["agent", "agent_id", "to", "target"]).exists()
}

/// A list, or a string with commas.
fn names(value: Json<'_>) -> Vec<String> {
    let words = value.items().chain([value]).filter_map(Json::word);
    let split = |word: &str| -> Vec<String> {
        word.trim_matches(['[', ']'])
            .split([',', '，'])
            .map(words::headline)
            .filter(|name| !name.is_empty())
            .collect()
    };
    words.flat_map(|word| split(&word)).collect()
}

fn outranks(to: Json<'_>, agent: Json<'_>) -> bool {
    name::label(&to.text()).zip(name::label(&agent.text())).is_some_and(|(to, agent)| to >= agent)
}

pub fn take(record: Json<'_>, at: &Origin<'_>, log: &mut Log<'_>) {
    let Some(verb) = verb_of(record) else { return };
    let (agent, to) = (record.any(["agent", "agent_id"]), record.any(["to", "target"]));
    let by = record.any(["by", "parent", "from"]);
    let (subject, speaker) = match verb {
        // An agent returns to its parent, and is rotated to its successor: neither is the one meant.
        Verb::Return | Verb::Rotate if agent.exists() && to.exists() && outranks(to, agent) => (agent, by),
        _ if to.exists() => (to, agent.or(by)),
        _ => (agent, by),
    };
    let speaker = speaker.word().map_or(Who::Root, |name| Who::Named(words::headline(&name)));
    let targets = names(subject);
    let verb_word = record.any(["event", "type"]).text();
    // The line is shown as it was written, and its fingerprint rests only on what it means.
    let written = if record.raw().contains('\n') {
        Json::compact(record.raw()).into()
    } else {
        std::borrow::Cow::from(record.raw())
    };
    let push = |log: &mut Log<'_>, name: &str, kind| {
        let position = log.push(&speaker, at, &format!("{verb_word} {name}"), kind);
        if let Some(event) = &mut log.events[position] {
            event.mark.place = Place::line(at.path, at.line).quoting_all(&written);
        }
    };
    if let Verb::Signal(kind) = verb {
        let [reason, next_task, descendants] = record.pick(["reason", "next_task", "descendants"]);
        let (reason, next_task, descendants) = (reason.owned(), next_task.owned(), names(descendants));
        let quoted = targets.join(", ");
        let faults = kind.lacks(|key| record.get(key).word().is_some() || record.get(key).is_array());
        let signal = Signal { kind, targets, descendants, reason, next_task, faults };
        push(log, &quoted, Kind::Signal(Box::new(signal)));
    } else {
        for name in targets {
            let kind = match verb {
                Verb::Dispatch => Kind::Dispatch(Box::new(Dispatch {
                    name: name.clone(),
                    is_background: is_yes(record.any(["background", "run_in_background"])),
                    evidence: Evidence::Full,
                    ..Dispatch::default()
                })),
                Verb::Return => Kind::Returned(Who::Named(name.clone())),
                Verb::Accept => Kind::Accepted(Who::Named(name.clone())),
                Verb::Rotate => Kind::Rotation { outgoing: Some(name.clone()), is_certain: true },
                Verb::Activity | Verb::Signal(_) => {
                    log.see(&name, at);
                    continue;
                }
            };
            push(log, &name, kind);
        }
    }
    if let Who::Named(name) = &speaker {
        log.see(name, at);
    }
}
