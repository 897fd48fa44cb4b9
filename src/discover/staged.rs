//! What the next commit will hold. Only the index and the folders that it changes are looked at.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::classify::{self, DATA, FileKind, Surroundings};
use super::inventory::Inventory;
use super::pairing::Pairing;
use super::related::{self, Relatives};
use super::walk::Walk;
use super::{content, data_dir, project};
use crate::base::paths::{self, folder_of};
use crate::hosts;
use crate::input::{Overlay, Source};
use crate::messages::{GitFault, Result};
use crate::model::Settings;
use crate::store::{self, REGISTRY};
use crate::sys::git;
use crate::transcript::{Candidate, Provenance};

const RAW: [&str; 6] = ["--raw", "-z", "--no-renames", "--no-abbrev", "--no-ext-diff", "--ignore-submodules"];
/// What a filter leaves in the index in place of the file: Git LFS, git-crypt.
const STAND_INS: [&[u8]; 2] = [b"version https://git-lfs.", b"\0GITCRYPT"];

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
        let holds_a_chat = || {
            classify::may_hold_a_chat(paths::name_of(path), around)
                && path.is_file()
                && content::is_saved_chat(path, &self.walk.settings.protocol)
        };
        let kind = match self.walk.classify(path, classify::kind(paths::name_of(path), around)) {
            FileKind::Text if holds_a_chat() => FileKind::Transcript(Provenance::Recognised),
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

/// One entry of `git diff --raw`.
struct DiffEntry<'a> {
    path: PathBuf,
    old_mode: &'a [u8],
    new_mode: &'a [u8],
    old_object: &'a [u8],
}

fn changes<'a>(root: &Path, raw: &'a [u8]) -> impl Iterator<Item = DiffEntry<'a>> {
    let mut fields = git::fields(raw);
    std::iter::from_fn(move || {
        let mut header = fields.next()?.strip_prefix(b":")?.split(|&byte| byte == b' ');
        let (old_mode, new_mode, old_object) = (header.next()?, header.next()?, header.next()?);
        Some(DiffEntry { path: root.join(git::path_of(fields.next()?)), old_mode, new_mode, old_object })
    })
}

/// The files that a sparse checkout keeps in the index alone, from entries such as `S 100644 <object> 0\t<path>`.
fn left_out<'a>(root: &Path, listed: &'a [u8]) -> impl Iterator<Item = DiffEntry<'a>> {
    git::fields(listed).filter_map(|entry| {
        let (header, path) = entry.strip_prefix(b"S ")?.split_at(memchr::memchr(b'\t', entry)? - 2);
        let mut header = header.split(|&byte| byte == b' ');
        let (old_mode, old_object) = (header.next()?, header.next()?);
        Some(DiffEntry {
            path: root.join(git::path_of(&path[1..])),
            old_mode,
            new_mode: old_mode,
            old_object,
        })
    })
}

/// The index's copy of each file of the run that may differ on disk.
fn index_overlay(root: &Path, inventory: &Inventory, data_dirs: &[PathBuf]) -> Result<Overlay> {
    let files: FxHashSet<&Path> =
        inventory.candidates.iter().map(|candidate| &*candidate.source.path).collect();
    let folders: FxHashSet<&Path> = data_dirs.iter().map(PathBuf::as_path).collect();
    let specs = git::pathspecs(root, files.iter().chain(&folders).copied());
    if specs.is_empty() {
        return Ok(Overlay::default());
    }
    let raw = git::output(git::command(root).arg("diff-files").args(RAW).arg("--").args(&specs))?;
    let listed = git::output(git::command(root).args(["ls-files", "-z", "-t", "-s", "--"]).args(&specs))?;
    let is_data = |path: &Path| {
        let name = paths::name_of(path);
        folders.contains(folder_of(path))
            && (store::is_data_file(name) || store::is_loop_file(path) || hosts::is_session_file(name))
    };
    let differing: Vec<DiffEntry<'_>> = changes(root, &raw)
        .chain(left_out(root, &listed))
        .filter(|change| change.old_mode.starts_with(b"100"))
        .filter(|change| files.contains(change.path.as_path()) || is_data(&change.path))
        .collect();
    if differing.is_empty() {
        return Ok(Overlay::default());
    }
    let mut replaced =
        read_objects(root, &differing).map_err(|cause| GitFault::UnreadableIndex { cause: cause.into() })?;
    // The index holds what a clean filter made of a file, so it goes back through the smudge filter.
    let filtered = git::output(git::command(root).args([
        "--no-literal-pathspecs",
        "ls-files",
        "-z",
        "--",
        ":(exclude,attr:!filter)",
    ]))?;
    let filtered: FxHashSet<PathBuf> =
        git::fields(&filtered).map(|path| root.join(git::path_of(path))).collect();
    for change in differing.iter().filter(|change| filtered.contains(&change.path)) {
        if let Some(bytes) = replaced.get_mut(&change.path) {
            let mut smudge = git::command(root);
            smudge
                .args(["cat-file", "--filters", "--path"])
                .arg(paths::with_slashes(change.path.strip_prefix(root).unwrap_or(&change.path)));
            *bytes = git::output(smudge.arg(git::path_of(change.old_object)))?.into();
        }
    }
    Ok(Overlay { replaced })
}

fn read_objects(root: &Path, changes: &[DiffEntry<'_>]) -> io::Result<BTreeMap<PathBuf, Arc<[u8]>>> {
    let mut command = git::command(root);
    let mut git =
        command.args(["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (Some(mut requests), Some(replies)) = (git.stdin.take(), git.stdout.take()) else {
        return Err(io::ErrorKind::BrokenPipe.into());
    };
    let (mut replies, mut objects) = (BufReader::new(replies), BTreeMap::new());
    for change in changes {
        requests.write_all(&[change.old_object, b"\n"].concat())?;
        let mut header = String::new();
        replies.read_line(&mut header)?;
        let size = header.split_whitespace().nth(2).and_then(|size| size.parse::<u64>().ok());
        let size =
            size.ok_or_else(|| io::Error::other(GitFault::MissingObject { path: (&change.path).into() }))?;
        let mut bytes = Vec::new();
        (&mut replies).take(size).read_to_end(&mut bytes)?;
        replies.read_exact(&mut [0])?;
        if !STAND_INS.iter().any(|start| bytes.starts_with(start)) {
            objects.insert(change.path.clone(), bytes.into());
        }
    }
    drop(requests);
    git.wait()?;
    Ok(objects)
}
