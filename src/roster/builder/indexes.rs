//! What the replay keeps in order to search little, and its count of the searching that is left.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::model::Site;
use crate::protocol::{Decision, Level, Subject};
use crate::roster::agent::AgentId;

/// Most sessions have no glob, so this catches up with the builder's `changed` only when one is looked up.
#[derive(Debug, Default)]
pub struct GlobIndex {
    pub caught_up: usize,
    /// In order, so that the names with one prefix lie together.
    pub by_name: BTreeSet<(String, AgentId)>,
    pub by_level: FxHashMap<Level, BTreeSet<AgentId>>,
}

/// What a sweep says.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Sweep {
    Ruling { subject: Subject, outcome: Decision, tag_level: Option<Level> },
    Reassign { glob: String },
}

/// Each time that one speaker made one sweep.
#[derive(Debug, Default)]
pub struct SweepHistory {
    /// The length of the builder's `changed` after the latest.
    pub changes: usize,
    /// Each one's order and site.
    pub said: Vec<(u32, Arc<Site>)>,
    /// The steps that it added, as an agent and a position.
    pub steps: Vec<(AgentId, usize)>,
}

#[derive(Debug, Default)]
pub struct Cost {
    pub steps: usize,
    pub comparisons: Cell<usize>,
}

impl Cost {
    /// Every search that can grow with the number of agents counts those that it looks at.
    pub fn compare(&self, agents: usize) {
        self.comparisons.set(self.comparisons.get().saturating_add(agents));
    }
}
