//! What dispatches, returns and stops do to the roster.

use std::sync::Arc;

use super::agent::{AgentId, ROOT};
use super::fold::{Fold, label_of};
use crate::marker::name;
use crate::outcome::{State, Turn};
use crate::transcript::{Dispatch, Mark, Who};

impl Fold<'_> {
    pub fn dispatch(&mut self, parent: AgentId, who: &Who, brief: Dispatch, mark: &Arc<Mark>) {
        self.rotations.note_dispatch_by(parent);
        if brief.call.is_empty() {
            self.count_marker(mark);
        }
        if let Some(agent) = self.given_more_work(parent, &brief) {
            self.names.add_call(&brief.call, agent);
            self.session.agents[agent].in_flight |= brief.is_awaited;
            if self.session.agents[agent].is_torn_down() {
                self.step(agent, Turn::Messaged, mark);
            }
            self.take_up_work(agent, Turn::Resumed, mark);
            return;
        }
        let earlier = self.names.undispatched(&brief.name).filter(|agent| {
            let known = &self.session.agents[*agent];
            brief.call.is_empty() && !known.is_dispatched && !known.is_torn_down() && known.parent == parent
        });
        let id = earlier.unwrap_or_else(|| self.add(brief.clone(), parent));
        let agent = &mut self.session.agents[id];
        (agent.is_dispatched, agent.in_flight, agent.brief) = (true, brief.is_awaited, brief);
        if let (ROOT, Who::Named(lead)) = (parent, who) {
            agent.lead =
                (name::is_labelled(lead) && name::label(lead) == Some(9)).then(|| name::normalise(lead));
        }
        if agent.rank.is_labelled {
            self.labelled.entry(agent.rank.level).or_default().push(id);
        }
        self.names.add_dispatched(id, agent);
        self.take_up_work(id, Turn::Dispatched, mark);
    }

    /// The agent that a dispatch resumes: by its id, or in text by a name that is not yet released.
    fn given_more_work(&self, parent: AgentId, brief: &Dispatch) -> Option<AgentId> {
        let agents = &self.session.agents;
        if !brief.call.is_empty() {
            let same = self.names.exact(&brief.id).last().copied();
            return same.filter(|agent| agents[*agent].brief.id == brief.id);
        }
        let agent = *self.names.exact(if brief.name.is_empty() { &brief.id } else { &brief.name }).last()?;
        // Reusing a name must not hide a dispatch that breaks R5.
        let is_allowed = agents[agent].parent == parent
            || agents[parent].rank.may_dispatch(label_of(brief), self.settings.max_depth);
        (agents[agent].state != State::Released && is_allowed).then_some(agent)
    }

    pub fn take_up_work(&mut self, id: AgentId, turn: Turn, mark: &Arc<Mark>) {
        self.step(id, turn, mark);
        self.note_activity(id, mark.time);
        let agent = &mut self.session.agents[id];
        if agent.is_torn_down() {
            agent.works_on = true;
        } else {
            (agent.state, agent.release, agent.is_closed) = (State::Running, None, false);
        }
    }

    pub fn resumed(&mut self, id: AgentId, mark: &Arc<Mark>) {
        if self.session.agents[id].state == State::Running {
            self.note_activity(id, mark.time);
        } else {
            self.take_up_work(id, Turn::Resumed, mark);
        }
    }

    pub fn returned(&mut self, id: AgentId, mark: &Arc<Mark>) {
        let agent = &self.session.agents[id];
        if agent.state == State::Returned
            && agent.steps.last().is_some_and(|step| step.turn == Turn::Messaged)
        {
            self.take_up_work(id, Turn::Resumed, mark);
        }
        self.note_activity(id, mark.time);
        let agent = &mut self.session.agents[id];
        (agent.in_flight, agent.works_on) = (false, false);
        if agent.state == State::Running {
            agent.state = State::Returned;
            self.returned_last.insert(agent.parent, id);
            self.step(id, Turn::Returned, mark);
        }
    }

    pub fn stopped(&mut self, id: AgentId, mark: &Arc<Mark>) {
        let agent = &mut self.session.agents[id];
        (agent.in_flight, agent.works_on) = (false, false);
        if agent.state != State::Released {
            (agent.state, agent.release) = (State::Released, Some(agent.steps.len()));
            self.step(id, Turn::Stopped, mark);
        }
    }
}
