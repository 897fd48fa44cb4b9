//! Finds the dispatch that each `AgentLog` belongs to.
//!
//! Hosts record this link in different ways, so they are tried in order: the agent's id, the id of the dispatching
//! call, and then a match key (the prompt, the name, the description). Afterwards each dispatch is completed with what
//! its agent's own records say, and one that never started is dropped.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::agent_log::{AgentLog, digest};
use crate::base::time::Time;
use crate::model::{Dispatch, EventKind, Evidence};

/// The position of the name among a dispatch's match keys.
const NAME_KEY: usize = 1;

/// One dispatch, however many forks repeat it.
struct KnownDispatch {
    call: String,
    id: String,
    time: Option<Time>,
    ended: Option<Time>,
    match_keys: [Option<u64>; 3],
    is_unconfirmed: bool,
    is_resume: bool,
    is_teammate: bool,
    is_background: bool,
    is_awaited: bool,
    tokens: Option<u64>,
    /// The positions of its agent's logs.
    logs: Vec<usize>,
}

/// Sets each log's `call`, or empties it if no dispatch fits, and completes or drops each dispatch.
pub fn link(logs: &mut [AgentLog]) {
    let (mut known, positions) = gather(logs);
    let mut by_id = FxHashMap::default();
    for (index, call) in known.iter().enumerate().filter(|(_, call)| !call.id.is_empty()) {
        let first = by_id.entry(call.id.clone()).or_insert(index);
        if known[*first].is_resume && !call.is_resume {
            *first = index;
        }
    }
    let mut loose = Vec::new();
    for (index, log) in logs.iter().enumerate().filter(|(_, log)| !log.is_root()) {
        let of_id = by_id.get(&log.identity.id).copied();
        let of_call = positions.get(&log.call).copied();
        match of_id.filter(|&call| !known[call].is_resume).or(of_call).or(of_id) {
            Some(call) => known[call].logs.push(index),
            None if log.call.is_empty() => loose.push(index),
            None => {}
        }
    }
    loose.sort_by_key(|&index| logs[index].started);
    match_teammates(&mut known, logs, &mut loose);
    for rank in 0..3 {
        match_by_key(&mut known, logs, &mut loose, rank);
    }
    logs.iter_mut().for_each(|log| log.call.clear());
    for call in &known {
        call.logs.iter().for_each(|&index| logs[index].call.clone_from(&call.call));
    }
    complete(logs, &known, &positions);
}

fn match_keys(match_key: Option<u64>, name: &str, description: &str) -> [Option<u64>; 3] {
    let of = |text: &str| (!text.is_empty()).then(|| digest(text));
    [match_key, of(name), of(description)]
}

fn gather(logs: &[AgentLog]) -> (Vec<KnownDispatch>, FxHashMap<String, usize>) {
    let (mut known, mut positions) = (Vec::<KnownDispatch>::new(), FxHashMap::default());
    for log in logs {
        for event in log.events.iter().flatten() {
            let EventKind::Dispatch(dispatch) = &event.kind else { continue };
            let Some(call) = log.calls.get(&dispatch.call) else { continue };
            let position = *positions.entry(dispatch.call.clone()).or_insert(known.len());
            let copy = KnownDispatch {
                call: dispatch.call.clone(),
                id: dispatch.id.clone(),
                time: event.site.time,
                ended: call.ended,
                match_keys: match_keys(call.match_key, &dispatch.name, &dispatch.description),
                is_unconfirmed: call.is_unconfirmed,
                is_resume: call.is_resume,
                is_teammate: call.is_teammate,
                is_background: dispatch.is_background,
                is_awaited: dispatch.is_awaited,
                tokens: dispatch.tokens,
                logs: Vec::new(),
            };
            match known.get_mut(position) {
                None => known.push(copy),
                // A fork may hold the result that the first copy lacks.
                Some(first) if first.id.is_empty() && (first.is_awaited || !copy.id.is_empty()) => {
                    *first = copy
                }
                Some(_) => {}
            }
        }
    }
    (known, positions)
}

