//! Agents that a saved chat only speaks of. They join the roster when their lead is rotated out.

use std::sync::Arc;

use super::assignment::lead_name;
use super::nicknames::{RECENT, Usage};
use super::rotation::is_current_lead;
use super::rotation_state::Mentioned;
use super::state::SessionBuilder;
use crate::model::{AgentRef, Site};
use crate::protocol::{Presence, Review, name};
use crate::roster::agent::{AgentId, ROOT};

impl SessionBuilder<'_> {
    pub fn note_mentions(&mut self, who: &AgentRef, review: &Review, site: &Arc<Site>) {
        if !self.session.runs_protocol || site.is_fenced {
            return;
        }
        for presence in review.presence(&self.settings.protocol) {
            match presence {
                Presence::Absent(names) => self.forget(&names),
                Presence::Unstarted(names) => {
                    self.forget(&names);
                    let known = names.iter().filter_map(|written| self.names.undispatched(written));
                    self.rotations.unstarted.extend(known);
                }
                Presence::Present(_) if self.session.transcript.is_of_a_host() => {}
                Presence::Present(teams) => {
                    for team in teams {
                        let lead = team.lead.map(|lead| name::normalise(&lead)).or_else(|| lead_name(who));
                        self.rotations.named_leads.extend(lead_name(who));
                        team.children.into_iter().for_each(|name| self.note_mention(name, &lead, site));
                    }
                }
            }
        }
    }

    fn forget(&mut self, names: &[String]) {
        self.rotations.has_no_team = true;
        self.rotations.mentioned.retain(|agent| !names.contains(&agent.name));
    }

    fn note_mention(&mut self, name: String, lead: &Option<String>, site: &Arc<Site>) {
        if name::declared_level(&name) != Some(8) || self.latest(&name).is_some() {
            return;
        }
        let mentioned = &mut self.rotations.mentioned;
        match mentioned.iter_mut().find(|earlier| earlier.name == name) {
            Some(earlier) if earlier.lead.is_none() => earlier.lead.clone_from(lead),
            Some(earlier) => earlier.is_shared |= lead.is_some() && earlier.lead != *lead,
            None => {
                mentioned.truncate(RECENT);
                mentioned.push_front(Mentioned {
                    name,
                    lead: lead.clone(),
                    is_shared: false,
                    site: site.clone(),
                });
            }
        }
    }

    /// Adds those that may be in the team of the lead that goes.
    pub fn add_mentioned(&mut self, outgoing: AgentId, written: &str) {
        // They may be other names for the agents that it was seen to dispatch.
        let is_own = |id: AgentId| {
            self.session.agents[id].parent == outgoing && self.session.agents[id].rank.level < 9
        };
        if self.survey.has_nicknames && self.recent().any(is_own) {
            return;
        }
        let keys = self.session.agents[outgoing].keys();
        let is_in_team = |agent: &Mentioned| {
            let is_named = |lead: &String| *lead == name::normalise(written) || keys.contains(lead);
            !agent.is_shared && (is_current_lead(written) || agent.lead.as_ref().is_none_or(is_named))
        };
        let (team, others): (Vec<_>, Vec<_>) = self.rotations.mentioned.drain(..).partition(is_in_team);
        self.rotations.mentioned = others.into();
        for Mentioned { name, lead, site, .. } in team.into_iter().rev() {
            if self.resolve(&name, ROOT, Usage::Other).is_none() {
                self.add_named(&name, outgoing, lead, &site);
            }
        }
    }
}
