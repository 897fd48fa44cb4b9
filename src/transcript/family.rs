//! Groups files into families: a session, its forks and its agents' files.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::member::Member;
use super::sniff::{Refusal, sniff};
use crate::error::Error;
use crate::input::Candidate;

#[derive(Clone)]
pub struct Family {
    /// Never empty. Roots come first, and of those the selected ones.
    pub(super) members: Vec<Member>,
}

impl Family {
    pub fn root(&self) -> &Arc<Path> {
        self.members[0].path()
    }

    pub fn files(&self) -> impl Iterator<Item = &Candidate> {
        self.members.iter().map(|member| &member.candidate)
    }
}

#[derive(Default)]
pub struct Grouping {
    pub families: Vec<Family>,
    /// Selected files that are no transcripts, and why.
    pub passed_over: Vec<(Arc<Path>, &'static str)>,
    pub problems: Vec<Error>,
}

/// Looks at each file's first records, and keeps the families that have a selected file.
pub fn group(mut candidates: Vec<Candidate>) -> Grouping {
    candidates.sort_by(|a, b| a.source.path.as_os_str().cmp(b.source.path.as_os_str()));
    let (mut grouping, mut members) = (Grouping::default(), Vec::new());
    for (candidate, sniffed) in candidates.iter().zip(map_files(&candidates, sniff)) {
        match sniffed {
            Ok(member) => members.push(member),
            Err(_) if !candidate.is_selected => {}
            Err(Refusal::PassedOver(why)) => grouping.passed_over.push((candidate.source.path.clone(), why)),
            Err(Refusal::Problem(error)) => grouping.problems.push(error),
        }
    }
    let mut families = BTreeMap::<usize, Vec<Member>>::new();
    for (head, member) in heads(&members).into_iter().zip(members) {
        families.entry(head).or_default().push(member);
    }
    for mut members in families.into_values() {
        members.sort_by_key(|member| (member.is_agent, !member.candidate.is_selected));
        if members.iter().any(|member| member.candidate.is_selected) {
            grouping.families.push(Family { members });
        }
    }
    grouping
}

/// In parallel, unless there is one file: a hook should not pay for a thread pool.
pub(super) fn map_files<T: Sync, R: Send>(files: &[T], work: impl Fn(&T) -> R + Sync + Send) -> Vec<R> {
    if files.len() > 1 { files.par_iter().map(work).collect() } else { files.iter().map(work).collect() }
}

/// For each member, the first member that a chain of shared keys leads to.
fn heads(members: &[Member]) -> Vec<usize> {
    let mut links: Vec<usize> = (0..members.len()).collect();
    let mut holders = FxHashMap::default();
    for (index, member) in members.iter().enumerate() {
        for key in &member.keys {
            let holder = *holders.entry(key).or_insert(index);
            let (a, b) = (head(&mut links, holder), head(&mut links, index));
            links[a.max(b)] = a.min(b);
        }
    }
    (0..members.len()).map(|index| head(&mut links, index)).collect()
}

fn head(links: &mut [usize], mut index: usize) -> usize {
    while links[index] != index {
        links[index] = links[links[index]];
        index = links[index];
    }
    index
}
