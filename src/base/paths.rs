//! Paths as they are compared and as they are shown.

use std::ffi::OsStr;
use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};
use std::sync::LazyLock;

/// The name under which standard input is reported.
pub const STDIN: &str = "<stdin>";

static WORKING_DIR: LazyLock<PathBuf> =
    LazyLock::new(|| std::env::current_dir().and_then(dunce::canonicalize).unwrap_or_default());

pub fn working_dir() -> &'static Path {
    &WORKING_DIR
}

/// One spelling for each file: absolute, with the links among its folders resolved.
/// A link to a file keeps its own name, because that is where the user sees it.
pub fn resolve(path: &Path) -> PathBuf {
    let path = working_dir().join(path);
    // Windows ignores letter case, so a file goes by the spelling that it has on the disk.
    if path.is_dir() || (cfg!(windows) && path.is_file() && !path.is_symlink()) {
        return dunce::canonicalize(&path).unwrap_or_else(|_| tidy(&path));
    }
    match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) => resolve(folder).join(name),
        _ => tidy(&path),
    }
}

fn tidy(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => drop(tidied.pop()),
            Component::CurDir => {}
            other => tidied.push(other),
        }
    }
    tidied
}

/// Relative to the working directory where the path lies under it, with `/`.
pub fn show(path: &Path) -> String {
    match path.strip_prefix(working_dir()) {
        Ok(relative) if relative.as_os_str().is_empty() => ".".to_owned(),
        Ok(relative) => with_slashes(relative),
        Err(_) => with_slashes(path),
    }
}

pub fn with_slashes(path: &Path) -> String {
    let text = path.to_string_lossy();
    if MAIN_SEPARATOR == '/' { text.into_owned() } else { text.replace(MAIN_SEPARATOR, "/") }
}

pub fn file_name(path: &Path) -> std::borrow::Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

/// Whether opening `known` would open the file of this name. Windows and macOS ignore letter case.
pub fn is_named(name: &OsStr, known: &str) -> bool {
    if cfg!(any(windows, target_os = "macos")) { name.eq_ignore_ascii_case(known) } else { name == known }
}

pub fn is_uuid(name: &OsStr) -> bool {
    name.len() == 36 && name.as_encoded_bytes().iter().all(|&byte| byte == b'-' || byte.is_ascii_hexdigit())
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// The stem and lower-case extension of a file, or of the file inside a `.gz` or `.zst`.
pub fn stem_and_extension(path: &Path) -> (String, String) {
    let name = file_name(path);
    let mut inner: &str = &name;
    if let Some((stem, extension)) = inner.rsplit_once('.')
        && ["gz", "zst"].iter().any(|packed| extension.eq_ignore_ascii_case(packed))
    {
        inner = stem;
    }
    let (stem, extension) = inner.rsplit_once('.').unwrap_or((inner, ""));
    (stem.to_owned(), extension.to_ascii_lowercase())
}

/// Resolves a path from `base`, and a leading `~`, which no shell expands in a file or a variable.
pub fn expand(base: &Path, written: &Path) -> PathBuf {
    let in_home = written.strip_prefix("~").ok().and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    resolve(&in_home.unwrap_or_else(|| base.join(written)))
}

pub fn home() -> Option<&'static Path> {
    static HOME: LazyLock<Option<PathBuf>> =
        LazyLock::new(|| std::env::home_dir().filter(|home| home.is_absolute()).map(|home| resolve(&home)));
    HOME.as_deref()
}

pub fn name_of(path: &Path) -> &OsStr {
    path.file_name().unwrap_or_default()
}
