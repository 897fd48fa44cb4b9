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
    Ok(shell::quote(&full_path()?).into_owned())
}

/// As `full_word`, for a host's hook, which on Windows may run in PowerShell or cmd.
pub fn portable_word() -> Result<String> {
    Ok(portable(&full_path()?))
}

fn full_path() -> Result<String> {
    let running = || env::current_exe().map_err(|cause| Error::NoProgramPath { cause: cause.into() });
    Ok(paths::with_slashes(dunce::simplified(&on_path().map_or_else(running, Ok)?)))
}

/// PowerShell takes a word that opens with a quote for a string and does not run it, so the drive stays outside.
/// cmd knows only double quotes, in which the other two expand `$`.
fn portable(path: &str) -> String {
    let quoted = shell::quote(path);
    match path.split_at_checked(2).filter(|(drive, _)| drive.ends_with(':') && quoted != path) {
        Some((drive, rest)) if rest.contains(['$', '`']) => format!("{drive}{}", shell::quote(rest)),
        Some((drive, rest)) => format!("{drive}\"{rest}\""),
        None => quoted.into_owned(),
    }
}

/// The path in a word that `full_word` or `portable_word` made, or nothing for any other piece of shell.
pub fn path_in(word: &str) -> Option<PathBuf> {
    let (drive, rest) =
        word.split_at_checked(2).filter(|(drive, _)| drive.ends_with(':')).unwrap_or(("", word));
    let inside = |quote: char| rest.strip_prefix(quote)?.strip_suffix(quote);
    let inner = inside('\'').map(|inner| inner.replace(r"'\''", "'"));
    let path = format!("{drive}{}", inner.as_deref().or(inside('"')).unwrap_or(rest));
    (shell::quote(&path) == word || portable(&path) == word).then(|| path.into())
}

pub fn is_running_from(path: &Path) -> bool {
    env::current_exe().is_ok_and(|running| dunce::simplified(&running) == path)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_windows_path_is_quoted_after_its_drive() {
        for (path, word) in [
            ("C:/bin/teardown.exe", "C:/bin/teardown.exe"),
            ("C:/Program Files/teardown.exe", r#"C:"/Program Files/teardown.exe""#),
            ("C:/a $b/teardown.exe", "C:'/a $b/teardown.exe'"),
            ("/opt/it's here/teardown", r"'/opt/it'\''s here/teardown'"),
        ] {
            assert_eq!(portable(path), word);
            assert_eq!(path_in(word), Some(path.into()));
        }
    }
}
