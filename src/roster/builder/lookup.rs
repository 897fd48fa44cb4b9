//! Finds the agent that an event is by, and the one that it is about.

use std::sync::Arc;

use super::nicknames::Usage;
use super::state::SessionBuilder;
use crate::model::{AgentRef, AgentState, Site};
use crate::protocol::name;
use crate::roster::agent::{AgentId, ROOT};

impl SessionBuilder<'_> {
    pub fn speaker(&mut self, who: &AgentRef, site: &Arc<Site>) -> Option<AgentId> {
        match who {
            AgentRef::Root => Some(ROOT),
            AgentRef::Id(id) => self.by_id(id, ROOT),
            AgentRef::Named(written) => {
                let dispatched = match name::declared_level(written) {
                    Some(_) => self.resolve(written, ROOT, Usage::Other),
                    None => self.names.exact(written).last().copied(),
                };
                // A lead that nobody dispatched is the root, and so is a speaker with no level.
                let is_root = name::declared_level(written).is_none_or(|level| level >= 9);
                let known = dispatched.filter(|agent| self.session.agents[*agent].is_dispatched || !is_root);
                Some(known.unwrap_or_else(|| if is_root { ROOT } else { self.appear(written, ROOT, site) }))
            }
        }
    }

    fn by_id(&self, id: &str, speaker: AgentId) -> Option<AgentId> {
        let named = self.names.exact(id);
        // Two parents may each have a child of one name.
        let own = named.iter().rev().take(64).find(|agent| self.session.agents[**agent].parent == speaker);
        own.or(named.last()).copied().or_else(|| self.names.by_call(id))
    }

    /// The latest agent that a written name means.
    pub fn latest(&mut self, written: &str) -> Option<AgentId> {
        let dispatched = match name::bare_level(written) {
            Some(level) => self.names.exact(written).last().copied().or_else(|| self.only(level)),
            None => self.names.latest_match(written, &self.session.agents),
        };
        dispatched.or_else(|| self.names.undispatched(written))
    }

    /// The only dispatched agent of a level, or the only unreleased one. Among several leads it is the latest.
    pub fn only(&mut self, level: name::Level) -> Option<AgentId> {
        let unreleased = self.unreleased_at(level, 2);
        match (unreleased.as_slice(), self.labelled.get(&level)?.as_slice()) {
            ([only], _) | ([], [only]) => Some(*only),
            ([.., latest], _) if level >= 9 => Some(*latest),
            _ => None,
        }
    }

    /// The latest `most` unreleased agents of a level, oldest first. It drops the torn down that it passes.
    pub fn unreleased_at(&mut self, level: name::Level, most: usize) -> Vec<AgentId> {
        let Some(dispatched) = self.labelled.get_mut(&level) else { return Vec::new() };
        let (agents, latest) = (&self.session.agents, dispatched.last().copied());
        let is_unreleased = |agent: &AgentId| agents[*agent].state != AgentState::Released;
        let earliest =
            dispatched.iter().enumerate().rev().filter(|(_, agent)| is_unreleased(agent)).nth(most - 1);
        let start = earliest.map_or(0, |(position, _)| position);
        let mut passed = dispatched.split_off(start);
        self.cost.compare(passed.len());
        passed.retain(|agent| Some(*agent) == latest || !agents[*agent].is_torn_down());
        dispatched.extend(&passed);
        passed.retain(is_unreleased);
        passed
    }

    pub fn about(
        &mut self,
        who: &AgentRef,
        speaker: AgentId,
        site: &Arc<Site>,
        act: impl FnOnce(&mut Self, AgentId, &Arc<Site>),
    ) {
        let agent = match who {
            AgentRef::Root => None,
            AgentRef::Id(id) => self.by_id(id, speaker),
            AgentRef::Named(written) if site.is_fenced => self.latest(written),
            AgentRef::Named(written) => {
                let known = self.resolve(written, ROOT, Usage::Other);
                Some(known.unwrap_or_else(|| self.appear(written, speaker, site)))
            }
        };
        if let Some(agent) = agent {
            act(self, agent, site);
        }
    }
}
