//! How a hook finds this program.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::file;
use crate::base::{paths, shell};
use crate::messages::{Action, AnyMessage, Error, Result, SetupFault};

pub const NAME: &str = "teardown";

/// A relative entry of `PATH` is ignored, since it would lead somewhere else from a hook.
pub fn on_path() -> Option<PathBuf> {
    which::which_all_global(NAME).ok()?.find(|path| path.is_absolute())
}

/// Its full path as a shell word. The one on `PATH` is preferred, since an upgrade keeps that name.
pub fn full_word() -> Result<String> {
    let running = || env::current_exe().map_err(|cause| Error::NoProgramPath { cause: cause.into() });
    let path = on_path().map_or_else(running, Ok)?;
    Ok(shell::quote(&paths::with_slashes(dunce::simplified(&path))).into_owned())
}

/// The path in a word that `full_word` made, or nothing for any other piece of shell.
pub fn path_in(word: &str) -> Option<PathBuf> {
    let quoted = word.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
    let path = quoted.map_or_else(|| word.to_owned(), |inner| inner.replace(r"'\''", "'"));
    (shell::quote(&path) == word).then(|| path.into())
}

/// Why the program that a hook names would not run.
pub fn fault(named: &Path) -> Option<AnyMessage> {
    let found = if named == Path::new(NAME) { on_path() } else { Some(named.to_owned()) };
    let Some(path) = found else { return Some(SetupFault::NotOnPath.into()) };
    if !file::is_executable(&path) {
        return Some(SetupFault::ProgramMissing { path: path.into() }.into());
    }
    // A project's settings may name any program. Only one that the user chose is started.
    if Some(&path) != on_path().as_ref() {
        return None;
    }
    match Command::new(&path).arg("--version").stdin(Stdio::null()).output() {
        Ok(output) if output.status.success() && output.stdout.starts_with(NAME.as_bytes()) => None,
        Ok(_) => Some(SetupFault::OtherProgram { path: path.into() }.into()),
        Err(cause) => Some(Error::io(Action::Run, &path, cause).into()),
    }
}
