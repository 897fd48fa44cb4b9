//! When a file last changed. A clone gives every file a new mtime, so git's history overrules it.

use std::fs::Metadata;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::paths;
use crate::base::time::{self, Time};
use crate::messages::{Error, Result};
use crate::sys::{git, listing};

/// Longer than git takes to write a file that it has made.
const CHECKOUT_TIME: Duration = Duration::from_secs(2);

/// Git compares whole folders for each commit, so a history costs its length times the number of files.
const MAX_COMMITS: usize = 1000;

/// Each file's mtime, but for one that git tracks unchanged, no later than its last commit.
pub fn file_times(paths: &[&Path]) -> Vec<Option<Time>> {
    let mut times = vec![None; paths.len()];
    let mut roots: FxHashMap<&Path, Option<&Path>> = FxHashMap::default();
    let mut repositories: FxHashMap<&Path, Vec<usize>> = FxHashMap::default();
    for (position, path) in paths.iter().enumerate().filter(|(_, path)| path.is_absolute()) {
        let Ok(metadata) = path.metadata().or_else(|_| path.symlink_metadata()) else { continue };
        times[position] = metadata.modified().ok().and_then(time::from_system);
        let folder = paths::folder_of(path);
        let root = roots.entry(folder).or_insert_with(|| git::checkout_of(folder));
        if let Some(root) = root.filter(|_| !was_touched_in_place(&metadata)) {
            repositories.entry(root).or_default().push(position);
        }
    }
    for (root, positions) in repositories {
        let files: Vec<&Path> = positions.iter().map(|&position| paths[position]).collect();
        let committed = commit_times(root, &files).unwrap_or_default();
        for position in positions {
            if let Some(&commit) = committed.get(paths[position]) {
                times[position] = times[position].min(Some(commit));
            }
        }
    }
    times
}

/// A heartbeat changes a state file's mtime and nothing that git can see.
fn was_touched_in_place(metadata: &Metadata) -> bool {
    let (Ok(born), Ok(modified)) = (metadata.created(), metadata.modified()) else { return false };
    // A file system that keeps no birth time may report the epoch.
    born > SystemTime::UNIX_EPOCH
        && modified.duration_since(born).is_ok_and(|later| later >= CHECKOUT_TIME)
        && modified <= SystemTime::now()
}

/// The last commit of each of `files` that is tracked and unchanged.
fn commit_times(root: &Path, files: &[&Path]) -> Option<FxHashMap<PathBuf, Time>> {
    if !index_may_hold(root, files) {
        return None;
    }
    let specs = git::pathspecs(root, files.iter().copied());
    let wanted: FxHashSet<&Path> = files.iter().copied().collect();
    let tracked = git::output(git::elsewhere(root).args(["ls-files", "-z", "--"]).args(&specs)).ok()?;
    let mut unchanged: FxHashSet<&[u8]> =
        git::fields(&tracked).filter(|name| wanted.contains(&*root.join(git::path_of(name)))).collect();
    if unchanged.is_empty() {
        return None;
    }
    let status = ["status", "--porcelain", "-z", "-uno", "--no-renames", "--ignore-submodules", "--"];
    let changed = git::output(git::elsewhere(root).args(status).args(&specs)).ok()?;
    for entry in git::fields(&changed) {
        unchanged.remove(entry.get("XY ".len()..)?);
    }
    (!unchanged.is_empty()).then(|| last_commits(root, &specs, unchanged))?
}

/// Reads the history from the newest commit, and only as far back as it must.
/// A file that is older than `MAX_COMMITS` takes the time at which the reading stopped.
fn last_commits(
    root: &Path,
    specs: &[&Path],
    mut unseen: FxHashSet<&[u8]>,
) -> Option<FxHashMap<PathBuf, Time>> {
    let mut log = git::elsewhere(root);
    // No path starts with `/`, so that marks a commit.
    log.args(["-c", "log.follow=false", "log", "--format=/%ct", "-z", "--name-only", "-c", "--root"]);
    log.args(["--no-renames", "--no-show-signature", "--no-color", "--"]).args(specs);
    let mut log = log.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()?;
    let (mut times, mut commit, mut commits) = (FxHashMap::default(), None, 0);
    for field in BufReader::new(log.stdout.take()?).split(0).map_while(Result::ok) {
        let field = field.strip_prefix(b"\n").unwrap_or(&field);
        if let Some(seconds) = field.strip_prefix(b"/") {
            commit = String::from_utf8_lossy(seconds)
                .trim()
                .parse()
                .ok()
                .and_then(|at| Time::from_second(at).ok());
            commits += 1;
            if commits > MAX_COMMITS {
                times.extend(unseen.iter().filter_map(|name| Some((root.join(git::path_of(name)), commit?))));
                break;
            }
        } else if unseen.remove(field) {
            times.extend(commit.map(|commit| (root.join(git::path_of(field)), commit)));
            if unseen.is_empty() {
                break;
            }
        }
    }
    drop((log.kill(), log.wait()));
    Some(times)
}

/// Versions 2 and 3 of the index spell each path out, so a search can show that git need not be asked.
fn index_may_hold(root: &Path, files: &[&Path]) -> bool {
    let Some(git_dir) = git::git_dir(root) else { return false };
    let Ok(index) = std::fs::read(git_dir.join("index")) else { return false };
    let is_split =
        || listing::has_entry(&git_dir, |name| name.as_encoded_bytes().starts_with(b"sharedindex."));
    let is_spelt_out = |spec: &Path| match spec.to_str() {
        // Git may spell other names differently: macOS decomposes accents.
        Some(name) if name != "." && name.is_ascii() => {
            memchr::memmem::find(&index, paths::with_slashes(spec).as_bytes()).is_some()
        }
        _ => true,
    };
    !matches!(index.get(..8), Some([b'D', b'I', b'R', b'C', 0, 0, 0, 2 | 3]))
        || git::pathspecs(root, files.iter().copied()).into_iter().any(is_spelt_out)
        || is_split() == Some(true)
}

/// Why git will not say when the files of this folder were committed, as where another user owns the repository.
pub fn git_refusal(folder: &Path) -> Option<Error> {
    let root = git::checkout_of(folder)?;
    index_may_hold(root, &[folder])
        .then(|| git::output(git::elsewhere(root).args(["rev-parse", "--git-dir"])).err())?
}
