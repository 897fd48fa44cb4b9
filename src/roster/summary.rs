//! Summarises a session for `tree` and the timeline.

use super::session::Session;
use crate::model::{AgentSummary, SessionSummary, StepSummary};

impl Session {
    /// The summary, with no findings yet, and each agent's position in it.
    pub fn summary(&self) -> (SessionSummary, Vec<Option<usize>>) {
        let (mut agents, mut positions) = (Vec::new(), vec![None; self.agents.len()]);
        for (id, agent) in self.known_agents() {
            positions[id] = Some(agents.len());
            let steps = agent.steps.iter().map(|step| StepSummary {
                kind: step.kind,
                order: step.order,
                time: step.site.time,
            });
            agents.push(AgentSummary {
                id: agent.id(),
                name: agent.name(),
                parent: positions[agent.parent],
                level: agent.rank.level,
                depth: agent.rank.depth,
                state: agent.state,
                has_no_outcome: false,
                kind: agent.dispatch.kind.clone(),
                has_failed: agent.error.is_some(),
                last_activity: agent.last_activity,
                tokens: agent.dispatch.tokens,
                steps: steps.collect(),
                findings: Vec::new(),
            });
        }
        let transcript = &self.transcript;
        let summary = SessionSummary {
            path: transcript.path.clone(),
            files: transcript.files.clone(),
            format: transcript.format,
            runs_protocol: self.runs_protocol,
            cwd: transcript.cwd.clone(),
            first_prompt: transcript.first_prompt.clone(),
            started: transcript.started,
            last_timestamp: transcript.last_timestamp,
            agents,
            findings: Vec::new(),
        };
        (summary, positions)
    }
}
