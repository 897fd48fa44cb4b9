//! Everything that a run may be told, after validation.

use std::path::PathBuf;

use super::globs::Globs;
use crate::finding::Severity;
use crate::marker::Protocol;
use crate::rules::Rule;
use crate::time::{Clock, Duration, Zone};

#[derive(Debug)]
pub struct Settings {
    pub clock: Clock,
    pub zone: Zone,
    pub ttl: Duration,
    pub ceiling: Option<Duration>,
    pub max_depth: Option<u32>,
    pub max_result_bytes: Option<u64>,
    pub max_total_result_bytes: Option<u64>,
    /// Changes to the rules' own levels, the last of which wins. `None` switches a rule off.
    pub levels: Vec<(Rule, Option<Severity>)>,
    pub protocol: Protocol,
    /// The data directory of every transcript, where one was given.
    pub data_dir: Option<PathBuf>,
    /// It comes from the configuration, which a fresh clone has before anything has made the directory.
    pub is_data_dir_configured: bool,
    /// The configuration file in use.
    pub config_path: Option<PathBuf>,
    pub include: Globs,
    pub exclude: Globs,
    /// The configured baseline.
    pub baseline: Option<PathBuf>,
    pub hook_mode: HookMode,
}

/// What an agent hook does about a breach.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum HookMode {
    /// Denies the dispatch, or blocks the stop.
    Block,
    /// Only says so.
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
            max_result_bytes: None,
            max_total_result_bytes: None,
            levels: Vec::new(),
            protocol: Protocol::default(),
            data_dir: None,
            is_data_dir_configured: false,
            config_path: None,
            include: Globs::default(),
            exclude: Globs::default(),
            baseline: None,
            hook_mode: HookMode::Block,
        }
    }

    pub fn level(&self, rule: Rule) -> Option<Severity> {
        let changed = self.levels.iter().rev().find(|(changed, _)| *changed == rule);
        changed.map_or(Some(rule.severity()), |(_, level)| *level)
    }
}
