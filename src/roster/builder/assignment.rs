//! What narration, assignment lines and told dispatches do to the roster.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::name_forms::own_names;
use super::nicknames::{RECENT, Usage};
use super::state::SessionBuilder;
use crate::model::{AgentRef, AgentState, Dispatch, Site};
use crate::protocol::{Assignment, AssignmentForm, Narration, Topic, name};
use crate::roster::agent::{AgentId, ROOT};

impl SessionBuilder<'_> {
    pub fn narration(&mut self, speaker: AgentId, narration: Narration, site: &Arc<Site>) {
        if !self.session.runs_protocol {
            return;
        }
        self.count_marker(site);
        self.session.agents[speaker].acts_as_lead |= narration.level >= 9;
        self.has_team |= narration.level <= 8 && narration.topic == Topic::Other;
        // A lead that closes its sprint has accepted those that it reviewed and did not send back.
        if narration.level == 9 && narration.topic == Topic::Retrospective {
            for (agent, step_count, site) in self.unclear.remove(&speaker).unwrap_or_default() {
                let reviewed = &self.session.agents[agent];
                if reviewed.steps.len() == step_count && !reviewed.is_deferred && !reviewed.has_had_signal() {
                    self.accept(speaker, agent, Some(9), &site);
                }
            }
        }
    }

    /// Where a P9's own records are missing, its report is all that shows its team.
    pub fn report(&mut self, agent: AgentId, report: &str) {
        let is_lead = self.session.runs_protocol && self.session.agents[agent].rank.level == 9;
        if is_lead && self.settings.protocol.tells_of_team_at_work(report) {
            (self.has_team, self.has_unrecorded_team) = (true, true);
        }
    }

    /// An agent's own `from:`.
    pub fn signed(&mut self, speaker: AgentId, written: &str) {
        let rank = self.session.agents[speaker].rank;
        let is_own = name::is_labelled(written) && name::declared_level(written) == Some(rank.level);
        if speaker != ROOT && is_own && self.latest(written).is_none() {
            self.give_nickname(speaker, written);
        }
    }

    pub fn assignment(&mut self, speaker: AgentId, who: &AgentRef, assignment: Assignment, site: &Arc<Site>) {
        if !self.session.runs_protocol {
            return;
        }
        let is_written = !self.session.transcript.is_of_a_host();
        let is_all_we_have =
            is_written && !self.survey.has_nicknames && self.session.agents[speaker].rank.level >= 9;
        if assignment.form == AssignmentForm::Status && !is_all_we_have {
            self.has_team = true;
            self.has_unrecorded_team |= assignment.children.iter().any(|child| self.latest(child).is_none());
            return;
        }
        let (parent, who) = match assignment.parent.map(AgentRef::Named) {
            Some(parent) if is_written && (speaker == ROOT || !is_bare(&parent)) => {
                (self.speaker(&parent, site).unwrap_or(speaker), parent)
            }
            // The host has recorded whatever another agent dispatched.
            Some(parent) if !is_bare(&parent) => return,
            // A P7 that says what the P9 dispatched has dispatched nobody.
            Some(AgentRef::Named(bare))
                if name::bare_level(&bare) > Some(self.session.agents[speaker].rank.level)
                    && speaker != ROOT =>
            {
                return;
            }
            _ => (speaker, who.clone()),
        };
        let lead = assignment.lead.or_else(|| lead_name(&who));
        if is_written && assignment.form == AssignmentForm::Stated && is_a_lead(&who) {
            let is_peer =
                |child: &&String| name::is_labelled(child) && name::declared_level(child) >= Some(9);
            for child in assignment.children.iter().filter(is_peer) {
                self.told_dispatch(parent, &who, child, site);
            }
        }
        let (leads, children): (Vec<_>, Vec<_>) =
            assignment.children.iter().partition(|child| name::declared_level(child) == Some(9));
        if is_written && self.session.agents[parent].rank.level < 9 {
            // `P7-db → P7-api` is an order of work, unless it goes on with a trace that led to P7-db.
            if assignment.form == AssignmentForm::Arrow {
                let is_peer = self.session.agents[parent].rank.level == 7;
                if is_peer
                    && !self.traced.contains(&name::normalise(&self.session.agents[parent].dispatch.name))
                {
                    return;
                }
                self.traced.extend(children.iter().map(|child| name::normalise(child)));
            }
            leads.iter().chain(&children).for_each(|child| self.told_dispatch(parent, &who, child, site));
            return;
        }
        self.has_team |= !children.is_empty();
        let labelled = |names: Vec<&String>| {
            names.into_iter().filter(|it| name::is_labelled(it)).map(|it| name::normalise(it)).collect()
        };
        let (leads, children): (Vec<_>, Vec<_>) = (labelled(leads), labelled(children));
        let appointed = leads.iter().filter(|lead| is_written && !self.rotations.gone.contains(*lead));
        self.rotations.appointed.extend(appointed.cloned());
        self.rotations.named_leads.extend(leads.iter().chain(&lead).cloned());
        if self.survey.has_nicknames || !is_written {
            return self.announce(parent, leads.into_iter().chain(children).collect());
        }
        // With no dispatch on record, the line is all that shows these agents.
        let parent = lead
            .as_ref()
            .and_then(|lead| self.speaker(&AgentRef::Named(lead.clone()), site))
            .unwrap_or(parent);
        let lead_of = leads_by_order(&assignment.children);
        for child in children {
            if self.resolve(&child, ROOT, Usage::Other).is_none() {
                self.add_named(&child, parent, lead_of.get(&child).or(lead.as_ref()).cloned(), site);
                self.rotations.note_dispatch_by(parent);
            }
        }
    }

    /// Adds a member of a lead's team that is known by its name alone.
    pub fn add_named(&mut self, written: &str, parent: AgentId, lead: Option<String>, site: &Arc<Site>) {
        let id = self.appear(written, parent, site);
        self.session.agents[id].lead = lead;
        self.labelled.entry(self.session.agents[id].rank.level).or_default().push(id);
    }

    /// People tell of a dispatch more than once, so a known name adds nothing. Nor does a helper that has no name,
    /// unless its parent may not have one.
    fn told_dispatch(&mut self, parent: AgentId, who: &AgentRef, child: &str, site: &Arc<Site>) {
        let is_new = match name::is_labelled(child) {
            true => {
                self.latest(child).is_none() && !self.rotations.named_leads.contains(&name::normalise(child))
            }
            false => {
                let rank = self.session.agents[parent].rank;
                rank.is_labelled && rank.breach(name::declared_level(child), None).is_some()
            }
        };
        if is_new {
            self.dispatch(parent, who, Dispatch { name: child.to_owned(), ..Dispatch::default() }, site);
        }
    }

    /// Queues names for the parent's next dispatches, or for those that it has just made.
    fn announce(&mut self, parent: AgentId, mut names: Vec<String>) {
        names.retain(|written| self.latest(written).is_none_or(|known| self.awaits_work(known)));
        let agents = &self.session.agents;
        names.retain(|written| !self.recent().any(|id| agents[id].expected_name.as_ref() == Some(written)));
        let is_unpaired = |id: &AgentId| {
            let agent = &agents[*id];
            agent.parent == parent
                && agent.is_dispatched
                && agent.expected_name.is_none()
                && agent.nicknames.is_empty()
                && own_names(agent).next().is_none()
                && agent.state == AgentState::Running
        };
        let unpaired: Vec<_> = self.recent().filter(is_unpaired).collect();
        let announced = self.announced.entry(parent).or_default();
        announced.retain(|earlier| !names.contains(earlier));
        names.into_iter().take(RECENT).rev().for_each(|written| announced.push_front(written));
        announced.truncate(RECENT);
        unpaired.into_iter().for_each(|id| self.expect_name(id));
    }

    /// An agent that is sent back or reassigned may get its work by a new call, which then takes its name.
    pub fn announce_again(&mut self, id: AgentId) {
        let agent = &self.session.agents[id];
        let Some(written) = agent.aliases.first().filter(|_| !agent.dispatch.call.is_empty()) else { return };
        let announced = self.announced.entry(agent.parent).or_default();
        if !announced.contains(written) && announced.len() < RECENT {
            announced.push_back(written.clone());
        }
    }
}

