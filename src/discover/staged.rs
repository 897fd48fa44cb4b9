//! What the next commit will hold. Only the index and the folders that it changes are looked at.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::names::{self, DATA, Kind, Surroundings, name_of};
use super::relatives::{self, Relatives};
use super::walk::Walk;
use super::{Inventory, Pairing, candidate, git, project};
use crate::config::Settings;
use crate::error::{Error, Result};
use crate::input::{Standing, View};
use crate::paths::{self, folder_of};

const RAW: [&str; 6] = ["--raw", "-z", "--no-renames", "--no-abbrev", "--no-ext-diff", "--ignore-submodules"];
/// What a filter leaves in the index in place of the file: Git LFS, git-crypt.
const STAND_INS: [&[u8]; 2] = [b"version https://git-lfs.", b"\0GITCRYPT"];

/// Each session with a staged change, and the data directories, as the index has them.
pub fn staged(settings: &Settings) -> Result<Inventory> {
    let root = git::locate(paths::working_dir(), &["--show-toplevel"])
        .map_err(|cause| Error::new(format!("--staged needs a git repository: {cause}")))?;
    let diff = git::output(git::command(&root).args(["diff", "--cached", "--no-color"]).args(RAW))?;
    let mut inventory = Inventory { is_partial: true, is_staged: true, ..Inventory::default() };
    let mut data_dirs = vec![root.join(DATA), project::top_of(paths::working_dir()).join(DATA)];
    data_dirs.retain(|dir| !settings.exclude.holds(dir, &root));
    let mut judge = Judge { walk: Walk { top: &root, settings }, entered: FxHashMap::default() };
    let mut sessions = FxHashSet::default();
    for change in changes(&root, &diff) {
        let is_there =
            change.new_mode.starts_with(b"100") || (change.new_mode == b"120000" && change.path.is_file());
        let kind = judge.kind(&change.path);
        match kind {
            Kind::Transcript(standing) if is_there && !judge.is_state(&change.path) => {
                inventory.candidates.push(candidate(change.path.as_path(), standing, true));
            }
            Kind::Text if is_there => inventory.passed_over.push(change.path.as_path().into()),
            _ => {}
        }
        if kind == Kind::Data || (kind != Kind::Other && names::is_loop_file(&change.path)) {
            data_dirs.push(folder_of(&change.path).to_owned());
        }
        if matches!(kind, Kind::Transcript(_) | Kind::Sidecar) {
            sessions.extend(relatives::session_folder_of(&change.path).map(Path::to_owned));
        }
    }
    let owners = sessions.iter().filter_map(|session| relatives::session_file(session));
    inventory.candidates.extend(owners.map(|path| candidate(path, Standing::Expected, true)));
    add_relatives(&mut inventory, &mut judge);

    let mut pairing = Pairing::new(settings);
    let paired =
        inventory.candidates.iter().filter_map(|candidate| pairing.data_dir_of(&candidate.source.path));
    data_dirs.extend(paired.collect::<FxHashSet<_>>().iter().map(|dir| dir.to_path_buf()));
    let data_dirs: FxHashSet<PathBuf> = data_dirs.into_iter().chain(settings.data_dir.clone()).collect();
    let data_dirs: Vec<PathBuf> = data_dirs.iter().map(|dir| paths::resolve(dir)).collect();

    inventory.view = index_view(&root, &inventory, &data_dirs)?;
    for candidate in &mut inventory.candidates {
        candidate.source = inventory.view.source(&candidate.source.path);
    }
    let in_index = inventory.view.replaced.keys().filter(|path| names::is_data_file(name_of(path)));
    let in_index: FxHashSet<&Path> = in_index.map(|path| folder_of(path)).collect();
    let real = data_dirs.iter().filter(|dir| in_index.contains(dir.as_path()) || project::is_data_dir(dir));
    inventory.data_dirs = real.map(|dir| dir.as_path().into()).collect();
    inventory.add_given_data_dir(settings);
    Ok(inventory.finish())
}

