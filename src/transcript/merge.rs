//! Merges the files of one session into one transcript.
//!
//! Each `AgentLog` is first linked to its dispatch. Its events then wait in an `EventQueue`, which joins the merge only
//! once that dispatch has been emitted. So no agent acts before it is dispatched, whatever the clocks say. Events that
//! forks repeat are kept once.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};

use super::agent_log::{AgentLog, OWN, Phase, call_text};
use super::link::link;
use super::marker_events::Origin;
use crate::base::fingerprint::Fingerprint;
use crate::base::time::Time;
use crate::model::{AgentRef, Anchor, Dispatch, Event, EventKind, Transcript, UnlinkedAgent};

/// One file after reading. Its events are still in `logs`, not in `transcript`.
pub struct ParsedFile {
    pub transcript: Transcript,
    pub logs: Vec<AgentLog>,
}

/// An event that several files repeat is attributed to the first. `parts` must not be empty.
pub fn merge_files(parts: Vec<ParsedFile>) -> Transcript {
    let is_one_file = parts.len() == 1;
    let mut parts = parts.into_iter();
    let ParsedFile { mut transcript, mut logs } = parts.next().expect("a family has a file");
    for part in parts {
        if part.logs.iter().any(AgentLog::is_root) {
            transcript.forks.push(part.transcript.path.clone());
        }
        absorb(&mut transcript, part.transcript);
        logs.extend(part.logs);
    }
    let mut seen = FxHashSet::default();
    transcript.session_ids.retain(|id| !id.is_empty() && seen.insert(id.clone()));
    transcript.started = logs.iter().filter_map(|log| log.started).min();
    transcript.last_timestamp = logs.iter().filter_map(|log| log.last.time).max();
    let latest_root = logs.iter().filter(|log| log.is_root()).max_by_key(|log| log.last.time);
    transcript.open_turn = latest_root
        .filter(|root| matches!(root.phase, Phase::Working))
        .and_then(|root| root.prompted.or(root.started));
    link(&mut logs);
    if !logs.iter().any(AgentLog::is_root) {
        let root = synthetic_root(&mut logs, &transcript);
        logs.insert(0, root);
    }
    interleave(queues(logs, is_one_file), &mut transcript);
    transcript
}

fn absorb(whole: &mut Transcript, part: Transcript) {
    whole.files.extend(part.files);
    whole.session_ids.extend(part.session_ids);
    whole.cwd = whole.cwd.take().or(part.cwd);
    whole.first_prompt = whole.first_prompt.take().or(part.first_prompt);
    whole.unlinked_agents.extend(part.unlinked_agents);
    whole.unknown_record = whole.unknown_record.take().or(part.unknown_record);
    whole.damaged.extend(part.damaged);
    whole.problems.extend(part.problems);
    whole.is_refused |= part.is_refused;
}

/// Makes up a root when its file is missing, so that the topmost agents are still checked, as its children.
fn synthetic_root(logs: &mut [AgentLog], transcript: &Transcript) -> AgentLog {
    let mut root = AgentLog::new(&transcript.path, AgentRef::Root);
    for log in logs
        .iter_mut()
        .filter(|log| log.call.is_empty() && log.read_without_parent && !log.identity.id.is_empty())
    {
        let identity = log.identity.clone();
        log.call.clone_from(&identity.id);
        let dispatch = Dispatch {
            call: identity.id.clone(),
            id: identity.id,
            name: identity.name,
            kind: identity.kind,
            description: identity.description,
            tokens: log.tokens,
            ..Dispatch::default()
        };
        let path = log.path.clone();
        let at = Origin { path: &path, line: 1, time: log.started, id: Some(&dispatch.id) };
        let written = call_text("Agent", &dispatch);
        let site = log.site(&at, &written, &written);
        root.push(site, EventKind::Dispatch(Box::new(dispatch)));
    }
    root
}

/// One log's events, without repeats, waiting to be merged.
struct EventQueue {
    /// Empty for a root, and for an agent that nothing dispatched.
    call: String,
    /// None for a root.
    unlinked: Option<UnlinkedAgent>,
    depth: u32,
    /// Each event with the latest time up to it. The file's order is kept even where its clock goes back.
    events: VecDeque<(Option<Time>, Event)>,
    is_one_file: bool,
}

