//! A roster as the tree and the timeline draw it.

use super::session::Session;
use crate::outcome::{AgentView, Moment, SessionView};

impl Session {
    /// The view, with no findings yet, and each agent's position in it.
    pub fn view(&self) -> (SessionView, Vec<Option<usize>>) {
        let (mut agents, mut positions) = (Vec::new(), vec![None; self.agents.len()]);
        for (id, agent) in self.known_agents() {
            positions[id] = Some(agents.len());
            let moments = agent.steps.iter().map(|step| Moment {
                turn: step.turn,
                order: step.order,
                time: step.mark.time,
            });
            agents.push(AgentView {
                id: agent.id(),
                name: agent.name(),
                parent: positions[agent.parent],
                level: agent.rank.level,
                depth: agent.rank.depth,
                state: agent.state,
                last_activity: agent.last_activity,
                tokens: agent.brief.tokens,
                moments: moments.collect(),
                findings: Vec::new(),
            });
        }
        let transcript = &self.transcript;
        let view = SessionView {
            path: transcript.path.clone(),
            format: transcript.format,
            cwd: transcript.cwd.clone(),
            first_prompt: transcript.first_prompt.clone(),
            started: transcript.started,
            last_word: transcript.last_word,
            agents,
            findings: Vec::new(),
        };
        (view, positions)
    }
}
