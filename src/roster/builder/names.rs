//! Which agents a name means.

use rustc_hash::FxHashMap;

use crate::protocol::{is_han, name};
use crate::roster::agent::{Agent, AgentId};

/// Where a name is looked for, in order: the id or name, the type, the description, the prompt's first line, and
/// last the colleagues that an agent with a name of its own mentions, as in `P8-web on top of p8-api`.
const TIERS: usize = 5;

#[derive(Debug, Default)]
pub struct Names {
    /// Ids and names as they are, normalised.
    exact: FxHashMap<String, Vec<AgentId>>,
    /// Call ids, and the descriptions by which a screen names agents.
    calls: FxHashMap<String, AgentId>,
    words: FxHashMap<String, [Vec<AgentId>; TIERS]>,
    /// Most sessions name nobody, so agents join `words` only when a name is looked up.
    unindexed: Vec<AgentId>,
    /// The latest agent of each name that matched no dispatch.
    undispatched: FxHashMap<String, AgentId>,
}

impl Names {
    pub fn add_dispatched(&mut self, id: AgentId, agent: &Agent) {
        let dispatch = &agent.dispatch;
        for key in [&dispatch.id, &dispatch.name].into_iter().filter(|key| !key.is_empty()) {
            self.exact.entry(name::normalise(key)).or_default().push(id);
        }
        self.add_call(&dispatch.description, id);
        self.add_call(&dispatch.call, id);
        self.unindexed.push(id);
    }

    pub fn add_call(&mut self, call: &str, id: AgentId) {
        if !call.is_empty() {
            self.calls.insert(call.to_owned(), id);
        }
    }

    pub fn add_nickname(&mut self, nickname: &str, id: AgentId) {
        let ids = &mut self.words.entry(nickname.to_owned()).or_default()[0];
        if let Err(position) = ids.binary_search(&id) {
            ids.insert(position, id);
        }
    }

    pub fn add_undispatched(&mut self, written: &str, id: AgentId) {
        self.undispatched.insert(name::normalise(written), id);
    }

    pub fn undispatched(&self, written: &str) -> Option<AgentId> {
        self.undispatched.get(&name::normalise(written)).copied()
    }

    pub fn exact(&self, written: &str) -> &[AgentId] {
        if self.exact.is_empty() {
            return &[];
        }
        self.exact.get(&name::normalise(written)).map_or(&[], Vec::as_slice)
    }

    pub fn by_call(&self, call: &str) -> Option<AgentId> {
        self.calls.get(call).copied()
    }

    /// The latest dispatch that a name in a marker matches.
    pub fn latest_match(&mut self, written: &str, agents: &[Agent]) -> Option<AgentId> {
        self.best_tier(written, agents)?.last().copied()
    }

    /// The dispatches that it matches, oldest first. Of those torn down, only the latest is kept.
    pub fn matches(&mut self, written: &str, agents: &[Agent]) -> Vec<AgentId> {
        let Some(tier) = self.best_tier(written, agents) else { return Vec::new() };
        let latest = tier.last().copied();
        tier.retain(|id| Some(*id) == latest || !agents[*id].is_torn_down());
        tier.clone()
    }

    fn best_tier(&mut self, written: &str, agents: &[Agent]) -> Option<&mut Vec<AgentId>> {
        for id in std::mem::take(&mut self.unindexed) {
            self.index(id, &agents[id]);
        }
        self.words.get_mut(&name::normalise(written))?.iter_mut().find(|tier| !tier.is_empty())
    }

    fn index(&mut self, id: AgentId, agent: &Agent) {
        let dispatch = &agent.dispatch;
        let own = name::opening_name(&dispatch.description)
            .or(Some(&*dispatch.name).filter(|own| name::is_labelled(own)))
            .map(name::normalise);
        for (tier, text) in [
            (0, &dispatch.id),
            (0, &dispatch.name),
            (1, &dispatch.kind),
            (2, &dispatch.description),
            (3, &dispatch.prompt),
        ] {
            // `P7 review of p8-api` is not p8-api.
            let fits = |word: &String| {
                !agent.rank.is_labelled
                    || name::declared_level(word).is_none_or(|level| level == agent.rank.level)
            };
            for word in words_of(&name::normalise(text)).into_iter().filter(fits) {
                let is_colleague = tier >= 2
                    && name::is_labelled(&word)
                    && own.as_ref().is_some_and(|own| !own.starts_with(&word));
                let tier = if own.as_ref() == Some(&word) { 0 } else { tier };
                let ids =
                    &mut self.words.entry(word).or_default()[if is_colleague { TIERS - 1 } else { tier }];
                if ids.last() != Some(&id) {
                    ids.push(id);
                }
            }
        }
    }
}

/// The text itself and each name that it holds.
fn words_of(text: &str) -> Vec<String> {
    let words: Vec<&str> = name::words(text).map(|word| &text[word]).collect();
    let mut found: Vec<String> = words.iter().chain([&text]).map(|word| (*word).to_owned()).collect();
    for word in words.iter().filter(|word| name::is_labelled(word)) {
        // `P8-后端登录接口` holds `P8-后端`: Chinese has no spaces to say where a word ends.
        let ends = word.char_indices().filter(|(_, c)| is_han(*c)).skip(2).take(8);
        found.extend(ends.map(|(end, _)| word[..end].to_owned()));
    }
    if let [level, first, ..] = words[..]
        && name::bare_level(level).is_some()
    {
        found.push(format!("{level}-{first}"));
    }
    found.retain(|word| !word.is_empty());
    found
}