/// By agent: its P9, in a line such as `p9-a 带 p8-x, p9-b 带 p8-y`. Any other order leaves it open who has whom.
fn leads_by_order(names: &[String]) -> FxHashMap<String, String> {
    let is_lead = |written: &String| name::declared_level(written) == Some(9);
    let names: Vec<_> =
        names.iter().filter(|it| name::is_labelled(it)).map(|it| name::normalise(it)).collect();
    let teams = || names.chunk_by(|_, next| !is_lead(next));
    if !teams().all(|team| is_lead(&team[0]) && team.len() > 1) {
        return FxHashMap::default();
    }
    teams().flat_map(|team| team[1..].iter().map(|agent| (agent.clone(), team[0].clone()))).collect()
}

pub fn is_a_lead(who: &AgentRef) -> bool {
    matches!(who, AgentRef::Named(written) if name::declared_level(written) == Some(9))
}

/// The speaker's name, normalised, if it is a P9 with one.
pub fn lead_name(who: &AgentRef) -> Option<String> {
    match who {
        AgentRef::Named(lead) if is_a_lead(who) && name::is_labelled(lead) => Some(name::normalise(lead)),
        _ => None,
    }
}

fn is_bare(who: &AgentRef) -> bool {
    matches!(who, AgentRef::Named(written) if !name::is_labelled(written))
}
