//! What the next commit will hold. Only the index and the folders that it changes are looked at.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::classify::{self, DATA, FileKind, Surroundings};
use super::git_index::{RAW, changes, index_overlay};
use super::inventory::Inventory;
use super::pairing::Pairing;
use super::related::{self, Relatives};
use super::walk::Walk;
use super::{content, data_dir, project};
use crate::base::paths::{self, folder_of};
use crate::input::Source;
use crate::messages::{GitFault, Result};
use crate::model::Settings;
use crate::store::{self, REGISTRY};
use crate::sys::git;
use crate::transcript::{Candidate, Provenance};

/// Each session with a staged change, and the data directories, as the index has them.
pub fn staged(settings: &Settings) -> Result<Inventory> {
    let root = git::locate(paths::working_dir(), &["--show-toplevel"])
        .map_err(|cause| GitFault::StagedNeedsRepository { cause: cause.into() })?;
    let diff = git::output(git::command(&root).args(["diff", "--cached", "--no-color"]).args(RAW))?;
    let mut inventory = Inventory { is_partial: true, is_staged: true, ..Inventory::default() };
    let mut data_dirs = vec![root.join(DATA), project::project_of(paths::working_dir()).join(DATA)];
    data_dirs.retain(|dir| !settings.exclude.matches(dir, &root));
    let mut classifier = Classifier { walk: Walk { top: &root, settings }, entered: FxHashMap::default() };
    let mut folders = FxHashSet::default();
    for change in changes(&root, &diff) {
        let is_there =
            change.new_mode.starts_with(b"100") || (change.new_mode == b"120000" && change.path.is_file());
        let kind = classifier.kind(&change.path);
        match kind {
            FileKind::Transcript(provenance) if is_there && !classifier.is_state(&change.path) => {
                inventory.candidates.push(Candidate::on_disk(change.path.as_path(), provenance, true));
            }
            FileKind::Text if is_there => inventory.skipped.push(change.path.as_path().into()),
            _ => {}
        }
        if kind == FileKind::Data || (kind != FileKind::Other && store::is_loop_file(&change.path)) {
            data_dirs.push(folder_of(&change.path).to_owned());
        }
        if is_there && change.path.ends_with(REGISTRY) && has_live_records(&change.path) {
            inventory.staged_live_records.push(folder_of(&change.path).to_owned());
        }
        if matches!(kind, FileKind::Transcript(_) | FileKind::Sidecar) {
            folders.insert(folder_of(&change.path).to_owned());
        }
    }
    let owners = folders.iter().filter_map(|folder| related::session_file_of(folder));
    inventory.candidates.extend(owners.map(|path| Candidate::on_disk(path, Provenance::Expected, true)));
    add_relatives(&mut inventory, &mut classifier);

    let mut pairing = Pairing::new(settings);
    let paired =
        inventory.candidates.iter().filter_map(|candidate| pairing.data_dir_of(&candidate.source.path));
    data_dirs.extend(paired.collect::<FxHashSet<_>>().iter().map(|dir| dir.to_path_buf()));
    let data_dirs: FxHashSet<PathBuf> = data_dirs.into_iter().chain(settings.data_dir.clone()).collect();
    let data_dirs: Vec<PathBuf> = data_dirs.iter().map(|dir| paths::resolve(dir)).collect();

    inventory.overlay = index_overlay(&root, &inventory, &data_dirs)?;
    for candidate in &mut inventory.candidates {
        candidate.source = inventory.overlay.source(&candidate.source.path);
    }
    let in_index = inventory.overlay.replaced.keys().filter(|path| store::is_data_file(paths::name_of(path)));
    let in_index: FxHashSet<&Path> = in_index.map(|path| folder_of(path)).collect();
    let real = data_dirs.iter().filter(|dir| in_index.contains(dir.as_path()) || data_dir::is_data_dir(dir));
    inventory.data_dirs = real.map(|dir| dir.as_path().into()).collect();
    inventory.add_given_data_dir(settings);
    Ok(inventory.finish())
}

/// Only the hooks write a `host`.
fn has_live_records(registry: &Path) -> bool {
    Source::disk(registry).read_raw().is_ok_and(|bytes| memchr::memmem::find(&bytes, b"\"host\"").is_some())
}

fn add_relatives(inventory: &mut Inventory, classifier: &mut Classifier<'_>) {
    let mut relatives = Relatives::default();
    for candidate in &inventory.candidates {
        relatives.add(candidate);
    }
    relatives.found.retain(|relative| classifier.kind(&relative.source.path) != FileKind::Other);
    inventory.candidates.extend(relatives.found);
}

/// Classifies a path as the walk would have, had it come that way.
struct Classifier<'a> {
    walk: Walk<'a>,
    entered: FxHashMap<PathBuf, bool>,
}

impl Classifier<'_> {
    fn kind(&mut self, path: &Path) -> FileKind {
        let folder = folder_of(path);
        let around = Surroundings::new(folder, self.walk.top);
        let may_hold_a_chat = || classify::may_hold_a_chat(paths::name_of(path), around) && path.is_file();
        let kind = match self.walk.classify(path, classify::kind(paths::name_of(path), around)) {
            FileKind::Text
                if may_hold_a_chat() && content::is_saved_chat(path, &self.walk.settings.protocol) =>
            {
                FileKind::Transcript(Provenance::Recognised)
            }
            FileKind::Json if may_hold_a_chat() && content::may_be_chat_json(path) => {
                FileKind::Transcript(Provenance::Speculative)
            }
            FileKind::Json => FileKind::Other,
            FileKind::Data if !content::is_our_data(path) => FileKind::Other,
            kind => kind,
        };
        if kind != FileKind::Other && self.is_entered(folder) { kind } else { FileKind::Other }
    }

    fn is_entered(&mut self, folder: &Path) -> bool {
        if let Some(&known) = self.entered.get(folder) {
            return known;
        }
        let is_generated = || classify::GENERATED_MARKS.iter().any(|mark| folder.join(mark).exists());
        let is_entered = folder == self.walk.top
            || (folder.starts_with(self.walk.top)
                && self.is_entered(folder_of(folder))
                && self.walk.enters(folder)
                && !is_generated());
        self.entered.insert(folder.to_owned(), is_entered);
        is_entered
    }

    fn is_state(&self, path: &Path) -> bool {
        store::is_loop_file(path) && data_dir::is_data_dir(folder_of(path))
    }
}
