//! Walking a folder for transcripts and data directories.

use std::ffi::OsStr;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::names::{self, Kind, Surroundings};
use super::{Inventory, candidate, holds, listing, merge, project};
use crate::config::Settings;
use crate::error::Error;
use crate::input::{Candidate, GO_ON, STOP, Standing};
use crate::paths;

/// Fewer folders than this are listed before a thread would have started.
const PARALLEL_FROM: usize = 32;

pub struct Walk<'a> {
    pub top: &'a Path,
    pub settings: &'a Settings,
}

/// What one folder holds.
#[derive(Default)]
struct Contents {
    folders: Vec<(PathBuf, Surroundings)>,
    candidates: Vec<Candidate>,
    links: Vec<Candidate>,
    passed_over: Vec<PathBuf>,
    is_data_dir: bool,
    problem: Option<Error>,
}

impl Walk<'_> {
    /// `alias` is the name of a link by which the folder was reached, or else its own.
    pub fn run(&self, alias: &OsStr, inventory: &mut Inventory) {
        let around = Surroundings::of(self.top, &project::top_of(self.top)).enter(alias);
        let mut level = vec![(self.top.to_owned(), around)];
        let (mut candidates, mut links) = (Vec::new(), Vec::new());
        while !level.is_empty() {
            let read = |(folder, around): &(PathBuf, Surroundings)| self.read(folder, *around);
            let found: Vec<Contents> = match level.len() {
                ..PARALLEL_FROM => level.iter().map(read).collect(),
                _ => level.par_iter().map(read).collect(),
            };
            for ((folder, _), contents) in std::mem::take(&mut level).into_iter().zip(found) {
                level.extend(contents.folders);
                candidates.extend(contents.candidates);
                links.extend(contents.links);
                inventory.passed_over.extend(contents.passed_over.into_iter().map(Into::into));
                inventory.data_dirs.extend(contents.is_data_dir.then(|| folder.into()));
                inventory.problems.extend(contents.problem);
            }
        }
        if !links.is_empty() {
            merge(&mut candidates);
            links.retain(|link| leads_to_new_file(&link.source.path, &candidates));
        }
        inventory.candidates.extend(candidates.into_iter().chain(links));
    }

    /// What its name makes of a file, after `include` and `exclude` have had their say.
    pub fn judge(&self, path: &Path, kind: Kind) -> Kind {
        let Settings { include, exclude, baseline, .. } = self.settings;
        let kind = match kind {
            Kind::Transcript(_) | Kind::Text | Kind::Other if include.holds(path, self.top) => {
                Kind::Transcript(Standing::Expected)
            }
            kind => kind,
        };
        let is_left_out = || exclude.holds_below(path, self.top) || baseline.as_deref() == Some(path);
        if kind == Kind::Other || is_left_out() { Kind::Other } else { kind }
    }

    pub fn enters(&self, folder: &Path) -> bool {
        !names::is_skipped_folder(folder) && !self.settings.exclude.holds_below(folder, self.top)
    }

    fn read(&self, folder: &Path, around: Surroundings) -> Contents {
        let (mut contents, mut is_generated) = (Contents::default(), false);
        let listed = listing::each_entry(folder, |name, file_type| {
            if names::GENERATED_MARKS.iter().any(|mark| name == *mark) && folder != self.top {
                is_generated = true;
                return STOP;
            }
            let kind = names::kind(name, around);
            if file_type.is_dir() && kind != Kind::Data {
                let path = folder.join(name);
                contents.folders.extend(self.enters(&path).then(|| (path, around.enter(name))));
            } else if kind != Kind::Other || !self.settings.include.is_empty() {
                let path = folder.join(name);
                match self.judge(&path, kind) {
                    Kind::Data => contents.is_data_dir = true,
                    Kind::Transcript(standing) if file_type.is_file() => {
                        contents.candidates.push(candidate(path, standing, true));
                    }
                    Kind::Transcript(standing) if file_type.is_symlink() => {
                        contents.links.push(candidate(path, standing, true));
                    }
                    Kind::Text if file_type.is_file() => contents.passed_over.push(path),
                    _ => {}
                }
            }
            GO_ON
        });
        if is_generated {
            return Contents::default();
        }
        if contents.is_data_dir {
            contents.candidates.retain(|candidate| !names::is_loop_file(&candidate.source.path));
            contents.passed_over.retain(|path| !names::is_loop_file(path));
        }
        // A folder that has gone since its parent was listed is no fault.
        let failure = listed.err().filter(|cause| cause.kind() != ErrorKind::NotFound);
        Contents { problem: failure.map(|cause| unreadable(folder, &cause, self.top)), ..contents }
    }
}

fn unreadable(folder: &Path, cause: &std::io::Error, top: &Path) -> Error {
    let remedy = if folder == top { "" } else { "; if it holds no transcripts, skip it with --exclude" };
    Error::new(format!("cannot list {}: {cause}{remedy}", paths::show(folder)))
}

/// A `latest.jsonl` that points at its neighbour would repeat that file's findings.
fn leads_to_new_file(link: &Path, merged: &[Candidate]) -> bool {
    dunce::canonicalize(link).is_ok_and(|target| target.is_file() && !holds(merged, &target))
}
