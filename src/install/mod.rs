//! Putting hooks into the user's git and agent settings, taking them out, and checking on them.

mod agent;
mod codex;
pub mod doctor;
mod file;
mod git_hook;
mod hook_settings;
mod program;

use std::path::PathBuf;

use crate::discover::Host;
use crate::error::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Target {
    /// A pre-commit hook that runs `teardown check --staged`
    Git,
    /// Claude Code's hooks
    Claude,
    /// Codex's hooks
    Codex,
}

/// What `install` or `uninstall` did.
pub struct Done {
    pub file: PathBuf,
    pub is_changed: bool,
    /// What else the user should know or do.
    pub notes: Vec<String>,
}

impl Target {
    pub fn install(self, for_user: bool) -> Result<Done> {
        self.host(for_user)?.map_or_else(git_hook::install, |host| agent::install(host, for_user))
    }

    pub fn uninstall(self, for_user: bool) -> Result<Done> {
        self.host(for_user)?.map_or_else(git_hook::uninstall, |host| agent::uninstall(host, for_user))
    }

    fn host(self, for_user: bool) -> Result<Option<Host>> {
        match self {
            Self::Git if for_user => {
                Err(Error::new("--user is for `claude` and `codex`; a git hook belongs to one repository"))
            }
            Self::Git => Ok(None),
            Self::Claude => Ok(Some(Host::Claude)),
            Self::Codex => Ok(Some(Host::Codex)),
        }
    }
}
