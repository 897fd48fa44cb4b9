//! Works out which dispatch a lead means by a name that it never gave to the host.
//!
//! A lead announces `P8-api`, dispatches "实现评论接口", and from then on says `p8-api`. Each dispatch is first paired
//! with an announced name, by order. That is only an expectation: the name is bound when a marker first uses it, and
//! by then the words, the agent's own reports and who has returned may say better.

use std::collections::VecDeque;

use super::name_forms::{NameForms, own_names};
use super::state::SessionBuilder;
use crate::model::{AgentState, Evidence, StepKind};
use crate::protocol::{Level, is_han, name};
use crate::roster::agent::{Agent, AgentId, ROOT};

/// A lead has a handful of agents at a time, so a name is sought among only this many of the latest.
pub const RECENT: usize = 64;

/// What the name is being used for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Usage {
    Review,
    Signal,
    Other,
}

/// Why an agent could be the one that is meant, from the weakest reason up.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// One of the names is in Chinese and the other is not.
    Translated,
    Nameless,
    /// It is nameless and of that level, or was expected to have the name.
    OfLevel,
    Described,
    SameStem,
}

/// A name that no agent has yet.
struct NewName {
    nickname: String,
    stem: String,
    level: Option<Level>,
    is_chinese: bool,
}

impl SessionBuilder<'_> {
    pub fn recent(&self) -> impl DoubleEndedIterator<Item = AgentId> + Clone + use<> {
        let count = self.session.agents.len();
        count.saturating_sub(RECENT).max(1)..count
    }

    /// Pairs a new dispatch with one of the names that its parent has announced.
    pub fn expect_name(&mut self, id: AgentId) {
        let agent = &self.session.agents[id];
        let mut announced = self.announced.remove(&agent.parent).unwrap_or_default();
        let own = own_names(agent).next();
        if let Some(position) = self.position_among(&announced, id)
            && let Some(written) = announced.remove(position)
            && own.as_ref() != Some(&written)
        {
            let earlier = self.names.latest_match(&written, &self.session.agents).filter(|it| *it != id);
            match earlier {
                Some(earlier) if own.is_none() && self.awaits_work(earlier) => {
                    self.succeed(earlier, id, &written)
                }
                Some(_) => {}
                None => self.session.agents[id].expected_name = Some(written.clone()),
            }
            self.label(id, &written);
        }
        let parent = self.session.agents[id].parent;
        self.announced.insert(parent, announced);
        if let Some(written) = self.session.agents[id].dispatch.briefing.name.clone() {
            self.give_nickname(id, &written);
        }
    }

    fn position_among(&self, announced: &VecDeque<String>, id: AgentId) -> Option<usize> {
        let agent = &self.session.agents[id];
        let fits = |written: &String| {
            !agent.rank.is_labelled || name::declared_level(written) == Some(agent.rank.level)
        };
        let is_own = |written: &String| own_names(agent).any(|own| name::stem(&own) == name::stem(written));
        let first = |test: &dyn Fn(&String) -> bool| announced.iter().position(|it| fits(it) && test(it));
        first(&is_own)
            .or_else(|| {
                first(&|written| is_described(agent, &name::stem(written))).filter(|_| !agent.is_lookup)
            })
            .or_else(|| first(&|_| !agent.is_lookup))
    }

    /// It was rejected or reassigned, and has been sent nothing since.
    pub fn awaits_work(&self, id: AgentId) -> bool {
        let agent = &self.session.agents[id];
        agent.is_deferred
            || agent
                .steps
                .last()
                .is_some_and(|step| matches!(step.kind, StepKind::Rejected | StepKind::Reassigned))
    }

    /// A host's agent that has returned is often given its next task by a new call. Both calls go by one name.
    fn succeed(&mut self, earlier: AgentId, id: AgentId, written: &str) {
        self.give_nickname(earlier, written);
        self.give_nickname(id, written);
        self.supersede(earlier, id);
    }

    pub fn supersede(&mut self, earlier: AgentId, id: AgentId) {
        let last = self.session.agents[earlier].steps.last();
        self.session.agents[id].is_rework = last.is_some_and(|step| step.kind == StepKind::Rejected);
        let agent = &mut self.session.agents[earlier];
        agent.may_share_signal = true;
        if agent.steps.last().is_some_and(|step| step.kind == StepKind::Reassigned) && !agent.is_torn_down() {
            agent.state = AgentState::Returned;
        }
    }

    pub fn give_nickname(&mut self, id: AgentId, written: &str) {
        let (agent, nickname) = (&mut self.session.agents[id], name::normalise(written));
        if !agent.nicknames.contains(&nickname) && agent.nicknames.len() < RECENT {
            self.names.add_nickname(&nickname, id);
            agent.nicknames.push(nickname);
            self.name_forms[id].take();
            self.changed.push(id);
        }
    }

    /// Gives an agent the level of a name, unless it has one or that would put it level with its parent.
    fn label(&mut self, id: AgentId, written: &str) {
        let above = self.session.agents[self.session.agents[id].parent].rank.level;
        let rank = &mut self.session.agents[id].rank;
        if let Some(level) = name::declared_level(written).filter(|level| *level < above && !rank.is_labelled)
        {
            (rank.level, rank.is_labelled) = (level, true);
            self.labelled.entry(level).or_default().push(id);
            self.changed.push(id);
        }
    }

    /// The agent that a name means, binding the name to one below `above` if it is new.
    pub fn resolve(&mut self, written: &str, above: AgentId, usage: Usage) -> Option<AgentId> {
        if let Some(known) = self.latest(written) {
            return Some(known);
        }
        if !self.session.runs_protocol || name::bare_level(written).is_some() {
            return None;
        }
        let nickname = name::normalise(written);
        let (level, is_chinese) = (name::declared_level(&nickname), nickname.contains(is_han));
        let new = NewName { nickname, stem: name::stem(written), level, is_chinese };
        let merit = |id: AgentId| {
            let agent = &self.session.agents[id];
            let fit = self.fit(id, &new, above, usage)?;
            let is_expected = agent.expected_name.as_ref() == Some(&new.nickname);
            let is_due = agent.is_owed_a_signal() == (usage == Usage::Signal);
            // A guess that is wrong must not release an agent that is at work, so those that are back come first.
            let is_back = agent.state != AgentState::Running;
            Some((fit, !agent.is_torn_down(), is_back, is_expected, is_due, std::cmp::Reverse(id)))
        };
        let (fit, .., std::cmp::Reverse(id)) = self.recent().filter_map(merit).max()?;
        self.give_nickname(id, written);
        if fit != Fit::Translated && self.session.agents[id].is_dispatched {
            self.label(id, written);
        }
        let agent = &mut self.session.agents[id];
        agent.is_name_guessed |= fit < Fit::Described;
        if name::is_labelled(written) && agent.aliases.is_empty() && usage != Usage::Other {
            agent.called = Some(new.nickname);
        }
        Some(id)
    }

    fn fit(&self, id: AgentId, new: &NewName, above: AgentId, usage: Usage) -> Option<Fit> {
        let (agent, level, stem) = (&self.session.agents[id], new.level, &new.stem);
        let is_of_level = match level {
            Some(level) if !agent.rank.is_labelled && agent.parent == above => {
                level < self.session.agents[above].rank.level
            }
            level => level.is_none_or(|level| level == agent.rank.level),
        };
        let is_below = above == ROOT || self.session.ancestors(id).take(RECENT).any(|it| it == above);
        if !is_of_level || !is_below {
            return None;
        }
        let known = self.name_forms[id].get_or_init(|| NameForms::of(agent));
        if known.stems.contains(stem) {
            return Some(Fit::SameStem);
        }
        let is_expected = agent.expected_name.as_ref() == Some(&new.nickname);
        if usage == Usage::Signal && level.is_none() && !agent.is_lookup && is_described(agent, stem) {
            return Some(Fit::Described);
        }
        if usage == Usage::Other || (level.is_none() && !is_expected) {
            return is_expected.then_some(Fit::OfLevel);
        }
        let has_name = known.has_chinese || known.has_other_script;
        if !agent.is_dispatched || has_name {
            let shares_script = if new.is_chinese { known.has_chinese } else { known.has_other_script };
            let is_due = || agent.is_owed_a_signal() == (usage == Usage::Signal) && !agent.is_torn_down();
            return match is_expected && agent.nicknames.is_empty() {
                true => Some(Fit::OfLevel),
                false => (has_name && !shares_script && is_due()).then_some(Fit::Translated),
            };
        }
        if agent.is_lookup {
            None
        } else if is_described(agent, stem) {
            Some(Fit::Described)
        } else if agent.rank.is_labelled {
            Some(Fit::OfLevel)
        } else {
            let may_be_back =
                usage == Usage::Review && agent.dispatch.evidence == Evidence::None && !agent.is_torn_down();
            (agent.has_returned() || may_be_back).then_some(Fit::Nameless)
        }
    }
}

/// Whether the stem of a name, such as `export`, is a word of the agent's task.
fn is_described(agent: &Agent, stem: &str) -> bool {
    let holds = |text: &&String| {
        let text = name::normalise(text);
        let is_word = || text.split(|c: char| !c.is_ascii_alphanumeric()).any(|word| word == stem);
        if stem.contains(is_han) { text.contains(stem) } else { stem.len() > 1 && is_word() }
    };
    [&agent.dispatch.name, &agent.dispatch.description].iter().any(holds)
}