fn add_relatives(inventory: &mut Inventory, judge: &mut Judge<'_>) {
    let mut relatives = Relatives::default();
    for candidate in &inventory.candidates {
        relatives.add(&candidate.source);
    }
    relatives.found.retain(|relative| judge.kind(&relative.source.path) != Kind::Other);
    inventory.candidates.extend(relatives.found);
}

/// Judges a path as the walk would have, had it come that way.
struct Judge<'a> {
    walk: Walk<'a>,
    entered: FxHashMap<PathBuf, bool>,
}

impl Judge<'_> {
    fn kind(&mut self, path: &Path) -> Kind {
        let folder = folder_of(path);
        let kind = self.walk.judge(path, names::kind(name_of(path), Surroundings::of(folder, self.walk.top)));
        if kind != Kind::Other && self.is_entered(folder) { kind } else { Kind::Other }
    }

    fn is_entered(&mut self, folder: &Path) -> bool {
        if let Some(&known) = self.entered.get(folder) {
            return known;
        }
        let is_generated = || names::GENERATED_MARKS.iter().any(|mark| folder.join(mark).exists());
        let is_entered = folder == self.walk.top
            || (folder.starts_with(self.walk.top)
                && self.is_entered(folder_of(folder))
                && self.walk.enters(folder)
                && !is_generated());
        self.entered.insert(folder.to_owned(), is_entered);
        is_entered
    }

    fn is_state(&self, path: &Path) -> bool {
        names::is_loop_file(path) && project::is_data_dir(folder_of(path))
    }
}

/// One entry of `git diff --raw`.
struct Change<'a> {
    path: PathBuf,
    old_mode: &'a [u8],
    new_mode: &'a [u8],
    old_object: &'a [u8],
}

fn changes<'a>(root: &Path, raw: &'a [u8]) -> impl Iterator<Item = Change<'a>> {
    let mut fields = git::fields(raw);
    std::iter::from_fn(move || {
        let mut header = fields.next()?.strip_prefix(b":")?.split(|&byte| byte == b' ');
        let (old_mode, new_mode, old_object) = (header.next()?, header.next()?, header.next()?);
        Some(Change { path: root.join(git::path_of(fields.next()?)), old_mode, new_mode, old_object })
    })
}

/// The index's copy of each file of the run that may differ on disk.
fn index_view(root: &Path, inventory: &Inventory, data_dirs: &[PathBuf]) -> Result<View> {
    let files: FxHashSet<&Path> =
        inventory.candidates.iter().map(|candidate| &*candidate.source.path).collect();
    let folders: FxHashSet<&Path> = data_dirs.iter().map(PathBuf::as_path).collect();
    let specs = git::pathspecs(root, files.iter().chain(&folders).copied());
    if specs.is_empty() {
        return Ok(View::default());
    }
    let raw = git::output(git::command(root).arg("diff-files").args(RAW).arg("--").args(specs))?;
    let is_data = |path: &Path| {
        let name = name_of(path);
        folders.contains(folder_of(path))
            && (names::is_data_file(name) || names::is_loop_file(path) || names::is_session_file(name))
    };
    let differing: Vec<Change<'_>> = changes(root, &raw)
        .filter(|change| change.old_mode.starts_with(b"100"))
        .filter(|change| files.contains(change.path.as_path()) || is_data(&change.path))
        .collect();
    if differing.is_empty() {
        return Ok(View::default());
    }
    let replaced = read_objects(root, &differing)
        .map_err(|cause| Error::new(format!("cannot read git's index: {cause}")))?;
    Ok(View { replaced })
}

fn read_objects(root: &Path, changes: &[Change<'_>]) -> io::Result<BTreeMap<PathBuf, Arc<[u8]>>> {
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
            size.ok_or_else(|| io::Error::other(format!("{} is missing", paths::show(&change.path))))?;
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
