//! Finds the dispatch that each agent's records belong to.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::event::{Dispatch, Evidence, Kind};
use super::stream::{Stream, digest};
use crate::time::Time;

/// One dispatch, however many forks repeat it.
struct Known {
    call: String,
    id: String,
    time: Option<Time>,
    ended: Option<Time>,
    clues: [Option<u64>; 3],
    is_doubtful: bool,
    is_resume: bool,
    is_teammate: bool,
    is_background: bool,
    is_awaited: bool,
    tokens: Option<u64>,
    /// The streams of its agent.
    streams: Vec<usize>,
}

/// Sets each agent's `call`, or empties it, and completes or takes back each dispatch.
pub fn link(streams: &mut [Stream]) {
    let (mut known, places) = gather(streams);
    let mut by_id = FxHashMap::default();
    for (index, call) in known.iter().enumerate().filter(|(_, call)| !call.id.is_empty()) {
        let first = by_id.entry(call.id.clone()).or_insert(index);
        if known[*first].is_resume && !call.is_resume {
            *first = index;
        }
    }
    let mut loose = Vec::new();
    for (index, stream) in streams.iter().enumerate().filter(|(_, stream)| !stream.is_root()) {
        let of_id = by_id.get(&stream.identity.id).copied();
        let of_call = places.get(&stream.call).copied();
        match of_id.filter(|&call| !known[call].is_resume).or(of_call).or(of_id) {
            Some(call) => known[call].streams.push(index),
            None if stream.call.is_empty() => loose.push(index),
            None => {}
        }
    }
    loose.sort_by_key(|&index| streams[index].started);
    for rank in 0..3 {
        match_clues(&mut known, streams, &mut loose, rank);
    }
    streams.iter_mut().for_each(|stream| stream.call.clear());
    for call in &known {
        call.streams.iter().for_each(|&index| streams[index].call.clone_from(&call.call));
    }
    complete(streams, &known, &places);
}

fn clues(clue: Option<u64>, name: &str, description: &str) -> [Option<u64>; 3] {
    let of = |text: &str| (!text.is_empty()).then(|| digest(text));
    [clue, of(name), of(description)]
}

fn gather(streams: &[Stream]) -> (Vec<Known>, FxHashMap<String, usize>) {
    let (mut known, mut places) = (Vec::<Known>::new(), FxHashMap::default());
    for stream in streams {
        for event in stream.events.iter().flatten() {
            let Kind::Dispatch(dispatch) = &event.kind else { continue };
            let Some(call) = stream.calls.get(&dispatch.call) else { continue };
            let place = *places.entry(dispatch.call.clone()).or_insert(known.len());
            let copy = Known {
                call: dispatch.call.clone(),
                id: dispatch.id.clone(),
                time: event.mark.time,
                ended: call.ended,
                clues: clues(call.clue, &dispatch.name, &dispatch.description),
                is_doubtful: call.is_doubtful,
                is_resume: call.is_resume,
                is_teammate: call.is_teammate,
                is_background: dispatch.is_background,
                is_awaited: dispatch.is_awaited,
                tokens: dispatch.tokens,
                streams: Vec::new(),
            };
            match known.get_mut(place) {
                None => known.push(copy),
                // A fork may hold the result that the first copy lacks.
                Some(first) if first.id.is_empty() && (first.is_awaited || !copy.id.is_empty()) => {
                    *first = copy
                }
                Some(_) => {}
            }
        }
    }
    (known, places)
}

/// Gives each stream to the earliest dispatch with the same clue that was not over before the stream began.
fn match_clues(known: &mut [Known], streams: &[Stream], loose: &mut Vec<usize>, rank: usize) {
    let mut open: Vec<usize> = (0..known.len()).collect();
    open.retain(|&call| known[call].streams.is_empty() || known[call].is_teammate);
    open.sort_by_key(|&call| known[call].time);
    let mut queues = FxHashMap::<(u64, bool), VecDeque<usize>>::default();
    for call in open {
        let Some(clue) = known[call].clues[rank] else { continue };
        queues.entry((clue, false)).or_default().push_back(call);
        if known[call].id.is_empty() || known[call].is_teammate {
            queues.entry((clue, true)).or_default().push_back(call);
        }
    }
    // Forks repeat an inline agent, and a teammate may have a file for each turn.
    let mut taken = FxHashMap::<(u64, Option<Time>), (usize, usize)>::default();
    loose.retain(|&index| {
        let stream = &streams[index];
        let identity = &stream.identity;
        let Some(clue) = clues(stream.clue, &identity.name, &identity.description)[rank] else { return true };
        if let Some(&(call, first)) = taken.get(&(clue, stream.started))
            && streams[first].path != stream.path
            && !stream.has_own_file
        {
            known[call].streams.push(index);
            return false;
        }
        let Some(queue) = queues.get_mut(&(clue, !identity.id.is_empty())) else { return true };
        while let Some(&first) = queue.front() {
            let (call, has_rival) = (&mut known[first], queue.len() > 1);
            let is_over = call.ended.zip(stream.started).is_some_and(|(ended, started)| {
                ended < started || (ended == started && call.is_doubtful && has_rival)
            });
            let is_free = call.streams.is_empty() || (call.is_teammate && !has_rival);
            if is_free && !(is_over && (has_rival || call.is_doubtful)) {
                call.streams.push(index);
                taken.insert((clue, stream.started), (first, index));
                return false;
            }
            queue.pop_front();
        }
        true
    });
}

fn complete(streams: &mut [Stream], known: &[Known], places: &FxHashMap<String, usize>) {
    let with_files: FxHashSet<String> = streams
        .iter()
        .filter(|stream| stream.has_own_file)
        .map(|stream| stream.identity.id.clone())
        .collect();
    for index in 0..streams.len() {
        let mut events = std::mem::take(&mut streams[index].events);
        for slot in &mut events {
            let Some(Kind::Dispatch(dispatch)) = slot.as_mut().map(|event| &mut event.kind) else { continue };
            let Some(call) = places.get(&dispatch.call).map(|&place| &known[place]) else { continue };
            if call.is_doubtful && call.streams.is_empty() {
                *slot = None;
                continue;
            }
            dispatch.id.clone_from(&call.id);
            dispatch.is_background = call.is_background;
            dispatch.is_awaited = call.is_awaited;
            dispatch.tokens = call.tokens;
            if !call.id.is_empty() && with_files.contains(&call.id) {
                dispatch.evidence = Evidence::Full;
            }
            if let Some(&own) = call.streams.first() {
                add_own_records(dispatch, &streams[own]);
            }
        }
        streams[index].events = events;
    }
}

fn add_own_records(dispatch: &mut Dispatch, own: &Stream) {
    if !own.identity.id.is_empty() {
        dispatch.id.clone_from(&own.identity.id);
    }
    if dispatch.name.is_empty() {
        dispatch.name.clone_from(&own.identity.name);
    }
    if own.has_own_file {
        dispatch.evidence = Evidence::Full;
    }
    dispatch.tokens = own.tokens.or(dispatch.tokens);
    dispatch.is_background |= own.is_background;
    dispatch.is_awaited &= !own.is_background;
}
