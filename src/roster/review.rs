//! What acceptances and rejections do to the roster.

use std::sync::Arc;

use super::agent::{AgentId, ROOT};
use super::fold::Fold;
use crate::marker::name::{self, Level};
use crate::marker::{Form, Review, Ruling, Subject};
use crate::outcome::{State, Turn};
use crate::place::Place;
use crate::transcript::{Anchor, Mark};

impl Fold<'_> {
    pub(super) fn review(&mut self, speaker: AgentId, review: &Review, mark: &Arc<Mark>) {
        let rulings = review.rulings(&self.settings.protocol, &|word| !self.names.exact(word).is_empty());
        let is_tagged = review.form != Form::Untagged && review.tag_level.is_some();
        if is_tagged || rulings.iter().any(|ruling| ruling.subject != Subject::Unnamed) {
            self.count_marker(mark);
        }
        for ruling in rulings {
            let mark = mark_of(&ruling, review, mark);
            if ruling.is_acceptance && mark.is_fenced {
                continue;
            }
            for agent in self.subjects(speaker, &ruling, is_tagged, &mark) {
                if ruling.is_acceptance {
                    self.accept(speaker, agent, review.tag_level, &mark);
                    if ruling.subject == Subject::Unnamed || self.session.agents[agent].handle().is_empty() {
                        let step = self.session.agents[agent].steps.len() - 1;
                        self.unnamed.entry(speaker).or_default().push((agent, step));
                    }
                } else if speaker == ROOT
                    || self.session.agents[speaker].rank.level > self.session.agents[agent].rank.level
                {
                    self.step(agent, Turn::Rejected, &mark);
                }
            }
        }
    }

    fn subjects(
        &mut self,
        speaker: AgentId,
        ruling: &Ruling,
        is_tagged: bool,
        mark: &Arc<Mark>,
    ) -> Vec<AgentId> {
        if let Subject::Named(written) = &ruling.subject {
            let known = self.latest(written);
            let agent = known.or_else(|| ruling.is_acceptance.then(|| self.appear(written, speaker, mark)));
            return agent.into_iter().inspect(|agent| self.add_alias(*agent, written)).collect();
        }
        let except = match &ruling.subject {
            Subject::Everyone { except } => {
                Some(except.iter().filter_map(|written| self.latest(written)).collect::<Vec<_>>())
            }
            _ => None,
        };
        let agents = &self.session.agents;
        // The root narrates for the only lead that it dispatched.
        let is_own = |id: &AgentId| {
            agents[*id].parent == speaker || (speaker == ROOT && agents[agents[*id].parent].rank.level >= 9)
        };
        let mut standing =
            self.standing.iter().copied().filter(is_own).filter(|id| agents[*id].state != State::Released);
        if let Some(except) = except {
            let owners: Vec<_> = standing
                .clone()
                .filter(|id| !except.contains(id))
                .filter(|id| agents[*id].rank.is_labelled && agents[*id].rank.level == 8)
                .collect();
            if !owners.is_empty() || !except.is_empty() || self.labelled.contains_key(&8) {
                return owners;
            }
        }
        // `验收通过` by itself is everyday Chinese. It is the protocol's only among the protocol's agents.
        if !is_tagged && self.labelled.is_empty() && self.session.markers == 0 {
            return Vec::new();
        }
        if let Some(agent) = self.returned_last.get(&speaker) {
            return vec![*agent];
        }
        let has_released_all = standing.next().is_none() && (1..agents.len()).rev().any(|id| is_own(&id));
        let unanswered =
            self.unnamed.get(&speaker).and_then(|pending| pending.last()).map(|(agent, _)| *agent);
        let unknown = unanswered
            .or_else(|| (ruling.is_acceptance && !has_released_all).then(|| self.appear("", speaker, mark)));
        unknown.into_iter().collect()
    }

    pub(super) fn add_alias(&mut self, agent: AgentId, written: &str) {
        let (aliases, alias) = (&mut self.session.agents[agent].aliases, name::normalise(written));
        if name::is_labelled(written) && !aliases.contains(&alias) {
            aliases.push(alias);
        }
    }

    pub(super) fn accept(
        &mut self,
        speaker: AgentId,
        id: AgentId,
        tag_level: Option<Level>,
        mark: &Arc<Mark>,
    ) {
        let (by, agent) = (self.session.agents[speaker].rank, self.session.agents[id].rank);
        // R1 binds the lead. A P8 that accepts its P7 owes nothing, whichever tag it borrows.
        let is_lead = match tag_level {
            Some(..=8) => false,
            Some(_) => by.level >= 9 || agent.level >= 8,
            None => by.level >= 9,
        };
        self.step(id, Turn::Accepted, mark).owes_signal = is_lead && speaker != id;
        let agent = &mut self.session.agents[id];
        if agent.state == State::Running && speaker != id {
            agent.state = State::Returned;
            if !agent.handle().is_empty() {
                self.returned_last.insert(agent.parent, id);
            }
        }
    }
}

/// The place of the name that the ruling is about, which may be in a row further down.
fn mark_of(ruling: &Ruling, review: &Review, head: &Mark) -> Arc<Mark> {
    let row = &review.rows[ruling.row];
    let (path, line) = (&head.place.path, head.place.line.unwrap_or(1) + row.below);
    let mut mark = head.clone();
    if ruling.row == 0 {
        return Arc::new(mark);
    }
    mark.place = match row.below {
        0 => Place::line(path, line).quoting(&row.text, ruling.span.clone()),
        _ => Place::in_line(path, line, &row.text, ruling.span.clone()),
    };
    let (Anchor::Id(anchor) | Anchor::Words(anchor)) = &mut mark.anchor;
    *anchor = anchor.and(row.text.trim());
    Arc::new(mark)
}
