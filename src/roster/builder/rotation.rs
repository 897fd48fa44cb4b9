//! Records each rotation of a P9, and the agents that were left running.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::state::SessionBuilder;
use crate::model::{AgentRef, AgentState, Site};
use crate::protocol::{Signal, SignalKind, name};
use crate::roster::agent::{AgentId, ROOT};
use crate::roster::session::Rotation;

pub fn is_current_lead(target: &str) -> bool {
    matches!(name::normalise(target).as_str(), "p9-current" | "p9")
}

impl SessionBuilder<'_> {
    /// Whom `p9-current` means, if that can be told.
    pub fn current_lead(&mut self, speaker: AgentId, descendants: &[String]) -> Option<AgentId> {
        let by_team =
            descendants.iter().find_map(|written| self.latest(written).and_then(|agent| self.lead_of(agent)));
        let unreleased = self.unreleased_at(9);
        let open = self.session.rotations.len().checked_sub(1).and_then(|last| {
            let outgoing = self.session.rotations[last].outgoing;
            (self.rotations.open.get(&outgoing) == Some(&last)
                && self.session.rotations[last].cascade.is_none())
            .then_some(outgoing)
        });
        let has_leads = self.labelled.contains_key(&9);
        let only = (unreleased.len() == 1).then(|| unreleased[0]);
        let speaking = unreleased.contains(&speaker).then_some(speaker);
        let by_statement = open.filter(|_| !descendants.is_empty() || only.is_none());
        by_team.or(by_statement).or(speaking).or(only).or((!has_leads).then_some(ROOT))
    }

    /// The dispatched P9 whose team an agent is in.
    fn lead_of(&self, agent: AgentId) -> Option<AgentId> {
        let is_lead =
            |id: &AgentId| self.session.agents[*id].is_dispatched && self.session.agents[*id].rank.level >= 9;
        self.session.ancestors(agent).find(is_lead)
    }

    fn is_in_team(&self, id: AgentId, outgoing: AgentId, outgoing_name: &str) -> bool {
        let agents = &self.session.agents;
        if outgoing != ROOT {
            return self.session.ancestors(id).any(|ancestor| ancestor == outgoing);
        }
        let top = &agents[self.session.ancestors(id).last().unwrap_or(id)];
        let is_another_leads = top
            .lead
            .as_ref()
            .is_some_and(|lead| !is_current_lead(outgoing_name) && *lead != name::normalise(outgoing_name));
        let is_lead = top.rank.is_labelled && top.rank.level >= 9;
        !is_lead && !is_another_leads && !agents[id].name().is_empty()
    }

    fn rotate(&mut self, outgoing: AgentId, written: &str, is_announced: bool, site: &Arc<Site>) -> usize {
        if let Some(&open) = self.rotations.open.get(&outgoing) {
            let rotation = &mut self.session.rotations[open];
            rotation.is_announced_only |= is_announced && rotation.cascade.is_none();
            return open;
        }
        let agents = &self.session.agents;
        let is_candidate = |id: &AgentId| agents[*id].is_live() && !self.rotations.counted.contains(id);
        let live: Vec<_> = self
            .not_torn_down
            .iter()
            .copied()
            .filter(is_candidate)
            .filter(|id| self.is_in_team(*id, outgoing, written))
            .collect();
        self.rotations.counted.extend(&live);
        let name = if outgoing == ROOT { written.to_owned() } else { agents[outgoing].handle() };
        let position = self.session.rotations.len();
        self.rotations.open.insert(outgoing, position);
        self.rotations.uncascaded.entry(outgoing).or_default().push(position);
        self.session.rotations.push(Rotation {
            outgoing,
            name,
            site: site.clone(),
            cascade: None,
            is_announced_only: is_announced,
            shows_team: false,
            survivors: live,
        });
        position
    }

    pub fn rotation_words(
        &mut self,
        speaker: AgentId,
        who: &AgentRef,
        outgoing: Option<String>,
        is_certain: bool,
        site: &Arc<Site>,
    ) {
        let speaks_as_lead =
            matches!(who, AgentRef::Named(written) if name::declared_level(written) == Some(9));
        if !is_certain && (self.session.agents[speaker].rank.level < 10 || speaks_as_lead) {
            return;
        }
        self.count_marker(site);
        let written = outgoing.as_deref().unwrap_or("p9-current");
        let lead = match is_current_lead(written) && self.names.exact(written).is_empty() {
            true => self.current_lead(speaker, &[]),
            false => Some(
                self.latest(written).filter(|lead| self.session.agents[*lead].is_dispatched).unwrap_or(ROOT),
            ),
        };
        if let Some(lead) = lead {
            self.rotate(lead, written, true, site);
        }
    }

    /// A teardown of a P9, or a cascade.
    pub fn rotation_signal(&mut self, target: AgentId, signal: &Signal, site: &Arc<Site>) {
        let agent = &self.session.agents[target];
        let is_own_team = agent.is_dispatched || (agent.rank.is_labelled && agent.rank.level < 9);
        let (outgoing, written) = (if is_own_team { target } else { ROOT }, agent.handle());
        if !site.is_fenced {
            let words = |reason: &String| {
                reason.contains("换届") || reason.contains("轮换") || reason.to_lowercase().contains("rotat")
            };
            let position = self.rotate(outgoing, &written, signal.reason.as_ref().is_some_and(words), site);
            if signal.kind == SignalKind::Cascade {
                self.session.rotations[position].cascade.get_or_insert_with(|| site.clone());
            }
        }
        if signal.kind == SignalKind::Cascade {
            self.cascade(outgoing, signal, site);
        }
    }

    /// Tears down those of the listed descendants that are not in another lead's team.
    pub fn cascade(&mut self, outgoing: AgentId, signal: &Signal, site: &Arc<Site>) {
        for position in self.rotations.uncascaded.remove(&outgoing).unwrap_or_default() {
            self.session.rotations[position].is_announced_only = false;
        }
        for written in &signal.descendants {
            let is_glob = written.contains('*');
            let named = if is_glob { self.glob_matches(written) } else { self.named(written) };
            let is_ours = |id: &AgentId| {
                let is_in_no_team = self.lead_of(*id).is_none() && self.session.agents[*id].rank.level < 9;
                let is_of_root = outgoing == ROOT || self.session.agents[outgoing].rank.level >= 9;
                self.session.ancestors(*id).any(|ancestor| ancestor == outgoing)
                    || (is_in_no_team && is_of_root)
            };
            let mut covered: Vec<AgentId> = named.iter().copied().filter(is_ours).collect();
            if covered.is_empty() && !is_glob {
                covered = named;
            }
            if covered.is_empty() && !is_glob && !site.is_fenced && name::is_labelled(written) {
                covered.push(self.appear(written, outgoing, site));
            }

            covered.into_iter().for_each(|agent| self.tear_down(agent, signal, site));
        }
    }

    pub fn lead_command(&mut self, arguments: String, cwd: Option<String>, site: &Arc<Site>) {
        if let Some((earlier, earlier_cwd)) = self.rotations.last_command.take() {
            let has_moved = cwd.is_some() && earlier_cwd.is_some() && cwd != earlier_cwd;
            let is_same = earlier.eq_ignore_ascii_case(&arguments)
                || earlier.split_whitespace().any(|word| word.eq_ignore_ascii_case(&arguments));
            if has_moved || (!is_same && self.settings.protocol.names_a_project(&arguments)) {
                self.rotate(ROOT, "p9-current", false, site);
            }
        }
        self.rotations.last_command = Some((arguments, cwd));
    }

    pub fn finish_rotations(&mut self) {
        if self.session.rotations.is_empty() {
            return;
        }
        let agents = &self.session.agents;
        let parents: FxHashSet<AgentId> = agents.iter().skip(1).map(|agent| agent.parent).collect();
        // Lines with no speaker are the root's, so a dispatched lead's team may hang under the root.
        let root_has_team = self
            .session
            .known_agents()
            .any(|(_, agent)| agent.parent == ROOT && !(agent.rank.is_labelled && agent.rank.level >= 9));
        for rotation in &mut self.session.rotations {
            rotation.survivors.retain(|id| agents[*id].state != AgentState::Released);
            rotation.shows_team =
                root_has_team || (rotation.outgoing != ROOT && parents.contains(&rotation.outgoing));
        }
    }
}
