//! Settings: `teardown.toml` and the flags, validated into one struct.

mod file;
mod flags;
mod globs;
mod settings;
mod values;

use std::path::{Path, PathBuf};

pub use flags::{Flags, RegistryFlags};
pub use settings::{HookMode, Settings};

use crate::error::Result;
use crate::paths;
use crate::time::Clock;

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
