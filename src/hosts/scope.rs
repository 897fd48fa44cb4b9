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

    pub fn is_recent(&self, file: &Path) -> bool {
        let modified = || time::from_system(file.metadata().ok()?.modified().ok()?);
        self.since.is_none_or(|since| modified().is_none_or(|modified| modified >= since))
    }
}
