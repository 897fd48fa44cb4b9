//! Groups files into sessions. A `FileGroup` is a session's file, its forks and its agents' files.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::detect::{self, NotRead};
use crate::base::parallel;
use crate::hosts::HOSTS;
use crate::messages::{Error, SkipReason};
use crate::model::{Settings, Transcript};
use crate::transcript::{Candidate, SessionFile};

#[derive(Clone)]
pub struct FileGroup {
    /// Never empty. Roots come first, and of those the selected ones.
    pub files: Vec<SessionFile>,
}

impl FileGroup {
    pub fn root(&self) -> &Arc<Path> {
        self.files[0].path()
    }

    /// None for chat JSON that turns out to be no transcript.
    pub fn read(&self, settings: &Settings) -> Option<Transcript> {
        (self.files[0].format.read)(&self.files, settings)
    }

    pub fn candidates(&self) -> impl Iterator<Item = &Candidate> {
        self.files.iter().map(|file| &file.candidate)
    }
}

#[derive(Default)]
pub struct Grouping {
    pub groups: Vec<FileGroup>,
    /// Selected files that are no transcripts, and why.
    pub skipped: Vec<(Arc<Path>, SkipReason)>,
    pub problems: Vec<Error>,
}

/// Detects each file's format, and keeps the groups that have a selected file.
pub fn group_files(mut candidates: Vec<Candidate>) -> Grouping {
    candidates.sort_by(|a, b| a.source.path.as_os_str().cmp(b.source.path.as_os_str()));
    let (mut grouping, mut files) = (Grouping::default(), Vec::new());
    for (candidate, detected) in candidates.iter().zip(parallel::map_files(&candidates, detect::detect)) {
        match detected {
            Ok(detected) => files.extend(detected.files),
            Err(_) if !candidate.is_selected => {}
            Err(NotRead::Skipped(why)) => grouping.skipped.push((candidate.source.path.clone(), why)),
            Err(NotRead::Failed(error)) => grouping.problems.push(error),
        }
    }
    HOSTS.iter().for_each(|host| host.link_files(&mut files));
    let mut groups = BTreeMap::<usize, Vec<SessionFile>>::new();
    for (head, file) in heads(&files).into_iter().zip(files) {
        groups.entry(head).or_default().push(file);
    }
    for mut files in groups.into_values() {
        files.sort_by_key(|file| (file.is_agent, !file.candidate.is_selected));
        if files.iter().any(|file| file.candidate.is_selected) {
            grouping.groups.push(FileGroup { files });
        }
    }
    grouping
}

/// For each file, the first file that a chain of shared keys leads to.
fn heads(files: &[SessionFile]) -> Vec<usize> {
    let mut links: Vec<usize> = (0..files.len()).collect();
    let mut holders = FxHashMap::default();
    for (index, file) in files.iter().enumerate() {
        for key in &file.keys {
            let holder = *holders.entry(key).or_insert(index);
            let (a, b) = (head(&mut links, holder), head(&mut links, index));
            links[a.max(b)] = a.min(b);
        }
    }
    (0..files.len()).map(|index| head(&mut links, index)).collect()
}

fn head(links: &mut [usize], mut index: usize) -> usize {
    while links[index] != index {
        links[index] = links[links[index]];
        index = links[index];
    }
    index
}
