//! Whom an event is by, and whom it is about.

use std::sync::Arc;

use super::agent::{AgentId, ROOT};
use super::fold::Fold;
use crate::marker::name;
use crate::outcome::State;
use crate::transcript::{Mark, Who};

impl Fold<'_> {
    pub fn speaker(&mut self, who: &Who, mark: &Arc<Mark>) -> Option<AgentId> {
        match who {
            Who::Root => Some(ROOT),
            Who::Id(id) => self.by_id(id, ROOT),
            Who::Named(written) => {
                let dispatched = match name::label(written) {
                    Some(_) => self.latest(written),
                    None => self.names.exact(written).last().copied(),
                };
                // A lead that nobody dispatched is the root, and so is a speaker with no level.
                let is_root = name::label(written).is_none_or(|level| level >= 9);
                let known = dispatched.filter(|agent| self.session.agents[*agent].is_dispatched || !is_root);
                Some(known.unwrap_or_else(|| if is_root { ROOT } else { self.appear(written, ROOT, mark) }))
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

    /// The one dispatched agent of a level, or the one that is still standing. Of several leads, the latest speaks.
    pub fn only(&mut self, level: name::Level) -> Option<AgentId> {
        let standing = self.standing_at(level);
        match (standing.as_slice(), self.labelled.get(&level)?.as_slice()) {
            ([only], _) | ([], [only]) => Some(*only),
            ([.., latest], _) if level >= 9 => Some(*latest),
            _ => None,
        }
    }

    pub fn standing_at(&mut self, level: name::Level) -> Vec<AgentId> {
        let Some(dispatched) = self.labelled.get_mut(&level) else { return Vec::new() };
        let (agents, latest) = (&self.session.agents, dispatched.last().copied());
        dispatched.retain(|agent| Some(*agent) == latest || !agents[*agent].is_torn_down());
        dispatched.iter().copied().filter(|agent| agents[*agent].state != State::Released).collect()
    }

    pub fn about(
        &mut self,
        who: &Who,
        speaker: AgentId,
        mark: &Arc<Mark>,
        act: impl FnOnce(&mut Self, AgentId, &Arc<Mark>),
    ) {
        let agent = match who {
            Who::Root => None,
            Who::Id(id) => self.by_id(id, speaker),
            Who::Named(written) if mark.is_fenced => self.latest(written),
            Who::Named(written) => {
                Some(self.latest(written).unwrap_or_else(|| self.appear(written, speaker, mark)))
            }
        };
        if let Some(agent) = agent {
            act(self, agent, mark);
        }
    }
}
