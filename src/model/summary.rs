//! Sessions and agents as `tree`, `audit` and the timeline show them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::lifecycle::{AgentState, StepKind};
use crate::base::fingerprint::Fingerprint;
use crate::base::time::Time;
use crate::messages::FormatName;

#[derive(Debug, Clone)]
pub struct SessionSummary {
    pub path: Arc<Path>,
    /// Every file that was read for it, its own included.
    pub files: Vec<Arc<Path>>,
    pub format: FormatName,
    /// Otherwise people are shown no levels.
    pub runs_protocol: bool,
    /// Where the session was run.
    pub cwd: Option<PathBuf>,
    pub first_prompt: Option<String>,
    pub started: Option<Time>,
    pub last_timestamp: Option<Time>,
    /// Without the root. A parent comes before its children.
    pub agents: Vec<AgentSummary>,
    /// Every finding of this session, those of its agents included. Some may since be settled or baselined.
    pub findings: Vec<Fingerprint>,
}

#[derive(Debug, Clone)]
pub struct AgentSummary {
    /// The host's id for it, else its name.
    pub id: String,
    pub name: String,
    /// The agent type that it was dispatched as, or empty.
    pub kind: String,
    /// Its records end in an error of the model's service.
    pub has_failed: bool,
    /// A position in `agents`, or none for the root.
    pub parent: Option<usize>,
    /// 8 for a P8.
    pub level: i32,
    /// From 1.
    pub depth: u32,
    pub state: AgentState,
    /// Its transcript stops with it running, and it has expired or its session is over.
    pub has_no_outcome: bool,
    pub last_activity: Option<Time>,
    pub tokens: Option<u64>,
    /// In order, and never empty.
    pub steps: Vec<StepSummary>,
    pub findings: Vec<Fingerprint>,
}

#[derive(Debug, Clone, Copy)]
pub struct StepSummary {
    pub kind: StepKind,
    /// Its position among all the session's events, for transcripts with no time stamps.
    pub order: u32,
    pub time: Option<Time>,
}

impl AgentSummary {
    pub fn is_at_work(&self) -> bool {
        self.state == AgentState::Running && !self.has_no_outcome
    }
}

impl SessionSummary {
    /// Keeps the agents that pass `test`, and their ancestors.
    pub fn retain_agents(&mut self, test: impl Fn(&AgentSummary) -> bool) {
        let mut is_kept: Vec<bool> = self.agents.iter().map(test).collect();
        for (position, agent) in self.agents.iter().enumerate().rev() {
            if let Some(parent) = agent.parent {
                is_kept[parent] |= is_kept[position];
            }
        }
        let mut positions = Vec::with_capacity(is_kept.len());
        for (agent, is_kept) in std::mem::take(&mut self.agents).into_iter().zip(is_kept) {
            let parent = agent.parent.map(|parent| positions[parent]);
            positions.push(self.agents.len());
            self.agents.extend(is_kept.then_some(AgentSummary { parent, ..agent }));
        }
    }
}
