//! The flags that change the settings.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};

use super::values::{self, Ceiling};
use crate::base::paths;
use crate::base::time::{Clock, Duration};
use crate::messages::{Error, Result, ValueFault};
use crate::model::{Rule, Settings};

const SETTINGS: &str = "Settings";
const SELECTION: &str = "Rules and files";

// The flags of every command that opens a data directory. A doc comment here would become their help.
#[derive(Debug, Clone, Default, Args)]
pub struct RegistryFlags {
    /// Read this configuration, not the nearest teardown.toml
    #[arg(long, value_name = "FILE", help_heading = SETTINGS)]
    pub config: Option<PathBuf>,

    /// The folder with the registry, the log and the state files
    // Not a `PathBuf`, whose parser refuses a variable that is set and empty.
    #[arg(long, value_name = "DIR", env = "TEARDOWN_DATA_DIR", hide_env_values = true)]
    #[arg(value_hint = ValueHint::DirPath, help_heading = SETTINGS)]
    pub data_dir: Option<OsString>,

    /// Take this for the current time, such as 2026-06-15T12:00:00Z
    #[arg(long, value_name = "TIME", help_heading = SETTINGS)]
    pub now: Option<String>,

    /// How long an agent may be idle: 90s, 30m, 1h30m, or minutes [default: 30m]
    #[arg(long, value_name = "DURATION", value_parser = values::duration, help_heading = SETTINGS)]
    pub ttl: Option<Duration>,

    /// How long an agent may run, however busy it is, or `off` [default: 24h]
    #[arg(long, value_name = "DURATION", value_parser = values::ceiling, help_heading = SETTINGS)]
    pub ceiling: Option<Ceiling>,
}

// The flags of every command that runs the rules.
#[derive(Debug, Clone, Default, Args)]
pub struct Flags {
    #[command(flatten)]
    pub registry: RegistryFlags,

    /// How deep agents with no level in their name may nest [default: 2]
    #[arg(long, value_name = "N", value_parser = values::depth, help_heading = SETTINGS)]
    pub max_depth: Option<u32>,

    /// Warn when more agents than this are at work at once
    #[arg(long, value_name = "N", value_parser = values::agents, help_heading = SETTINGS)]
    pub max_agents: Option<u32>,
    /// Warn when a session dispatches more agents than this
    #[arg(long, value_name = "N", value_parser = values::agents, help_heading = SETTINGS)]
    pub max_dispatches: Option<u32>,
    /// Warn of one tool result larger than this: 65536, 64KiB, 2MB
    #[arg(long, value_name = "SIZE", value_parser = values::size, help_heading = SETTINGS)]
    pub max_result_bytes: Option<u64>,

    /// Warn of an agent whose tool results together are larger than this
    #[arg(long, value_name = "SIZE", value_parser = values::size, help_heading = SETTINGS)]
    pub max_total_result_bytes: Option<u64>,

    /// Run only these rules
    #[arg(long, value_name = "RULE,...", value_delimiter = ',', value_parser = values::parse_rule)]
    #[arg(help_heading = SELECTION)]
    pub select: Vec<Rule>,

    /// Do not run these rules
    #[arg(long, value_name = "RULE,...", value_delimiter = ',', value_parser = values::parse_rule)]
    #[arg(help_heading = SELECTION)]
    pub ignore: Vec<Rule>,

    /// Also read the files that match as transcripts
    #[arg(long, value_name = "GLOB", help_heading = SELECTION)]
    pub include: Vec<String>,

    /// Skip the files and folders that match
    #[arg(long, value_name = "GLOB", help_heading = SELECTION)]
    pub exclude: Vec<String>,
}

impl From<RegistryFlags> for Flags {
    fn from(registry: RegistryFlags) -> Self {
        Self { registry, ..Self::default() }
    }
}

impl RegistryFlags {
    fn apply(&self, settings: &mut Settings) -> Result<()> {
        if let Some(dir) = self.data_dir.as_ref().filter(|dir| !dir.is_empty()) {
            settings.data_dir = Some(paths::expand(paths::working_dir(), Path::new(dir)));
            settings.is_data_dir_configured = false;
        }
        if let Some(text) = &self.now {
            let now = settings.zone.parse_day_or_time(text).ok_or_else(|| Error::Flag {
                flag: "--now",
                cause: ValueFault::Time { text: text.clone() }.into(),
            })?;
            settings.clock = Clock::new(Some(now));
        }
        settings.ttl = self.ttl.unwrap_or(settings.ttl);
        settings.ceiling = self.ceiling.map_or(settings.ceiling, |ceiling| ceiling.0);
        Ok(())
    }
}

impl Flags {
    pub fn apply(&self, settings: &mut Settings) -> Result<()> {
        self.registry.apply(settings)?;
        settings.max_depth = self.max_depth.or(settings.max_depth);
        settings.max_agents = self.max_agents.or(settings.max_agents);
        settings.max_dispatches = self.max_dispatches.or(settings.max_dispatches);
        settings.max_result_bytes = self.max_result_bytes.or(settings.max_result_bytes);
        settings.max_total_result_bytes = self.max_total_result_bytes.or(settings.max_total_result_bytes);
        if !self.select.is_empty() {
            let severity = |rule: Rule| settings.severity(rule).unwrap_or(rule.severity());
            let severities =
                Rule::ALL.iter().map(|&rule| (rule, self.select.contains(&rule).then(|| severity(rule))));
            settings.severities = severities.collect();
        }
        settings.severities.extend(self.ignore.iter().map(|&rule| (rule, None)));
        for (flag, patterns, globs) in [
            ("--include", &self.include, &mut settings.include),
            ("--exclude", &self.exclude, &mut settings.exclude),
            ("--exclude", &self.exclude, &mut settings.history_exclude),
        ] {
            for pattern in patterns {
                let added = globs.add(paths::working_dir(), pattern);
                added.map_err(|cause| Error::Flag { flag, cause: cause.into() })?;
            }
        }
        Ok(())
    }
}