/// Teammates can share a prompt, and a name can be used again. So a log goes to the latest teammate of its name that
/// was dispatched before the log began.
fn match_teammates(known: &mut [KnownDispatch], logs: &[AgentLog], loose: &mut Vec<usize>) {
    let mut by_name = FxHashMap::<u64, Vec<usize>>::default();
    for (position, call) in known.iter().enumerate().filter(|(_, call)| call.is_teammate) {
        call.match_keys[NAME_KEY].inspect(|name| by_name.entry(*name).or_default().push(position));
    }
    by_name.values_mut().for_each(|same| same.sort_by_key(|&call| known[call].time));
    loose.retain(|&index| {
        let Some(same) = by_name.get(&digest(&*logs[index].identity.name)) else { return true };
        let earlier = same.partition_point(|&call| known[call].time <= logs[index].started);
        known[same[earlier.saturating_sub(1)]].logs.push(index);
        false
    });
}

/// Gives each unlinked log to the earliest dispatch that has the same key and had not ended before the log began.
fn match_by_key(known: &mut [KnownDispatch], logs: &[AgentLog], loose: &mut Vec<usize>, rank: usize) {
    let mut open: Vec<usize> = (0..known.len()).collect();
    open.retain(|&call| known[call].logs.is_empty() || known[call].is_teammate);
    open.sort_by_key(|&call| known[call].time);
    let mut queues = FxHashMap::<(u64, bool), VecDeque<usize>>::default();
    for call in open {
        let Some(match_key) = known[call].match_keys[rank] else { continue };
        queues.entry((match_key, false)).or_default().push_back(call);
        if known[call].id.is_empty() || known[call].is_teammate {
            queues.entry((match_key, true)).or_default().push_back(call);
        }
    }
    // Forks repeat an inline agent, and a teammate may have a file for each turn.
    let mut taken = FxHashMap::<(u64, Option<Time>), (usize, usize)>::default();
    loose.retain(|&index| {
        let log = &logs[index];
        let identity = &log.identity;
        let Some(match_key) = match_keys(log.match_key, &identity.name, &identity.description)[rank] else {
            return true;
        };
        if let Some(&(call, first)) = taken.get(&(match_key, log.started))
            && logs[first].path != log.path
            && !log.has_own_file
        {
            known[call].logs.push(index);
            return false;
        }
        let Some(queue) = queues.get_mut(&(match_key, !identity.id.is_empty())) else { return true };
        while let Some(&first) = queue.front() {
            let (call, has_rival) = (&mut known[first], queue.len() > 1);
            let is_over = call.ended.zip(log.started).is_some_and(|(ended, started)| {
                ended < started || (ended == started && call.is_unconfirmed && has_rival)
            });
            let is_free = call.logs.is_empty() || (call.is_teammate && !has_rival);
            if is_free && !(is_over && (has_rival || call.is_unconfirmed)) {
                call.logs.push(index);
                taken.insert((match_key, log.started), (first, index));
                return false;
            }
            queue.pop_front();
        }
        true
    });
}

fn complete(logs: &mut [AgentLog], known: &[KnownDispatch], positions: &FxHashMap<String, usize>) {
    let with_files: FxHashSet<String> =
        logs.iter().filter(|log| log.has_own_file).map(|log| log.identity.id.clone()).collect();
    for index in 0..logs.len() {
        let mut events = std::mem::take(&mut logs[index].events);
        for slot in &mut events {
            let Some(EventKind::Dispatch(dispatch)) = slot.as_mut().map(|event| &mut event.kind) else {
                continue;
            };
            let Some(call) = positions.get(&dispatch.call).map(|&position| &known[position]) else {
                continue;
            };
            if call.is_unconfirmed && call.logs.is_empty() {
                *slot = None;
                continue;
            }
            dispatch.id.clone_from(&call.id);
            dispatch.is_background = call.is_background;
            dispatch.is_teammate = call.is_teammate;
            dispatch.is_awaited = call.is_awaited;
            dispatch.tokens = call.tokens;
            if !call.id.is_empty() && with_files.contains(&call.id) {
                dispatch.evidence = Evidence::Full;
            }
            if let Some(&own) = call.logs.first() {
                add_own_records(dispatch, &logs[own]);
            }
        }
        logs[index].events = events;
    }
}

fn add_own_records(dispatch: &mut Dispatch, own: &AgentLog) {
    if !own.identity.id.is_empty() {
        dispatch.id.clone_from(&own.identity.id);
    }
    if dispatch.name.is_empty() {
        dispatch.name.clone_from(&own.identity.name);
    }
    if own.has_own_file {
        dispatch.evidence = Evidence::Full;
    }
    dispatch.worktree = dispatch.worktree.take().or_else(|| own.worktree.clone());
    dispatch.tokens = own.tokens.or(dispatch.tokens);
    dispatch.is_background |= own.is_background;
    dispatch.is_awaited &= !own.is_background;
}
