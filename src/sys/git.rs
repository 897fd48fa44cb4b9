//! Running git, and reading the few files of a repository that save running it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::listing;
use crate::base::paths;
use crate::messages::{GitFault, Result};

/// Git tries each pathspec on each file, so a long list costs more than a wider one.
const MAX_PATHSPECS: usize = 32;

/// A git command that writes nothing, fetches nothing and starts no helper of the repository's.
pub fn command(folder: &Path) -> Command {
    let mut git = Command::new("git");
    git.args(["--no-optional-locks", "--literal-pathspecs", "-c", "core.fsmonitor=false"]);
    git.env("GIT_NO_LAZY_FETCH", "1").current_dir(folder).stdin(Stdio::null());
    for conflicting in ["GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS"] {
        git.env_remove(conflicting);
    }
    git
}

/// As `command`, for a checkout that may not be the one whose git hook is running.
pub fn elsewhere(folder: &Path) -> Command {
    let mut git = command(folder);
    for variable in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"] {
        git.env_remove(variable);
    }
    git
}

pub fn output(git: &mut Command) -> Result<Vec<u8>> {
    let output = git.output().map_err(|cause| GitFault::CannotRun { cause: cause.into() })?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let said = String::from_utf8_lossy(&output.stderr);
    let said = said.lines().next().unwrap_or_default().trim_start_matches("fatal: ").to_owned();
    Err(GitFault::Failed { said }.into())
}

/// The path that `git rev-parse` gives for `question`.
pub fn locate(folder: &Path, question: &[&str]) -> Result<PathBuf> {
    let answer = output(command(folder).arg("rev-parse").args(question))?;
    Ok(paths::resolve(&folder.join(path_of(answer.strip_suffix(b"\n").unwrap_or(&answer)))))
}

/// The fields of `-z` output.
pub fn fields(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split(|&byte| byte == 0).filter(|field| !field.is_empty())
}

pub fn path_of(bytes: &[u8]) -> PathBuf {
    #[cfg(unix)]
    let text: OsString = std::os::unix::ffi::OsStringExt::from_vec(bytes.to_vec());
    #[cfg(not(unix))]
    let text: OsString = String::from_utf8_lossy(bytes).replace('/', std::path::MAIN_SEPARATOR_STR).into();
    text.into()
}

/// A few pathspecs that cover those of `paths` that are under `root`: themselves, or folders above them.
pub fn pathspecs<'a>(root: &Path, paths: impl IntoIterator<Item = &'a Path>) -> Vec<&'a Path> {
    let mut specs: Vec<&Path> = paths.into_iter().filter_map(|path| path.strip_prefix(root).ok()).collect();
    loop {
        specs.sort_unstable_by_key(|spec| spec.as_os_str());
        specs.dedup_by_key(|spec| spec.as_os_str());
        if specs.len() <= MAX_PATHSPECS {
            break;
        }
        // The deepest go first, so that a shallow path does not widen to the whole tree.
        let deepest = specs.iter().map(|spec| spec.components().count()).max().unwrap_or(0);
        for spec in specs.iter_mut().filter(|spec| spec.components().count() == deepest) {
            *spec = paths::folder_of(spec);
        }
    }
    if specs.iter().any(|spec| spec.as_os_str().is_empty()) { vec![Path::new(".")] } else { specs }
}

/// The folder with the index of the checkout at `root`. A linked worktree or a submodule points to it.
pub fn git_dir(root: &Path) -> Option<PathBuf> {
    let dot_git = root.join(".git");
    if dot_git.is_dir() { Some(dot_git) } else { pointer(&dot_git) }
}

/// The checkout to which a linked worktree belongs.
pub fn main_checkout(root: &Path) -> Option<PathBuf> {
    let common = pointer(&git_dir(root)?.join("commondir"))?;
    common.ends_with(".git").then(|| paths::folder_of(&common).to_owned())
}

/// The main checkout and every linked worktree of the repository at `root`.
pub fn worktrees(root: &Path) -> Vec<PathBuf> {
    let Some(own) = git_dir(root) else { return Vec::new() };
    let common = pointer(&own.join("commondir")).unwrap_or(own);
    let linked = listing::folders(&common.join("worktrees"))
        .into_iter()
        .filter_map(|dir| pointer(&dir.join("gitdir")));
    linked.map(|dot_git| paths::folder_of(&dot_git).to_owned()).chain(main_checkout(root)).collect()
}

/// Follows a file that holds a path.
fn pointer(file: &Path) -> Option<PathBuf> {
    let bytes = file.is_file().then(|| std::fs::read(file).ok())??;
    let target = bytes.strip_prefix(b"gitdir:").unwrap_or(&bytes).trim_ascii();
    Some(paths::resolve(&paths::folder_of(file).join(path_of(target))))
}

/// The nearest folder that has a `.git`, found without starting git.
pub fn checkout_of(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|above| above.join(".git").exists())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_files_become_their_folder() {
        let mut files: Vec<PathBuf> = (0..1000).map(|n| format!("/r/logs/{n}/a.md").into()).collect();
        files.extend(["/r/data".into(), "/elsewhere/a.md".into()]);
        let specs = pathspecs(Path::new("/r"), files.iter().map(PathBuf::as_path));
        assert_eq!(specs, [Path::new("data"), Path::new("logs")]);
    }
}
