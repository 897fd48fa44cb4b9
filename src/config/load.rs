//! Finds the configuration file and applies it and the flags.

use std::path::{Path, PathBuf};

use super::file;
use super::flags::Flags;
use crate::base::paths;
use crate::base::time::Clock;
use crate::messages::Result;
use crate::model::Settings;

pub const FILE_NAME: &str = "teardown.toml";

/// The defaults, then the configuration that is named or is nearest in or above `from`, then the flags.
pub fn load(flags: &Flags, from: &Path) -> Result<Settings> {
    let mut settings = Settings::new(Clock::new(None));
    if let Some(path) = flags.registry.config.as_deref().map(paths::resolve).or_else(|| nearest(from)) {
        file::apply(&path, &mut settings)?;
        settings.config_path = Some(path);
    }
    flags.apply(&mut settings)?;
    Ok(settings)
}

fn nearest(from: &Path) -> Option<PathBuf> {
    paths::resolve(from).ancestors().map(|folder| folder.join(FILE_NAME)).find(|path| path.is_file())
}
