//! Walking a folder for transcripts and data directories.

use std::ffi::OsStr;
use std::io::ErrorKind;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use super::classify::{self, FileKind, Surroundings};
use super::content;
use super::data_dir;
use super::inventory::{Inventory, has_candidate};
use super::project;
use crate::base::parallel;
use crate::messages::{Action, Error, Remedy};
use crate::model::Settings;
use crate::store;
use crate::sys::listing;
use crate::transcript::{Candidate, Provenance, dedup_candidates};

/// Fewer folders than this are listed before a thread would have started.
const PARALLEL_FROM: usize = 32;

/// Opening a file costs as much as listing dozens, so a large project has only so many of its text files opened.
const ALWAYS_OPENED: usize = 500;
const ENTRIES_PER_OPENED: usize = 50;
/// The same for JSON files, of which far fewer are chats.
const DOCUMENTS_OPENED: usize = 100;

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
    /// Text files that may hold a chat.
    texts: Vec<PathBuf>,
    documents: Vec<PathBuf>,
    skipped: Vec<PathBuf>,
    entries: usize,
    is_data_dir: bool,
    problem: Option<Error>,
}

impl Walk<'_> {
    /// `alias` is the name of a link by which the folder was reached, or else its own.
    pub fn run(&self, alias: &OsStr, inventory: &mut Inventory) {
        let around = Surroundings::new(self.top, &project::project_of(self.top)).enter(alias);
        let mut level = vec![(self.top.to_owned(), around)];
        let (mut candidates, mut links) = (Vec::new(), Vec::new());
        let (mut texts, mut documents, mut entries) = (Vec::new(), Vec::new(), 0);
        while !level.is_empty() {
            let above = (texts.len(), documents.len());
            let read = |(folder, around): &(PathBuf, Surroundings)| self.read(folder, *around);
            let found = parallel::map(level.iter().collect(), PARALLEL_FROM, read);
            for ((folder, _), contents) in std::mem::take(&mut level).into_iter().zip(found) {
                level.extend(contents.folders);
                candidates.extend(contents.candidates);
                links.extend(contents.links);
                texts.extend(contents.texts);
                documents.extend(contents.documents);
                entries += contents.entries;
                inventory.skipped.extend(contents.skipped.into_iter().map(Into::into));
                inventory.data_dirs.extend(contents.is_data_dir.then(|| folder.into()));
                inventory.problems.extend(contents.problem);
            }
            // The order of a listing differs between machines, and which files are opened must not.
            for found in [&mut texts[above.0..], &mut documents[above.1..]] {
                found.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
            }
        }
        candidates.extend(self.saved_chats(texts, entries, inventory));
        documents.truncate(DOCUMENTS_OPENED);
        documents.retain(|path| content::may_be_chat_json(path));
        candidates.extend(
            documents.into_iter().map(|path| Candidate::on_disk(path, Provenance::Speculative, true)),
        );
        if !links.is_empty() {
            dedup_candidates(&mut candidates);
            links.retain(|link| leads_to_new_file(&link.source.path, &candidates));
        }
        inventory.candidates.extend(candidates.into_iter().chain(links));
    }

    /// Opens the text files nearest the top, and passes over the rest.
    fn saved_chats(
        &self,
        mut texts: Vec<PathBuf>,
        entries: usize,
        inventory: &mut Inventory,
    ) -> Vec<Candidate> {
        let unopened = texts.split_off(texts.len().min(ALWAYS_OPENED.max(entries / ENTRIES_PER_OPENED)));
        let judge = |path: PathBuf| (content::is_saved_chat(&path, &self.settings.protocol), path);
        let (chats, others): (Vec<_>, Vec<_>) =
            parallel::map(texts, ALWAYS_OPENED / 2, judge).into_iter().partition(|(is_chat, _)| *is_chat);
        inventory.skipped.extend(others.into_iter().map(|(_, path)| path).chain(unopened).map(Into::into));
        chats.into_iter().map(|(_, path)| Candidate::on_disk(path, Provenance::Recognised, true)).collect()
    }

    /// Applies `include` and `exclude` to what a file's name says of it.
    pub fn classify(&self, path: &Path, kind: FileKind) -> FileKind {
        let Settings { include, exclude, baseline, .. } = self.settings;
        let kind = match kind {
            FileKind::Transcript(_) | FileKind::Text | FileKind::Json | FileKind::Other
                if include.matches(path, self.top) =>
            {
                FileKind::Transcript(Provenance::Expected)
            }
            kind => kind,
        };
        let is_left_out = || exclude.matches_below(path, self.top) || baseline.as_deref() == Some(path);
        if kind == FileKind::Other || is_left_out() { FileKind::Other } else { kind }
    }

    pub fn enters(&self, folder: &Path) -> bool {
        !classify::is_skipped_folder(folder) && !self.settings.exclude.matches_below(folder, self.top)
    }

    fn read(&self, folder: &Path, around: Surroundings) -> Contents {
        let (mut contents, mut is_generated) = (Contents::default(), false);
        let listed = listing::each_entry(folder, |name, file_type| {
            if classify::GENERATED_MARKS.iter().any(|mark| name == *mark) && folder != self.top {
                is_generated = true;
                return ControlFlow::Break(());
            }
            contents.entries += 1;
            let kind = if data_dir::is_puas_loop(folder, name) {
                FileKind::Data
            } else {
                classify::kind(name, around)
            };
            if file_type.is_dir() && kind != FileKind::Data {
                let path = folder.join(name);
                contents.folders.extend(self.enters(&path).then(|| (path, around.enter(name))));
            } else if kind != FileKind::Other || !self.settings.include.is_empty() {
                let path = folder.join(name);
                match self.classify(&path, kind) {
                    FileKind::Data => {
                        contents.is_data_dir = contents.is_data_dir || content::is_our_data(&path)
                    }
                    FileKind::Transcript(provenance) if file_type.is_file() => {
                        contents.candidates.push(Candidate::on_disk(path, provenance, true));
                    }
                    FileKind::Transcript(provenance) if file_type.is_symlink() => {
                        contents.links.push(Candidate::on_disk(path, provenance, true));
                    }
                    FileKind::Text if file_type.is_file() && classify::may_hold_a_chat(name, around) => {
                        contents.texts.push(path);
                    }
                    FileKind::Text if file_type.is_file() => contents.skipped.push(path),
                    FileKind::Json if file_type.is_file() && classify::may_hold_a_chat(name, around) => {
                        contents.documents.push(path)
                    }
                    _ => {}
                }
            }
            ControlFlow::Continue(())
        });
        if is_generated {
            return Contents::default();
        }
        if contents.is_data_dir {
            contents.candidates.retain(|candidate| !store::is_loop_file(&candidate.source.path));
            contents.texts.retain(|path| !store::is_loop_file(path));
            contents.skipped.retain(|path| !store::is_loop_file(path));
        }
        // A folder that has gone since its parent was listed is no fault.
        let failure = listed.err().filter(|cause| cause.kind() != ErrorKind::NotFound);
        Contents { problem: failure.map(|cause| unreadable(folder, cause, self.top)), ..contents }
    }
}

fn unreadable(folder: &Path, cause: std::io::Error, top: &Path) -> Error {
    let error = Error::io(Action::List, folder, cause);
    if folder == top { error } else { error.with_remedy(Remedy::Exclude) }
}

/// A `latest.jsonl` that points at its neighbour would repeat that file's findings.
fn leads_to_new_file(link: &Path, merged: &[Candidate]) -> bool {
    dunce::canonicalize(link).is_ok_and(|target| target.is_file() && !has_candidate(merged, &target))
}
