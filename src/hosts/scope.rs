//! Which of a host's saved sessions are wanted.

use std::path::{Path, PathBuf};

use crate::base::paths;
use crate::base::time::{self, Time};

pub struct Scope {
    /// The project's checkouts, or None for every project.
    pub checkouts: Option<Vec<PathBuf>>,
    pub since: Option<Time>,
}

impl Scope {
    pub fn is_everywhere(&self) -> bool {
        self.checkouts.is_none()
    }

    pub fn any_checkout(&self, test: impl Fn(&Path) -> bool) -> bool {
        self.checkouts.as_ref().is_none_or(|checkouts| checkouts.iter().any(|checkout| test(checkout)))
    }

    /// Whether a session that ran in `cwd` is of a wanted project.
    pub fn contains(&self, cwd: &Path) -> bool {
        let is_inside = |cwd: &Path| self.any_checkout(|checkout| cwd.starts_with(checkout));
        is_inside(cwd) || (cwd.is_absolute() && is_inside(&paths::resolve(cwd)))
    }

    /// A cheap filter, by the name of a project's folder. `shop-2` and `shop/2` have the same, so each `cwd` decides.
    pub fn may_be_in(&self, folder: &Path) -> bool {
        let name = folder_name(&paths::file_name(folder));
        self.any_checkout(|checkout| {
            let own = folder_name(&checkout.to_string_lossy());
            own.is_empty()
                || name.strip_prefix(&own).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
        })
    }

    /// Whether the folder is named after a wanted checkout itself.
    pub fn is_name_of(&self, folder: &Path) -> bool {
        let name = folder_name(&paths::file_name(folder));
        self.any_checkout(|checkout| folder_name(&checkout.to_string_lossy()) == name)
    }

    pub fn is_recent(&self, file: &Path) -> bool {
        let modified = || time::from_system(file.metadata().ok()?.modified().ok()?);
        self.since.is_none_or(|since| modified().is_none_or(|modified| modified >= since))
    }
}

/// A host cuts a longer folder name here, and adds a hash.
const FOLDER_NAME_LIMIT: usize = 200;

/// A path as the name of a folder, without what hosts spell differently: case, and all but letters and digits.
fn folder_name(path: &str) -> String {
    let units = path.encode_utf16().take(FOLDER_NAME_LIMIT);
    let mut name: Vec<char> = units
        .map(|unit| u8::try_from(unit).ok().filter(u8::is_ascii_alphanumeric).map_or('-', char::from))
        .collect();
    name.dedup_by(|next, previous| *next == '-' && *previous == '-');
    String::from_iter(name).trim_matches('-').to_ascii_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_name_narrows_the_search() {
        let long = format!("/{}", "a".repeat(300));
        let cut = format!("-{}-1x2y3z", "a".repeat(199));
        for (checkout, folder, may_hold) in [
            ("/code/my_shop", "-code-my-shop", true),
            ("/code/shop", "-code-shop--claude-worktrees-a", true),
            ("/code/shop", "-code-shopping", false),
            ("/code/商店/api", "-code----api", true),
            ("/code/商店/api", "code-商店-api", true),
            (&long, &cut, true),
        ] {
            let scope = Scope { checkouts: Some(vec![checkout.into()]), since: None };
            assert_eq!(scope.may_be_in(Path::new(folder)), may_hold, "{checkout} in {folder}");
        }
    }
}
