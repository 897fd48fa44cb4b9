//! Which agents a glob means.

use std::collections::BTreeSet;

use globset::GlobBuilder;

use super::state::SessionBuilder;
use crate::protocol::name;
use crate::roster::agent::AgentId;

impl SessionBuilder<'_> {
    /// The matches that are not torn down, oldest first. `p7-*` means every P7, whatever it is called.
    /// With `among`, no other agent is looked at.
    pub fn glob_matches(&mut self, glob: &str, among: Option<Vec<AgentId>>) -> Vec<AgentId> {
        if self.passed_limit().is_some() {
            return Vec::new();
        }
        let glob = name::normalise(glob);
        let level = glob
            .trim_end_matches('*')
            .strip_suffix('-')
            .or(glob.strip_suffix('*'))
            .and_then(name::bare_level);
        let mut agents = among.unwrap_or_else(|| self.glob_candidates(&glob, level));
        self.cost.compare(agents.len());
        if let Some(level) = level {
            agents.retain(|id| self.session.agents[*id].rank.level == level);
        } else if glob != "*" && !agents.is_empty() {
            let Ok(parsed) = GlobBuilder::new(&glob).build() else { return Vec::new() };
            let matcher = parsed.compile_matcher();
            // Making an agent's names takes as long as this many comparisons.
            self.cost.compare(agents.len() * 8);
            agents.retain(|id| self.session.agents[*id].keys().iter().any(|key| matcher.is_match(key)));
        }
        agents
    }

    fn glob_candidates(&mut self, glob: &str, level: Option<name::Level>) -> Vec<AgentId> {
        let prefix = glob.split(['*', '?', '[', '{', '\\']).next().unwrap_or("");
        if prefix.is_empty() {
            return self.not_torn_down.iter().copied().collect();
        }
        let (changed, live) = (self.changed_since(self.globs.caught_up), &self.not_torn_down);
        let index = &mut self.globs;
        index.caught_up = self.changed.len();
        for id in changed {
            let agent = &self.session.agents[id];
            index.by_name.extend(agent.keys().into_iter().map(|key| (key, id)));
            index.by_level.entry(agent.rank.level).or_default().insert(id);
        }
        if let Some(level) = level {
            let agents = index.by_level.entry(level).or_default();
            agents.retain(|id| live.contains(id));
            return agents.iter().copied().collect();
        }
        let named =
            index.by_name.range((prefix.to_owned(), 0)..).take_while(|(key, _)| key.starts_with(prefix));
        let (mut agents, mut gone) = (BTreeSet::new(), Vec::new());
        for entry in named {
            if live.contains(&entry.1) { _ = agents.insert(entry.1) } else { gone.push(entry.clone()) }
        }
        gone.iter().for_each(|entry| _ = index.by_name.remove(entry));
        agents.into_iter().collect()
    }
}