fn queues(logs: Vec<AgentLog>, is_one_file: bool) -> Vec<EventQueue> {
    let (mut anchors, mut calls) = (FxHashMap::default(), FxHashMap::default());
    let mut queues = Vec::new();
    for (index, log) in logs.into_iter().enumerate() {
        let (call, is_root) = (log.call.clone(), log.is_root());
        let unlinked = (!is_root).then(|| log.as_unlinked());
        let (mut events, mut latest) = (VecDeque::with_capacity(log.events.len() + log.calls.len()), None);
        let is_linked = is_root || !call.is_empty();
        for event in log.into_events().into_iter().filter(|_| is_linked) {
            latest = latest.max(event.site.time);
            let is_new = match (&event.kind, event.site.anchor) {
                (EventKind::Dispatch(dispatch), _) if dispatch.call == call => false,
                (EventKind::Dispatch(dispatch), _) => match calls.get(&dispatch.call) {
                    // What follows a repeat has to wait for the copy that is kept, whose time may be later.
                    Some(kept) => {
                        latest = latest.max(*kept);
                        false
                    }
                    None => calls.insert(dispatch.call.clone(), latest).is_none(),
                },
                (_, Anchor::Words(words)) if !is_root || words == Fingerprint::default() => true,
                (_, anchor) => *anchors.entry(anchor).or_insert(index) == index,
            };
            if is_new {
                events.push_back((latest, event));
            }
        }
        queues.push(EventQueue { call, unlinked, depth: 0, events, is_one_file });
    }
    queues
}

impl EventQueue {
    /// The sort key of the next event. At the same instant a child's work comes before its parent's answer,
    /// and the child's final return or stop comes last.
    fn rank(&self, index: usize) -> Option<Reverse<(impl Ord + use<>, usize)>> {
        let (time, event) = self.events.front()?;
        let is_final = self.unlinked.is_some()
            && self.events.len() == 1
            && matches!(event.kind, EventKind::Returned(_) | EventKind::Stopped(_));
        let (time, line) = if self.is_one_file { (None, event.site.location.line) } else { (*time, None) };
        Some(Reverse(((time, line, is_final, Reverse(self.depth)), index)))
    }
}

fn interleave(mut queues: Vec<EventQueue>, transcript: &mut Transcript) {
    let (mut waiting, mut next) = (FxHashMap::<String, Vec<usize>>::default(), BinaryHeap::new());
    for (index, queue) in queues.iter().enumerate() {
        match queue.unlinked {
            None => next.extend(queue.rank(index)),
            Some(_) => waiting.entry(queue.call.clone()).or_default().push(index),
        }
    }
    transcript.events.reserve_exact(queues.iter().map(|queue| queue.events.len()).sum());
    while let Some(Reverse((_, index))) = next.pop() {
        let queue = &mut queues[index];
        let Some((_, mut event)) = queue.events.pop_front() else { continue };
        name_own(&mut event, &queue.call);
        next.extend(queue.rank(index));
        let depth = queue.depth + 1;
        if let EventKind::Dispatch(dispatch) = &event.kind {
            for child in waiting.remove(&dispatch.call).unwrap_or_default() {
                queues[child].depth = depth;
                next.extend(queues[child].rank(child));
            }
        }
        transcript.events.push(event);
    }
    let unreached = queues.into_iter().filter(|queue| queue.depth == 0).filter_map(|queue| queue.unlinked);
    transcript.unlinked_agents.extend(unreached.filter(|unlinked| !unlinked.id.is_empty()));
}

fn name_own(event: &mut Event, call: &str) {
    let subject = match &mut event.kind {
        EventKind::Returned(who)
        | EventKind::Resumed(who)
        | EventKind::Stopped(who)
        | EventKind::Closed(who) => Some(who),
        _ => None,
    };
    for who in subject.into_iter().chain([&mut event.speaker]).filter(|who| **who == OWN) {
        *who = AgentRef::Id(call.to_owned());
    }
}
