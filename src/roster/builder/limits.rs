//! What one replay may cost. A marker can speak to every agent, so a short file can ask for a great deal.

use super::state::SessionBuilder;
use crate::messages::{Error, InputFault};
use crate::roster::agent::AgentId;

const MAX_AGENTS: usize = 100_000;
const MAX_STEPS: usize = 500_000;
const MAX_COMPARISONS: usize = 10_000_000;

impl SessionBuilder<'_> {
    pub fn passed_limit(&self) -> Option<InputFault> {
        if self.session.agents.len() - 1 > MAX_AGENTS {
            Some(InputFault::Agents { limit: MAX_AGENTS })
        } else if self.cost.steps > MAX_STEPS {
            Some(InputFault::Steps { limit: MAX_STEPS })
        } else {
            (self.cost.comparisons.get() > MAX_COMPARISONS)
                .then_some(InputFault::Comparisons { limit: MAX_COMPARISONS })
        }
    }

    pub fn refuse(&mut self, limit: InputFault) {
        let transcript = &mut self.session.transcript;
        transcript.problems.push(Error::at(&transcript.path, limit));
        transcript.is_refused = true;
    }

    /// It stops at the limit, since one marker may ask for the ancestors of every agent.
    pub fn ancestors(&self, agent: AgentId) -> impl Iterator<Item = AgentId> {
        self.session
            .ancestors(agent)
            .inspect(|_| self.cost.compare(1))
            .take_while(|_| self.cost.comparisons.get() <= MAX_COMPARISONS)
    }
}
