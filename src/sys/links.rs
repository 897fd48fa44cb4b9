//! Which links a write may follow. A cloned repository can hold links to any file of the user's.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::git;
use crate::base::paths;
use crate::messages::InputFault;

/// The file that a link leads to, if it has the link's own name. Such a file is shared on purpose.
pub fn same_named_target(link: &Path) -> Option<PathBuf> {
    fs::canonicalize(link).ok().filter(|target| target.file_name() == link.file_name())
}

pub fn leads_to_other_file(path: &Path) -> bool {
    path.is_symlink() && same_named_target(path).is_none()
}

/// Refuses a link that leads out of its repository to a file of another name.
/// Links elsewhere are the user's own, as with dotfiles.
pub fn refuse_escape(path: &Path) -> io::Result<()> {
    if !leads_to_other_file(path) {
        return Ok(());
    }
    let folder = paths::resolve(paths::folder_of(path));
    let Some(root) = git::checkout_of(&folder) else { return Ok(()) };
    let target = paths::resolve(&folder.join(fs::read_link(path)?));
    match target.starts_with(root) && !target.starts_with(root.join(".git"))
        || folder.starts_with(root.join(".git"))
    {
        true => Ok(()),
        false => Err(io::Error::other(InputFault::LinkLeavesRepository { target: (&target).into() })),
    }
}
