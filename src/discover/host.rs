//! The agent programs, and where they keep their files.

use std::path::{Path, PathBuf};

use super::project;
use crate::paths;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Host {
    Claude,
    Codex,
}

impl Host {
    /// As it is typed on the command line.
    pub fn word(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Claude => "Claude Code",
            Self::Codex => "Codex",
        }
    }

    /// Its settings folder in a project or a home.
    pub fn folder_in(self, parent: &Path) -> PathBuf {
        parent.join(format!(".{}", self.word()))
    }

    /// The folder with the user's own settings and sessions.
    pub fn home(self) -> Option<PathBuf> {
        let variable = match self {
            Self::Claude => "CLAUDE_CONFIG_DIR",
            Self::Codex => "CODEX_HOME",
        };
        let named = std::env::var_os(variable).filter(|value| !value.is_empty());
        named
            .map(|value| paths::resolve(Path::new(&value)))
            .or_else(|| Some(self.folder_in(project::home()?)))
    }
}
