//! Everything that a run may be told, after validation.

use std::path::PathBuf;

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
        }
    }

    pub fn level(&self, rule: Rule) -> Option<Severity> {
        let changed = self.levels.iter().rev().find(|(changed, _)| *changed == rule);
        changed.map_or(Some(rule.severity()), |(_, level)| *level)
    }
}
