//! Records each rotation of a P9, and the agents that were left running.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::assignment::is_a_lead;
use super::nicknames::Usage;
use super::state::SessionBuilder;
use crate::model::{AgentRef, AgentState, Evidence, Site, StepKind};
use crate::protocol::{Signal, SignalKind, Succession, name};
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
        let unreleased = self.unreleased_at(9, usize::MAX);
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
        self.ancestors(agent).find(is_lead)
    }

    fn descendants(&self, lead: AgentId) -> Vec<AgentId> {
        let (mut found, mut parents) = (Vec::new(), vec![lead]);
        while let Some(parent) = parents.pop() {
            let children = self.children.get(&parent).map_or(&[][..], Vec::as_slice);
            found.extend(children);
            parents.extend(children);
        }
        found.sort_unstable();
        found
    }

    fn is_in_roots_team(&self, id: AgentId, outgoing_name: &str) -> bool {
        let agents = &self.session.agents;
        let top = &agents[self.ancestors(id).last().unwrap_or(id)];
        let is_another_leads = top
            .lead
            .as_ref()
            .is_some_and(|lead| !is_current_lead(outgoing_name) && *lead != name::normalise(outgoing_name));
        let is_lead = top.rank.is_labelled && top.rank.level >= 9;
        !is_lead && !is_another_leads && !agents[id].name().is_empty()
    }

    fn rotate(&mut self, outgoing: AgentId, written: &str, is_announced: bool, site: &Arc<Site>) -> usize {
        // A conversation that shows a lead from its appointment on would show its team too.
        let is_seen_whole =
            !self.survey.is_excerpt && self.rotations.appointed.contains(&name::normalise(written));
        // So would the lead's own records.
        let is_recorded = self.session.agents[outgoing].dispatch.evidence == Evidence::Full
            && !self.has_unrecorded_team
            && self.announced.get(&outgoing).is_none_or(|names| names.is_empty());
        let is_announced =
            is_announced && !is_recorded && !self.rotations.is_teamless && (self.has_team || !is_seen_whole);
        // The root may speak for several leads.
        let is_same_lead = |open: &&usize| {
            let earlier = &self.session.rotations[**open].name;
            outgoing != ROOT
                || is_current_lead(earlier)
                || is_current_lead(written)
                || earlier.eq_ignore_ascii_case(written)
        };
        if let Some(&open) = self.rotations.open.get(&outgoing).filter(is_same_lead) {
            let rotation = &mut self.session.rotations[open];
            rotation.is_announced_only |= is_announced && rotation.cascade.is_none();
            return open;
        }
        self.add_mentioned(outgoing, written);
        let agents = &self.session.agents;
        let uncounted = &self.rotations.uncounted;
        let mut live =
            if outgoing == ROOT { uncounted.iter().copied().collect() } else { self.descendants(outgoing) };
        self.cost.compare(live.len());
        live.retain(|id| {
            agents[*id].is_live()
                && uncounted.contains(id)
                && (outgoing != ROOT || self.is_in_roots_team(*id, written))
        });
        live.iter().for_each(|id| _ = self.rotations.uncounted.remove(id));
        let has_rivals = outgoing == ROOT && self.rotations.named_leads.len() > 1;
        let is_unattributed = |id: &AgentId| {
            let agent = &agents[*id];
            // `[P8-值班]` may be a tag that was taken for a speaker.
            let is_only_a_label = !agent.is_dispatched
                && self.labelled.get(&agent.rank.level).is_none_or(|all| all.binary_search(id).is_err())
                && agent.steps.len() == 1;
            is_only_a_label || (has_rivals && agent.lead.is_none() && !agent.is_dispatched)
        };
        let unattributed = live.iter().copied().filter(is_unattributed).collect();
        let is_announced = is_announced && (self.has_team || !self.session.transcript.is_found_by_content);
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
            unattributed,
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
        if !is_certain && (self.session.agents[speaker].rank.level < 10 || is_a_lead(who)) {
            if *who == AgentRef::Root {
                self.succession(speaker, Succession { outgoing, ..Succession::default() }, site);
            }
            return;
        }
        self.count_marker(site);
        self.rotate_out(speaker, outgoing.as_deref(), true, site);
    }

    pub fn succession(&mut self, speaker: AgentId, succession: Succession, site: &Arc<Site>) {
        if !self.session.runs_protocol || self.session.agents[speaker].rank.level < 9 {
            return;
        }
        self.rotations.is_teamless = succession.is_teamless;
        if let Some(newcomer) = succession.newcomer.as_deref().map(name::normalise) {
            let has_team = |lead: AgentId| self.recent().any(|id| self.session.agents[id].parent == lead);
            let dispatched = self.names.exact(&newcomer).last().copied();
            // Once a second P9 has been named, "the new P9" is that one.
            let leads = &self.rotations.named_leads;
            let is_named = leads.contains(&newcomer) || (!name::is_labelled(&newcomer) && leads.len() > 1);
            let is_known = dispatched.map_or(is_named, has_team);
            // Just dispatched, and so the latest P9: the one that goes must not be taken for it.
            if is_known || (dispatched.is_some() && succession.outgoing.is_none()) {
                return;
            }
        }
        self.rotate_out(speaker, succession.outgoing.as_deref(), self.has_team, site);
    }

    fn rotate_out(&mut self, speaker: AgentId, outgoing: Option<&str>, is_announced: bool, site: &Arc<Site>) {
        let written = outgoing.unwrap_or("p9-current");
        let lead = match is_current_lead(written) && self.names.exact(written).is_empty() {
            true => self.current_lead(speaker, &[]),
            false => {
                let lead = self.resolve(written, ROOT, Usage::Review);
                Some(lead.filter(|lead| self.session.agents[*lead].is_dispatched).unwrap_or(ROOT))
            }
        };
        // A later line may tell of a rotation again, when the next lead has a team of its own.
        let is_retold = !is_current_lead(written) && !self.rotations.gone.insert(name::normalise(written));
        if let Some(lead) = lead.filter(|lead| !is_retold || self.rotations.open.contains_key(lead)) {
            self.rotate(lead, written, is_announced, site);
        }
    }

    /// A P9 is dispatched in the place of one that was stopped, or with a prompt that says whom it follows.
    pub fn new_lead(&mut self, id: AgentId, site: &Arc<Site>) {
        let agents = &self.session.agents;
        if !(agents[id].rank.is_labelled && agents[id].rank.level == 9) {
            return;
        }
        let is_rival = |other: &AgentId| {
            let agent = &agents[*other];
            *other != id && agent.is_dispatched && agent.rank == agents[id].rank && !agent.is_torn_down()
        };
        let rivals: Vec<_> = self.recent().filter(is_rival).collect();
        let is_stopped =
            |other: &&AgentId| agents[**other].released_by().is_some_and(|it| it.kind == StepKind::Stopped);
        let only = rivals.first().filter(|_| rivals.len() == 1 && agents[id].dispatch.briefing.is_succession);
        if let Some(&outgoing) = rivals.iter().rfind(is_stopped).or(only) {
            self.rotate(outgoing, "", false, site);
        }
    }

    /// The user sends the lead on to another project.
    pub fn move_lead(&mut self, site: &Arc<Site>) {
        if self.session.agents[ROOT].acts_as_lead && !self.survey.has_director {
            self.rotate(ROOT, "p9-current", false, site);
        }
    }

    pub fn note_cascade_of_all(&mut self) {
        for position in std::mem::take(&mut self.rotations.uncascaded).into_values().flatten() {
            self.session.rotations[position].is_announced_only = false;
        }
    }

    /// A teardown of a P9, or a cascade.
    pub fn rotation_signal(&mut self, target: AgentId, signal: &Signal, site: &Arc<Site>) {
        let agent = &self.session.agents[target];
        let is_own_team = agent.is_dispatched || (agent.rank.is_labelled && agent.rank.level < 9);
        let (outgoing, written) = (if is_own_team { target } else { ROOT }, agent.handle());
        // Models put their signals in code fences. One that names a lead whom the host did dispatch is no example.
        let is_real = !site.is_fenced || (!agent.dispatch.call.is_empty() && signal.faults.is_empty());
        self.rotations.gone.insert(name::normalise(&written));
        if is_real {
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
            let named =
                if is_glob { self.glob_matches(written, None) } else { self.named(written, outgoing) };
            let is_ours = |id: &AgentId| {
                let is_in_no_team = self.lead_of(*id).is_none() && self.session.agents[*id].rank.level < 9;
                let is_of_root = outgoing == ROOT || self.session.agents[outgoing].rank.level >= 9;
                self.ancestors(*id).any(|ancestor| ancestor == outgoing) || (is_in_no_team && is_of_root)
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
        let protocol = &self.settings.protocol;
        let (earlier, earlier_cwd) = self.rotations.last_command.take().unwrap_or_default();
        let has_moved = cwd.is_some() && earlier_cwd.is_some() && cwd != earlier_cwd;
        let is_same = earlier.eq_ignore_ascii_case(&arguments)
            || earlier.split_whitespace().any(|word| word.eq_ignore_ascii_case(&arguments));
        let is_elsewhere =
            !is_same && (protocol.names_a_project(&arguments) || protocol.asks_to_move(&arguments));
        if std::mem::replace(&mut self.session.agents[ROOT].acts_as_lead, true) && (has_moved || is_elsewhere)
        {
            self.rotate(ROOT, "p9-current", false, site);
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
        // The agents that were spoken of are gone, were never there, or are another lead's.
        let is_accounted_for =
            !self.has_team && (self.rotations.has_no_team || !self.rotations.mentioned.is_empty());
        let is_unstarted =
            |id: &AgentId| self.rotations.unstarted.contains(id) && agents[*id].steps.len() == 1;
        for rotation in &mut self.session.rotations {
            // Once some of them are released, the rest may be the other lead's.
            let is_released = |id: &AgentId| agents[*id].state == AgentState::Released;
            let was_sorted = rotation.cascade.is_some() || rotation.survivors.iter().any(is_released);
            let unattributed: FxHashSet<_> = rotation.unattributed.iter().filter(|_| was_sorted).collect();
            rotation.survivors.retain(|id| {
                !is_released(id)
                    && !is_unstarted(id)
                    && !agents[*id].is_hibernating
                    && !unattributed.contains(id)
            });
            rotation.shows_team = root_has_team
                || is_accounted_for
                || (rotation.outgoing != ROOT && parents.contains(&rotation.outgoing));
        }
    }
}
