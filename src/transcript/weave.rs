//! Joins the files of a family, and their streams, into one transcript.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};

use super::event::{Anchor, Dispatch, Event, Kind, Who};
use super::link::link;
use super::session::{Bystander, Transcript};
use super::speech::Origin;
use super::stream::{OWN, Stream, quote_of};
use crate::fingerprint::Fingerprint;
use crate::time::Time;

/// One file, read. Its transcript has everything but events.
pub struct Part {
    pub transcript: Transcript,
    pub streams: Vec<Stream>,
}

/// What several parts repeat goes to the first of them. There is at least one.
pub fn weave(parts: Vec<Part>) -> Transcript {
    let is_one_file = parts.len() == 1;
    let mut parts = parts.into_iter();
    let Part { mut transcript, mut streams } = parts.next().expect("a family has a file");
    for part in parts {
        if part.streams.iter().any(Stream::is_root) {
            transcript.forks.push(part.transcript.path.clone());
        }
        absorb(&mut transcript, part.transcript);
        streams.extend(part.streams);
    }
    let mut seen = FxHashSet::default();
    transcript.session_ids.retain(|id| !id.is_empty() && seen.insert(id.clone()));
    transcript.started = streams.iter().filter_map(|stream| stream.started).min();
    transcript.last_word = streams.iter().filter_map(|stream| stream.last.time).max();
    link(&mut streams);
    if !streams.iter().any(Stream::is_root) {
        let root = stand_in_root(&mut streams, &transcript);
        streams.insert(0, root);
    }
    merge(strands(streams, is_one_file), &mut transcript);
    transcript
}

fn absorb(whole: &mut Transcript, part: Transcript) {
    whole.session_ids.extend(part.session_ids);
    whole.cwd = whole.cwd.take().or(part.cwd);
    whole.first_prompt = whole.first_prompt.take().or(part.first_prompt);
    whole.bystanders.extend(part.bystanders);
    whole.damaged.extend(part.damaged);
    whole.problems.extend(part.problems);
}

/// With no file of the root's, the topmost agents are still read, as its children.
fn stand_in_root(streams: &mut [Stream], transcript: &Transcript) -> Stream {
    let mut root = Stream::new(&transcript.path, Who::Root);
    for stream in streams
        .iter_mut()
        .filter(|stream| stream.call.is_empty() && stream.stands_alone && !stream.identity.id.is_empty())
    {
        let identity = stream.identity.clone();
        stream.call.clone_from(&identity.id);
        let dispatch = Dispatch {
            call: identity.id.clone(),
            id: identity.id,
            name: identity.name,
            kind: identity.kind,
            description: identity.description,
            tokens: stream.tokens,
            ..Dispatch::default()
        };
        let path = stream.path.clone();
        let at = Origin { path: &path, line: 1, time: stream.started, id: Some(&dispatch.id) };
        let mark = stream.mark(&at, &quote_of("Agent", &dispatch));
        root.push(mark, Kind::Dispatch(Box::new(dispatch)));
    }
    root
}

/// A stream's events, without repeats, waiting to be merged.
struct Strand {
    /// Empty for a root, and for an agent that nothing dispatched.
    call: String,
    /// None for a root.
    bystander: Option<Bystander>,
    depth: u32,
    /// Each with the latest time so far, since a file's order holds even where its clock goes back.
    events: VecDeque<(Option<Time>, Event)>,
    is_one_file: bool,
}

fn strands(streams: Vec<Stream>, is_one_file: bool) -> Vec<Strand> {
    let (mut anchors, mut calls) = (FxHashMap::default(), FxHashSet::default());
    let mut strands = Vec::new();
    for (index, stream) in streams.into_iter().enumerate() {
        let (call, is_root) = (stream.call.clone(), stream.is_root());
        let bystander = (!is_root).then(|| stream.as_bystander());
        let (mut events, mut latest) =
            (VecDeque::with_capacity(stream.events.len() + stream.calls.len()), None);
        let is_heard = is_root || !call.is_empty();
        for event in stream.into_events().into_iter().filter(|_| is_heard) {
            latest = latest.max(event.mark.time);
            let is_new = match (&event.kind, event.mark.anchor) {
                (Kind::Dispatch(dispatch), _) => dispatch.call != call && calls.insert(dispatch.call.clone()),
                (_, Anchor::Words(words)) if !is_root || words == Fingerprint::default() => true,
                (_, anchor) => *anchors.entry(anchor).or_insert(index) == index,
            };
            if is_new {
                events.push_back((latest, event));
            }
        }
        strands.push(Strand { call, bystander, depth: 0, events, is_one_file });
    }
    strands
}

impl Strand {
    /// The lowest goes next. At the same instant a child's work comes before its parent's answer to it,
    /// and how the child was left comes last.
    fn rank(&self, index: usize) -> Option<Reverse<(impl Ord + use<>, usize)>> {
        let (time, event) = self.events.front()?;
        let is_parting = self.bystander.is_some()
            && self.events.len() == 1
            && matches!(event.kind, Kind::Returned(_) | Kind::Stopped(_));
        let (time, line) = if self.is_one_file { (None, event.mark.place.line) } else { (*time, None) };
        Some(Reverse(((time, line, is_parting, Reverse(self.depth)), index)))
    }
}

fn merge(mut strands: Vec<Strand>, transcript: &mut Transcript) {
    let (mut waiting, mut next) = (FxHashMap::<String, Vec<usize>>::default(), BinaryHeap::new());
    for (index, strand) in strands.iter().enumerate() {
        match strand.bystander {
            None => next.extend(strand.rank(index)),
            Some(_) => waiting.entry(strand.call.clone()).or_default().push(index),
        }
    }
    transcript.events.reserve_exact(strands.iter().map(|strand| strand.events.len()).sum());
    while let Some(Reverse((_, index))) = next.pop() {
        let strand = &mut strands[index];
        let Some((_, mut event)) = strand.events.pop_front() else { continue };
        name_own(&mut event, &strand.call);
        next.extend(strand.rank(index));
        let depth = strand.depth + 1;
        if let Kind::Dispatch(dispatch) = &event.kind {
            for child in waiting.remove(&dispatch.call).unwrap_or_default() {
                strands[child].depth = depth;
                next.extend(strands[child].rank(child));
            }
        }
        transcript.events.push(event);
    }
    let unreached =
        strands.into_iter().filter(|strand| strand.depth == 0).filter_map(|strand| strand.bystander);
    transcript.bystanders.extend(unreached.filter(|bystander| !bystander.id.is_empty()));
}

fn name_own(event: &mut Event, call: &str) {
    let subject = match &mut event.kind {
        Kind::Returned(who) | Kind::Resumed(who) | Kind::Stopped(who) => Some(who),
        _ => None,
    };
    for who in subject.into_iter().chain([&mut event.speaker]).filter(|who| **who == OWN) {
        *who = Who::Id(call.to_owned());
    }
}
