//! A session's roster: its agents, and the places that rules point to. It keeps short quotes and no text.

use std::sync::Arc;

use super::agent::{Agent, AgentId, ROOT};
use super::rotation::Rotation;
use crate::fingerprint::Fingerprint;
use crate::marker::Signal;
use crate::time::Time;
use crate::transcript::{Anchor, Mark, Transcript};

#[derive(Debug)]
pub struct Session {
    /// Without its events.
    pub transcript: Transcript,
    /// Names the file in fingerprints, the same from any working directory and in any clone.
    pub key: String,
    /// Stands in for time stamps that the transcript lacks.
    pub file_time: Option<Time>,
    /// Its findings are wanted. Otherwise it is read only to see who is at work.
    pub is_selected: bool,
    /// Forks that were read only because their signals count.
    pub unselected_forks: Vec<Arc<std::path::Path>>,
    /// The root first.
    pub agents: Vec<Agent>,
    pub rotations: Vec<Rotation>,
    pub incidents: Vec<Incident>,
    /// The names dispatched inside code fences, normalised.
    pub fenced_names: Vec<String>,
    /// The protocol's markers, outside code fences and inside.
    pub markers: usize,
    pub fenced_markers: usize,
}

/// Something that happened at one place, and is no step in an agent's life.
#[derive(Debug)]
pub enum Incident {
    Malformed { mark: Arc<Mark>, signal: Box<Signal>, target: String },
    Upward { mark: Arc<Mark>, speaker: AgentId, target: AgentId, name: String },
    OverBudget { mark: Arc<Mark>, agent: AgentId, bytes: u64, is_total: bool },
}

impl Session {
    /// A format with no session ids goes by its file's name.
    pub fn ids(&self) -> Vec<String> {
        match self.transcript.session_ids.as_slice() {
            [] => vec![crate::paths::stem_and_extension(&self.transcript.path).0],
            ids => ids.to_vec(),
        }
    }

    pub fn has_id(&self, id: &str) -> bool {
        let ids = &self.transcript.session_ids;
        if ids.is_empty() { self.ids()[0] == id } else { ids.iter().any(|own| own == id) }
    }

    pub fn last_word(&self) -> Option<Time> {
        self.transcript.last_word.or(self.file_time)
    }

    /// Every agent but the root, and the unknown ones that stand behind acceptances with no name.
    pub fn known_agents(&self) -> impl Iterator<Item = (AgentId, &Agent)> {
        let is_known = |agent: &Agent| agent.is_dispatched || !agent.brief.name.is_empty();
        self.agents.iter().enumerate().skip(1).filter(move |(_, agent)| is_known(agent))
    }

    /// From an agent's parent up to the root, which is left out.
    pub fn ancestors(&self, agent: AgentId) -> impl Iterator<Item = AgentId> {
        let up = |agent: &AgentId| Some(self.agents[*agent].parent).filter(|parent| *parent != ROOT);
        std::iter::successors(up(&agent), up)
    }

    pub fn anchor(&self, mark: &Mark) -> Fingerprint {
        match mark.anchor {
            Anchor::Id(id) => id,
            Anchor::Words(words) => words.and(&self.key),
        }
    }
}
