//! Reads git's index: its changes, and its copies of files.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::inventory::Inventory;
use crate::base::paths::{self, folder_of};
use crate::input::Overlay;
use crate::messages::{GitFault, Result};
use crate::sys::git;
use crate::{hosts, store};

pub const RAW: [&str; 6] =
    ["--raw", "-z", "--no-renames", "--no-abbrev", "--no-ext-diff", "--ignore-submodules"];
/// What a filter leaves in the index in place of the file: Git LFS, git-crypt.
const STAND_INS: [&[u8]; 2] = [b"version https://git-lfs.", b"\0GITCRYPT"];

/// One entry of `git diff --raw`.
pub struct DiffEntry<'a> {
    pub path: PathBuf,
    old_mode: &'a [u8],
    pub new_mode: &'a [u8],
    old_object: &'a [u8],
}

pub fn changes<'a>(root: &Path, raw: &'a [u8]) -> impl Iterator<Item = DiffEntry<'a>> {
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
pub fn index_overlay(root: &Path, inventory: &Inventory, data_dirs: &[PathBuf]) -> Result<Overlay> {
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
