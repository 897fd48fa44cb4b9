//! Sessions whose root is no lead: an agent's own transcript, saved by itself, or a user's P7 mode.

use crate::model::{AgentRef, Event, EventKind};
use crate::protocol::{Level, Request, name};

/// Gives the root's events to the P7 or P8 that it turns out to be.
pub fn name_root(events: &mut [Event]) {
    let own = || events.iter().filter(|event| event.speaker == AgentRef::Root && !event.site.is_fenced);
    let is_tagged = |event: &Event| matches!(event.kind, EventKind::Narration(tag) if tag.shows_protocol);
    let stays_within = |level: Level| !own().any(|event| outranks(event, level));
    let briefed = own().next().and_then(|first| match first.kind {
        EventKind::Request(Request::Briefed(level)) => Some(level),
        _ => None,
    });
    let (level, is_briefed) = match briefed {
        Some(level) if own().any(is_tagged) && stays_within(level) => (level, true),
        _ if opens_as_p7(events) && stays_within(7) => (7, false),
        _ => return,
    };
    // In P7 mode nobody is above, so the user's own session may still use the host's explorers.
    for event in events.iter_mut().filter(|event| event.speaker == AgentRef::Root) {
        if is_briefed || dispatches_a_level(event) {
            event.speaker = AgentRef::Named(format!("P{level}"));
        }
    }
}

fn outranks(event: &Event, level: Level) -> bool {
    match &event.kind {
        EventKind::Narration(tag) => tag.level > level,
        EventKind::Request(request) => matches!(request, Request::Lead | Request::Director | Request::Plugin),
        kind => matches!(kind, EventKind::LeadCommand { .. } | EventKind::Signal(_)) && level == 7,
    }
}

/// Its first marker is a P7's tag. After a dispatch, that tag could be its helper's.
fn opens_as_p7(events: &[Event]) -> bool {
    let is_marker = |event: &&Event| {
        !event.site.is_fenced && !matches!(event.kind, EventKind::Request(_) | EventKind::Active { .. })
    };
    let Some(first) = events.iter().find(is_marker) else { return false };
    let is_report = |event: &Event| {
        event.site.location.line == first.site.location.line
            && matches!(event.kind, EventKind::Returned(_) | EventKind::Signed(_))
    };
    first.speaker == AgentRef::Root
        && matches!(first.kind, EventKind::Narration(tag) if tag.level == 7)
        && !events.iter().any(is_report)
}

fn dispatches_a_level(event: &Event) -> bool {
    match &event.kind {
        EventKind::Dispatch(it) => name::declared_level_of(&it.name, &it.kind, &it.description).is_some(),
        EventKind::Assignment(told) => {
            told.children.iter().any(|child| name::declared_level(child).is_some())
        }
        _ => false,
    }
}
