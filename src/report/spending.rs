//! Where the agents' tokens and time went.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::sessions::{self, SessionReport, with_commas};
use crate::base::time::Duration;
use crate::messages::{Count, Elapsed, Noun, SpendingText};
use crate::model::AgentSummary;

const COSTLIEST: usize = 5;

#[derive(Default, Clone)]
pub struct Cost {
    pub name: String,
    pub agents: usize,
    pub tokens: u64,
    pub time: Duration,
}

/// Each list has the costliest first.
pub struct Spending {
    pub total: Cost,
    /// Of the agents that leaked or failed.
    pub wasted: Cost,
    /// How many of those have no count of tokens.
    pub uncounted: usize,
    pub by_project: Vec<Cost>,
    pub by_type: Vec<Cost>,
    pub costliest: Vec<Cost>,
}

impl Cost {
    fn add(&mut self, agent: &AgentSummary) {
        self.agents += 1;
        self.tokens = self.tokens.saturating_add(agent.tokens.unwrap_or(0));
        self.time =
            self.time.saturating_add(sessions::duration(agent).unwrap_or_default().max(Duration::ZERO));
    }

    fn to_json(&self) -> Value {
        json!({"name": self.name, "agents": self.agents, "tokens": self.tokens, "seconds": self.time.as_secs()})
    }

    fn text(&self) -> SpendingText {
        let name = if self.name.is_empty() { SpendingText::Unknown.to_string() } else { self.name.clone() };
        let (name, tokens, time) = (name.into(), with_commas(self.tokens), Elapsed(self.time));
        match self.agents {
            _ if self.tokens == 0 => SpendingText::TimeOnly { name, time },
            1 => SpendingText::AgentCost { name, tokens, time },
            agents => SpendingText::Cost { name, tokens, time, agents: Count(agents, Noun::Agent) },
        }
    }
}

impl Spending {
    pub fn new(sessions: &[SessionReport]) -> Self {
        let (mut total, mut wasted, mut each) = (Cost::default(), Cost::default(), Vec::new());
        let mut uncounted = 0;
        let (mut by_project, mut by_type) =
            (BTreeMap::<String, Cost>::new(), BTreeMap::<String, Cost>::new());
        for session in sessions {
            let project = session.project().unwrap_or_default();
            for (agent, findings) in session.summary.agents.iter().zip(&session.agent_findings) {
                let mut own = Cost::default();
                let groups = [
                    by_project.entry(project.clone()).or_default(),
                    by_type.entry(agent.kind.clone()).or_default(),
                ];
                groups.into_iter().chain([&mut total, &mut own]).for_each(|cost| cost.add(agent));
                each.push((agent.name.clone(), own));
                if agent.has_failed || findings.iter().any(|finding| finding.rule.leak(agent.state).is_some())
                {
                    wasted.add(agent);
                    uncounted += usize::from(agent.tokens.is_none());
                }
            }
        }
        let mut costliest = ranked(each);
        costliest.truncate(COSTLIEST);
        Self { total, wasted, uncounted, by_project: ranked(by_project), by_type: ranked(by_type), costliest }
    }

    /// Each heading with its lines. Nothing, where no format gave a count of tokens.
    pub fn rows(&self, limit: usize) -> Vec<(SpendingText, Vec<String>)> {
        if self.total.tokens == 0 {
            return Vec::new();
        }
        let lines = |costs: &[Cost]| {
            costs.iter().take(limit).filter(|_| costs.len() > 1).map(|cost| cost.text().to_string()).collect()
        };
        let (tokens, time) = (with_commas(self.total.tokens), Elapsed(self.total.time));
        let percent = (100.0 * self.wasted.tokens as f64 / self.total.tokens as f64).round() as u32;
        let mut spent = vec![SpendingText::Total { tokens, time, percent }.to_string()];
        let agents = Count(self.uncounted, Noun::Agent);
        spent.extend((self.uncounted > 0).then(|| SpendingText::Uncounted { agents }.to_string()));
        vec![
            (SpendingText::Spent, spent),
            (SpendingText::Projects, lines(&self.by_project)),
            (SpendingText::Types, lines(&self.by_type)),
            (SpendingText::Costliest, lines(&self.costliest)),
        ]
    }

    pub fn to_json(&self) -> Value {
        let list = |costs: &[Cost]| costs.iter().map(Cost::to_json).collect::<Value>();
        json!({
            "agents": self.total.agents,
            "tokens": self.total.tokens,
            "seconds": self.total.time.as_secs(),
            "leaked_or_failed_tokens": self.wasted.tokens,
            "by_project": list(&self.by_project),
            "by_type": list(&self.by_type),
            "costliest": list(&self.costliest),
        })
    }
}

fn ranked(costs: impl IntoIterator<Item = (String, Cost)>) -> Vec<Cost> {
    let mut costs: Vec<Cost> = costs.into_iter().map(|(name, cost)| Cost { name, ..cost }).collect();
    costs.sort_by_key(|cost| Reverse((cost.tokens, cost.time)));
    costs
}
