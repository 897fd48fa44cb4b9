//! The flags that choose among the sessions that the hosts keep.

use std::path::{Path, PathBuf};

use crate::base::text::{self, printable};
use crate::base::time::{self, Time};
use crate::base::{paths, shell};
use crate::config::{self, Flags};
use crate::discover::{self, Inventory};
use crate::hosts;
use crate::messages::{AuditText, Choices, Error, List, Optional, Result, ValueFault};
use crate::model::Settings;
use crate::report::Audit;
use crate::setup;

#[derive(clap::Args)]
pub struct HistoryArgs {
    /// Take every project's sessions, not only this one's
    #[arg(long)]
    all: bool,

    /// Take only sessions written to since then: 7d, 12h, or a date
    #[arg(long, value_name = "WHEN")]
    since: Option<String>,
}

impl HistoryArgs {
    pub fn is_asked_for(&self) -> bool {
        self.all || self.since.is_some()
    }

    pub fn settings(&self, flags: &Flags) -> Result<Settings> {
        let mut settings = config::load(flags, paths::working_dir())?;
        // This project's configuration says nothing of where other projects keep their agents.
        if self.all && settings.is_data_dir_configured {
            settings.data_dir = None;
        }
        Ok(settings)
    }

    pub fn find(&self, settings: &Settings) -> Result<(Inventory, Audit)> {
        let since = self.since.as_deref().map(|text| moment(text, settings)).transpose()?;
        let (inventory, looked) = discover::history(self.all, since, settings)?;
        let (command, none_found) = (self.command(), self.none_found(&looked));
        Ok((inventory, Audit { command, none_found, has_hooks: setup::has_hooks }))
    }

    fn command(&self) -> String {
        let since = self.since.as_ref().map(|since| format!(" --since {}", shell::word(since)));
        format!("teardown audit{}{}", if self.all { " --all" } else { "" }, since.unwrap_or_default())
    }

    fn none_found(&self, looked: &[PathBuf]) -> String {
        let shown = |path: &Path| text::escape_controls(&paths::with_slashes(path)).into_owned();
        let project = Optional(
            (!self.all).then(|| AuditText::OfProject { folder: shown(paths::working_dir()) }.into()),
        );
        let since =
            Optional(self.since.as_ref().map(|since| AuditText::Since { when: printable(since) }.into()));
        let mut lines =
            vec![AuditText::NoneFound { hosts: Choices(hosts::titles()), project, since }.to_string()];
        lines.extend(looked.iter().map(|folder| match folder.exists() {
            true => format!("  {}", shown(folder)),
            false => format!("  {}", AuditText::MissingFolder { folder: shown(folder) }),
        }));
        lines.extend((!self.all).then(|| AuditText::TryAll.to_string()));
        lines.push(AuditText::OtherPlaces { variables: List(hosts::home_variables()) }.to_string());
        lines.join("\n")
    }
}

fn moment(text: &str, settings: &Settings) -> Result<Time> {
    let ago =
        || time::parse_duration(text).map(|ago| settings.clock.now.checked_sub(ago).unwrap_or(Time::MIN));
    settings.zone.parse_day_or_time(text).or_else(ago).ok_or_else(|| Error::Flag {
        flag: "--since",
        cause: ValueFault::Since { text: text.to_owned() }.into(),
    })
}
