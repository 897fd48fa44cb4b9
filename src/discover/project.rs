//! Where a project starts.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use crate::base::paths;
use crate::config;

/// The nearest folder with a `.git` or a `teardown.toml`.
pub fn root_of(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|above| is_root(above)).filter(|root| *root == folder || !is_home(root))
}

pub fn is_root(folder: &Path) -> bool {
    folder.join(".git").exists() || folder.join(config::FILE_NAME).is_file()
}

/// The project's root, or else the working directory if `folder` is in it, or else `folder`.
pub fn project_of(folder: &Path) -> PathBuf {
    root_of(folder).or_else(|| working_dir_above(folder)).unwrap_or(folder).to_owned()
}

pub fn working_dir_above(folder: &Path) -> Option<&'static Path> {
    Some(paths::working_dir()).filter(|dir| folder.starts_with(dir) && dir.parent().is_some())
}

/// A home folder's dotfiles do not make one project of everything in it.
pub fn is_home(folder: &Path) -> bool {
    paths::home() == Some(folder)
}

/// A folder that many projects share: the temporary or the home folder, or one above them.
pub fn is_shared(folder: &Path) -> bool {
    static TEMPORARY: LazyLock<[PathBuf; 3]> = LazyLock::new(|| {
        [std::env::temp_dir(), "/tmp".into(), "/var/tmp".into()].map(|dir| paths::resolve(&dir))
    });
    folder.parent().is_none()
        || TEMPORARY.iter().map(PathBuf::as_path).chain(paths::home()).any(|dir| dir.starts_with(folder))
}
