//! The flags that choose among the sessions that Claude Code and Codex keep.

use std::path::{Path, PathBuf};

use crate::config::Settings;
use crate::discover::{self, Inventory};
use crate::error::{Error, Result};
use crate::report::Audit;
use crate::time::{self, Time};
use crate::{paths, words};

#[derive(clap::Args)]
pub struct History {
    /// Take every project's sessions, not only this one's
    #[arg(long)]
    pub all: bool,

    /// Take only sessions written to since then: 7d, 12h, or a date
    #[arg(long, value_name = "WHEN")]
    since: Option<String>,
}

impl History {
    pub fn is_asked_for(&self) -> bool {
        self.all || self.since.is_some()
    }

    pub fn find(&self, settings: &Settings) -> Result<(Inventory, Audit)> {
        let since = self.since.as_deref().map(|text| moment(text, settings)).transpose()?;
        let (inventory, looked) = discover::history(self.all, since, settings)?;
        Ok((inventory, Audit { command: self.command(), none_found: self.none_found(&looked) }))
    }

    fn command(&self) -> String {
        let since = self.since.as_ref().map(|since| format!(" --since {}", words::shell_word(since)));
        format!("teardown audit{}{}", if self.all { " --all" } else { "" }, since.unwrap_or_default())
    }

    fn none_found(&self, looked: &[PathBuf]) -> String {
        let shown = |path: &Path| words::inert(&paths::with_slashes(path)).into_owned();
        let whose = if self.all { String::new() } else { format!(" of {}", shown(paths::working_dir())) };
        let when =
            self.since.as_ref().map(|since| format!(" since {}", words::inert(since))).unwrap_or_default();
        let mut text = format!("Found no Claude Code or Codex session{whose}{when}. Looked in:\n");
        for folder in looked {
            text += &format!("  {}{}\n", shown(folder), if folder.exists() { "" } else { " (not there)" });
        }
        if !self.all {
            text += "--all takes every project's sessions.\n";
        }
        text + "CLAUDE_CONFIG_DIR and CODEX_HOME name other places to look."
    }
}

fn moment(text: &str, settings: &Settings) -> Result<Time> {
    let ago = || {
        time::parse_duration(text).ok().map(|ago| settings.clock.now.checked_sub(ago).unwrap_or(Time::MIN))
    };
    settings.zone.parse_day_or_time(text).or_else(ago).ok_or_else(|| {
        Error::new(format!(
            "--since: `{text}` is no duration or date; expected one such as 7d, 12h or 2026-06-15"
        ))
    })
}
