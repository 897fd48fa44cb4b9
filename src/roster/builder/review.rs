//! What acceptances and rejections do to the roster.

use std::sync::Arc;

use super::state::SessionBuilder;
use crate::base::location::Location;
use crate::model::{AgentState, Anchor, Site, StepKind};
use crate::protocol::{Form, Level, Review, Ruling, Subject, name};
use crate::roster::agent::{AgentId, ROOT};

impl SessionBuilder<'_> {
    pub fn review(&mut self, speaker: AgentId, review: &Review, site: &Arc<Site>) {
        let rulings = review.rulings(&self.settings.protocol, &|word| !self.names.exact(word).is_empty());
        let is_tagged = review.form != Form::Untagged && review.tag_level.is_some();
        if is_tagged || rulings.iter().any(|ruling| ruling.subject != Subject::Unnamed) {
            self.count_marker(site);
        }
        for ruling in rulings {
            let site = site_of(&ruling, review, site);
            if ruling.is_acceptance && site.is_fenced {
                continue;
            }
            for agent in self.subjects(speaker, &ruling, is_tagged, &site) {
                if ruling.is_acceptance {
                    self.accept(speaker, agent, review.tag_level, &site);
                    if ruling.subject == Subject::Unnamed || self.session.agents[agent].handle().is_empty() {
                        let step = self.session.agents[agent].steps.len() - 1;
                        self.unnamed.entry(speaker).or_default().push((agent, step));
                    }
                } else if speaker == ROOT
                    || self.session.agents[speaker].rank.level > self.session.agents[agent].rank.level
                {
                    self.step(agent, StepKind::Rejected, &site);
                }
            }
        }
    }

    fn subjects(
        &mut self,
        speaker: AgentId,
        ruling: &Ruling,
        is_tagged: bool,
        site: &Arc<Site>,
    ) -> Vec<AgentId> {
        if let Subject::Named(written) = &ruling.subject {
            let known = self.latest(written);
            let agent = known.or_else(|| ruling.is_acceptance.then(|| self.appear(written, speaker, site)));
            return agent.into_iter().inspect(|agent| self.add_alias(*agent, written)).collect();
        }
        let except = match &ruling.subject {
            Subject::Everyone { except } => {
                Some(except.iter().filter_map(|written| self.latest(written)).collect::<Vec<_>>())
            }
            _ => None,
        };
        let agents = &self.session.agents;
        // The root may speak for the lead that it dispatched, so that lead's agents count as its own.
        let is_own = |id: &AgentId| {
            agents[*id].parent == speaker || (speaker == ROOT && agents[agents[*id].parent].rank.level >= 9)
        };
        let mut unreleased = self
            .not_torn_down
            .iter()
            .copied()
            .filter(is_own)
            .filter(|id| agents[*id].state != AgentState::Released);
        if let Some(except) = except {
            let owners: Vec<_> = unreleased
                .clone()
                .filter(|id| !except.contains(id))
                .filter(|id| agents[*id].rank.is_labelled && agents[*id].rank.level == 8)
                .collect();
            if !owners.is_empty() || !except.is_empty() || self.labelled.contains_key(&8) {
                return owners;
            }
        }
        // `验收通过` alone is everyday Chinese. It counts only in a session that has other signs of the protocol.
        if !is_tagged && self.labelled.is_empty() && self.session.markers == 0 {
            return Vec::new();
        }
        if let Some(agent) = self.returned_last.get(&speaker) {
            return vec![*agent];
        }
        let has_released_all = unreleased.next().is_none() && (1..agents.len()).rev().any(|id| is_own(&id));
        let unanswered =
            self.unnamed.get(&speaker).and_then(|pending| pending.last()).map(|(agent, _)| *agent);
        let unknown = unanswered
            .or_else(|| (ruling.is_acceptance && !has_released_all).then(|| self.appear("", speaker, site)));
        unknown.into_iter().collect()
    }

    pub fn add_alias(&mut self, agent: AgentId, written: &str) {
        let (aliases, alias) = (&mut self.session.agents[agent].aliases, name::normalise(written));
        if name::is_labelled(written) && !aliases.contains(&alias) {
            aliases.push(alias);
        }
    }

    pub fn accept(&mut self, speaker: AgentId, id: AgentId, tag_level: Option<Level>, site: &Arc<Site>) {
        let (by, agent) = (self.session.agents[speaker].rank, self.session.agents[id].rank);
        // R1 binds the lead. A P8 that accepts its P7 owes nothing, whichever tag it borrows.
        let is_lead = match tag_level {
            Some(..=8) => false,
            Some(_) => by.level >= 9 || agent.level >= 8,
            None => by.level >= 9,
        };
        self.step(id, StepKind::Accepted, site).owes_signal = is_lead && speaker != id;
        let agent = &mut self.session.agents[id];
        if agent.state == AgentState::Running && speaker != id {
            agent.state = AgentState::Returned;
            if !agent.handle().is_empty() {
                self.returned_last.insert(agent.parent, id);
            }
        }
    }
}

/// The site of the name that the ruling is about, which may be in a row further down.
fn site_of(ruling: &Ruling, review: &Review, head: &Site) -> Arc<Site> {
    let row = &review.rows[ruling.row];
    let (path, line) = (&head.location.path, head.location.line.unwrap_or(1) + row.below);
    let mut site = head.clone();
    if ruling.row == 0 {
        return Arc::new(site);
    }
    site.location = match row.below {
        0 => head.location.clone().quoting(&row.text, ruling.span.clone()),
        _ => Location::in_line(path, line, &row.text, ruling.span.clone()),
    };
    let (Anchor::Id(anchor) | Anchor::Words(anchor)) = &mut site.anchor;
    *anchor = anchor.and(row.text.trim());
    Arc::new(site)
}
