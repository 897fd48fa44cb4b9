//! What differs for teammates, whose messages to the lead do not always mean that they are done.

use std::sync::Arc;

use super::state::SessionBuilder;
use crate::model::{AgentState, Site, StepKind};
use crate::roster::agent::{AgentId, Step};

impl SessionBuilder<'_> {
    /// A teammate whose own records go on after its last message has not returned.
    pub fn active(&mut self, id: AgentId, in_flight: bool, site: &Arc<Site>) {
        let agent = &mut self.session.agents[id];
        agent.in_flight = in_flight;
        let goes_on = |step: &Step| step.kind == StepKind::Returned && step.site.time < site.time;
        if in_flight
            && agent.dispatch.is_teammate
            && agent.state == AgentState::Returned
            && agent.steps.last().is_some_and(goes_on)
        {
            self.take_up_work(id, StepKind::Resumed, site);
        }
    }

    /// A report that was written before the teammate's latest work is no return from that work.
    pub fn idle(&mut self, id: AgentId, site: &Arc<Site>) {
        let steps = &self.session.agents[id].steps;
        let latest_work = steps.iter().rfind(|step| step.is_new_work() || step.kind == StepKind::Messaged);
        if site.time.is_none() || latest_work.is_none_or(|work| work.site.time <= site.time) {
            self.returned(id, site);
        }
    }
}
