//! `Session`: one transcript's agents, and the locations that rules point to. It keeps short quotes, not the text.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::agent::{Agent, AgentId, ROOT};
use super::clues::Shell;
use crate::base::fingerprint::Fingerprint;
use crate::base::paths;
use crate::base::time::{Duration, Time};
use crate::model::{Anchor, Clue, OrphanProcess, Site, Transcript, Worktree};
use crate::protocol::Signal;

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
    /// Its agents follow the protocol. Otherwise their levels only stand for their depth, and are not shown.
    pub runs_protocol: bool,
    /// The root first.
    pub agents: Vec<Agent>,
    pub rotations: Vec<Rotation>,
    pub incidents: Vec<Incident>,
    /// The ids of the background tasks whose end is recorded.
    pub ended_tasks: FxHashSet<String>,
    /// What the machine shows of its agents, where the engine has looked.
    pub worktrees: Vec<(AgentId, Worktree)>,
    pub orphans: Vec<OrphanProcess>,
    /// The names dispatched inside code fences, normalised.
    pub fenced_names: Vec<String>,
    /// The protocol's markers, outside code fences and inside.
    pub markers: usize,
    pub fenced_markers: usize,
}

/// Something that happened at one location, and is not a step in an agent's life.
#[derive(Debug)]
pub enum Incident {
    Malformed { site: Arc<Site>, signal: Box<Signal>, target: String },
    Upward { site: Arc<Site>, speaker: AgentId, target: AgentId, name: String },
    TeamBelowLead { site: Arc<Site>, agent: AgentId },
    OverBudget { site: Arc<Site>, agent: AgentId, bytes: u64, is_total: bool },
}

impl Session {
    /// A format with no session ids goes by its file's name.
    pub fn ids(&self) -> Vec<String> {
        match self.transcript.session_ids.as_slice() {
            [] => vec![paths::stem_and_extension(&self.transcript.path).0],
            ids => ids.to_vec(),
        }
    }

    pub fn has_id(&self, id: &str) -> bool {
        let ids = &self.transcript.session_ids;
        if ids.is_empty() { self.ids()[0] == id } else { ids.iter().any(|own| own == id) }
    }

    pub fn last_timestamp(&self) -> Option<Time> {
        self.transcript.last_timestamp.or(self.file_time)
    }

    /// Every agent except the root and the placeholders behind acceptances that name nobody.
    pub fn known_agents(&self) -> impl Iterator<Item = (AgentId, &Agent)> {
        let is_known = |agent: &Agent| agent.is_dispatched || !agent.dispatch.name.is_empty();
        self.agents.iter().enumerate().skip(1).filter(move |(_, agent)| is_known(agent))
    }

    /// From an agent's parent up to the root, which is left out.
    pub fn ancestors(&self, agent: AgentId) -> impl Iterator<Item = AgentId> {
        let up = |agent: &AgentId| Some(self.agents[*agent].parent).filter(|parent| *parent != ROOT);
        std::iter::successors(up(&agent), up)
    }

    /// `agent` is the clue's subject, or else its speaker.
    pub fn add_clue(&mut self, agent: AgentId, clue: Clue, site: Arc<Site>) {
        let Agent { clues, steps, .. } = &mut self.agents[agent];
        match clue {
            // Asking again must not hide how the agent answered before.
            Clue::ShutdownAsked(_) => {
                let work = steps.iter().rfind(|step| step.is_new_work()).and_then(|step| step.site.time);
                clues.shutdown_asked =
                    clues.shutdown_asked.take().filter(|first| first.time >= work).or(Some(site));
            }
            Clue::ProcessEnded(_) => clues.has_lost_process = true,
            Clue::DeletionRefused(_) => clues.deletion_refused = Some(site),
            Clue::Told { has_completed, report, .. } => {
                clues.told_complete = has_completed.then_some((site, report))
            }
            Clue::ShellStarted { id, command } => clues.shells.push(Shell { site, id, command }),
            Clue::TaskEnded { id } => _ = self.ended_tasks.insert(id),
        }
    }

    /// Whether the session has records from more than the TTL after the agent's last.
    /// One that just stops may be a copy taken midway, or have ended with its process.
    pub fn went_on_without(&self, agent: &Agent, ttl: Duration) -> bool {
        let times = self.transcript.last_timestamp.zip(agent.last_activity);
        times.is_some_and(|(last_timestamp, last_seen)| last_timestamp.duration_since(last_seen) > ttl)
    }

    pub fn anchor(&self, site: &Site) -> Fingerprint {
        match site.anchor {
            Anchor::Id(id) => id,
            Anchor::Words(words) => words.and(&self.key),
        }
    }
}

#[derive(Debug)]
pub struct Rotation {
    /// The root, if the outgoing P9 was never dispatched.
    pub outgoing: AgentId,
    pub name: String,
    /// The first statement of it.
    pub site: Arc<Site>,
    pub cascade: Option<Arc<Site>>,
    /// A line says "rotation" in so many words, and no cascade follows.
    pub is_announced_only: bool,
    /// Those of `survivors` that may as well be in another lead's team.
    pub unattributed: Vec<AgentId>,
    /// The transcript shows someone of the team, released or not.
    pub shows_team: bool,
    /// The agents that were live at the rotation and never released. An agent survives only one rotation.
    pub survivors: Vec<AgentId>,
}
