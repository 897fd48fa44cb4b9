//! `Settings`: the configuration and the flags, after validation.

use std::path::PathBuf;

use super::globs::Globs;
use super::rule::{Rule, Severity};
use crate::base::time::{Clock, Duration, Zone};
use crate::protocol::Protocol;

#[derive(Debug)]
pub struct Settings {
    pub clock: Clock,
    pub zone: Zone,
    pub ttl: Duration,
    pub ceiling: Option<Duration>,
    pub max_depth: Option<u32>,
    pub max_agents: Option<u32>,
    pub max_dispatches: Option<u32>,
    pub max_result_bytes: Option<u64>,
    pub max_total_result_bytes: Option<u64>,
    /// Overrides of the rules' severities. The last one wins, and `None` switches a rule off.
    pub severities: Vec<(Rule, Option<Severity>)>,
    pub protocol: Protocol,
    /// The data directory of every transcript, where one was given.
    pub data_dir: Option<PathBuf>,
    /// `data_dir` comes from the configuration. It may then be missing, as in a fresh clone.
    pub is_data_dir_configured: bool,
    /// The configuration file in use.
    pub config_path: Option<PathBuf>,
    pub include: Globs,
    pub exclude: Globs,
    /// Those of `--exclude` alone, which also apply to the hosts' own folders.
    pub history_exclude: Globs,
    /// The configured baseline.
    pub baseline: Option<PathBuf>,
    pub hook_mode: HookMode,
    /// Whether `check --staged` also reads the hosts' sessions, where the configuration says.
    pub sessions: Option<bool>,
}

/// What an agent hook does about a breach.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum HookMode {
    /// Denies the dispatch, or blocks the stop.
    Block,
    /// Only shows a message.
    Warn,
}

impl Settings {
    pub fn new(clock: Clock) -> Self {
        Self {
            clock,
            zone: Zone::default(),
            ttl: Duration::from_mins(30),
            ceiling: Some(Duration::from_hours(24)),
            max_depth: None,
            max_agents: None,
            max_dispatches: None,
            max_result_bytes: None,
            max_total_result_bytes: None,
            severities: Vec::new(),
            protocol: Protocol::default(),
            data_dir: None,
            is_data_dir_configured: false,
            config_path: None,
            include: Globs::default(),
            exclude: Globs::default(),
            history_exclude: Globs::default(),
            baseline: None,
            hook_mode: HookMode::Block,
            sessions: None,
        }
    }

    pub fn severity(&self, rule: Rule) -> Option<Severity> {
        let changed = self.severities.iter().rev().find(|(changed, _)| *changed == rule);
        changed.map_or(Some(rule.severity()), |(_, severity)| *severity)
    }
}
