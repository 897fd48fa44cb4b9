//! What dispatches, returns and stops do to the roster.

use std::sync::Arc;

use super::assignment::{is_a_lead, lead_name};
use super::name_forms::own_names;
use super::nicknames::RECENT;
use super::state::SessionBuilder;
use crate::model::{AgentRef, AgentState, Dispatch, Site, StepKind};
use crate::roster::agent::{AgentId, ROOT};

impl SessionBuilder<'_> {
    pub fn dispatch(&mut self, parent: AgentId, who: &AgentRef, dispatch: Dispatch, site: &Arc<Site>) {
        self.rotations.note_dispatch_by(parent);
        // The root speaks for the P10 too, so a P9 that dispatches its like has to be an agent of its own.
        let parent = match who {
            AgentRef::Named(lead)
                if parent == ROOT && is_a_lead(who) && self.survey.level_of(&dispatch) >= Some(9) =>
            {
                self.names.undispatched(lead).unwrap_or_else(|| self.appear(lead, ROOT, site))
            }
            _ => parent,
        };
        if dispatch.call.is_empty() {
            self.count_marker(site);
        }
        if let Some(agent) = self.given_more_work(parent, &dispatch) {
            self.names.add_call(&dispatch.call, agent);
            self.session.agents[agent].in_flight |= dispatch.is_awaited;
            if self.session.agents[agent].is_torn_down() {
                self.step(agent, StepKind::Messaged, site);
            }
            self.take_up_work(agent, StepKind::Resumed, site);
            return;
        }
        let earlier = self.names.undispatched(&dispatch.name).filter(|agent| {
            let known = &self.session.agents[*agent];
            dispatch.call.is_empty()
                && !known.is_dispatched
                && !known.is_torn_down()
                && known.parent == parent
        });
        let id = earlier.unwrap_or_else(|| self.add(dispatch.clone(), parent));
        let own = own_names(&self.session.agents[id]).next().filter(|_| !dispatch.call.is_empty());
        if let Some(namesake) = own.and_then(|own| self.latest(&own)) {
            self.supersede(namesake, id);
        }
        let agent = &mut self.session.agents[id];
        (agent.is_dispatched, agent.in_flight, agent.dispatch) = (true, dispatch.is_awaited, dispatch);
        self.name_forms[id].take();
        if let (ROOT, AgentRef::Named(_)) = (parent, who) {
            agent.lead = lead_name(who);
        }
        if agent.rank.is_labelled {
            let labelled = self.labelled.entry(agent.rank.level).or_default();
            if !labelled.iter().rev().take(RECENT).any(|known| *known == id) {
                labelled.push(id);
            }
        }
        self.names.add_dispatched(id, agent);
        self.take_up_work(id, StepKind::Dispatched, site);
        if self.session.runs_protocol {
            self.expect_name(id);
            self.new_lead(id, site);
        }
    }

    /// The agent that a dispatch resumes: by its id, or in text by a name that is not yet released.
    fn given_more_work(&self, parent: AgentId, dispatch: &Dispatch) -> Option<AgentId> {
        let agents = &self.session.agents;
        if !dispatch.call.is_empty() {
            let same = self.names.exact(&dispatch.id).last().copied();
            return same.filter(|agent| agents[*agent].dispatch.id == dispatch.id && !dispatch.is_teammate);
        }
        let agent =
            *self.names.exact(if dispatch.name.is_empty() { &dispatch.id } else { &dispatch.name }).last()?;
        // Reusing a name must not hide a dispatch that breaks R5.
        let is_allowed = agents[agent].parent == parent
            || agents[parent].rank.breach(self.survey.level_of(dispatch), self.settings.max_depth).is_none();
        (agents[agent].state != AgentState::Released && is_allowed).then_some(agent)
    }

    pub fn take_up_work(&mut self, id: AgentId, kind: StepKind, site: &Arc<Site>) {
        self.step(id, kind, site);
        self.note_activity(id, site.time);
        let agent = &mut self.session.agents[id];
        (agent.is_deferred, agent.is_hibernating) = (false, false);
        if agent.is_torn_down() {
            agent.active_after_release = true;
        } else {
            (agent.state, agent.release, agent.is_closed) = (AgentState::Running, None, false);
        }
    }

    pub fn resumed(&mut self, id: AgentId, site: &Arc<Site>) {
        if self.session.agents[id].state == AgentState::Running {
            self.note_activity(id, site.time);
        } else {
            self.take_up_work(id, StepKind::Resumed, site);
        }
    }

    pub fn returned(&mut self, id: AgentId, site: &Arc<Site>) {
        let agent = &self.session.agents[id];
        if agent.state == AgentState::Returned
            && agent.steps.last().is_some_and(|step| step.kind == StepKind::Messaged)
        {
            self.take_up_work(id, StepKind::Resumed, site);
        }
        self.note_activity(id, site.time);
        let agent = &mut self.session.agents[id];
        (agent.in_flight, agent.active_after_release) = (false, false);
        if agent.state == AgentState::Running {
            (agent.state, agent.is_deferred) = (AgentState::Returned, false);
            if !agent.is_lookup {
                self.returned_last.insert(agent.parent, id);
            }
            self.step(id, StepKind::Returned, site);
        }
    }

    pub fn stopped(&mut self, id: AgentId, site: &Arc<Site>) {
        let agent = &mut self.session.agents[id];
        (agent.in_flight, agent.active_after_release) = (false, false);
        if agent.state != AgentState::Released {
            (agent.state, agent.release) = (AgentState::Released, Some(agent.steps.len()));
            self.step(id, StepKind::Stopped, site);
        }
    }
}
