//! What acceptances and rejections do to the roster.

use std::sync::Arc;

use super::indexes::Sweep;
use super::nicknames::Usage;
use super::state::SessionBuilder;
use crate::base::location::Location;
use crate::model::{AgentState, Anchor, Evidence, Site, StepKind};
use crate::protocol::{Decision, Form, Level, Review, Ruling, Subject, name};
use crate::roster::agent::{Agent, AgentId, ROOT};

impl SessionBuilder<'_> {
    pub fn review(&mut self, speaker: AgentId, review: &Review, site: &Arc<Site>) {
        let is_quotation = review.may_be_quoted && self.session.transcript.is_of_a_host();
        let is_talk = review.is_in_plain_words() && self.session.markers == 0 && !site.is_fenced;
        if (is_quotation || is_talk) && !self.session.runs_protocol {
            return;
        }
        let rulings = review.rulings(&self.settings.protocol, &|word| !self.names.exact(word).is_empty());
        let is_tagged = matches!(review.form, Form::Tagged { .. }) && review.tag_level.is_some();
        if (is_tagged && (self.session.runs_protocol || site.is_fenced))
            || rulings.iter().any(|ruling| ruling.subject != Subject::Unnamed && ruling.outcome.is_verdict())
        {
            self.count_marker(site);
        }
        for ruling in rulings {
            let site = site_of(&ruling, review, site);
            if site.is_fenced && ruling.outcome != Decision::Rejected {
                continue;
            }
            for agent in self.subjects(speaker, review, &ruling, &site) {
                self.rule_on(speaker, agent, review, &ruling, &site);
            }
            if let Some(sweep) = sweep_of(review, &ruling).filter(|_| self.labelled.contains_key(&8)) {
                self.note_sweep(speaker, sweep, &[], &site);
            }
        }
    }

    fn rule_on(&mut self, speaker: AgentId, id: AgentId, review: &Review, ruling: &Ruling, site: &Arc<Site>) {
        let agent = &self.session.agents[id];
        let is_above = speaker == ROOT || self.session.agents[speaker].rank.level > agent.rank.level;
        match ruling.outcome {
            Decision::Accepted if is_repeat(agent, review, ruling) => {}
            Decision::Accepted => {
                let is_uncertain = ruling.subject == Subject::Unnamed || agent.handle().is_empty();
                self.accept(speaker, id, review.tag_level, site);
                if is_uncertain {
                    let step = self.session.agents[id].steps.len() - 1;
                    self.unnamed.entry(speaker).or_default().push((id, step));
                }
            }
            Decision::Rejected if is_above => {
                self.step(id, StepKind::Rejected, site);
                self.announce_again(id);
            }
            Decision::Deferred if is_above => {
                self.session.agents[id].is_deferred = true;
                self.changed.push(id);
            }
            Decision::Unclear => {
                let unclear = (id, agent.steps.len(), site.clone());
                self.unclear.entry(speaker).or_default().push(unclear);
            }
            Decision::Rejected | Decision::Deferred => {}
        }
    }

    fn subjects(
        &mut self,
        speaker: AgentId,
        review: &Review,
        ruling: &Ruling,
        site: &Arc<Site>,
    ) -> Vec<AgentId> {
        let is_acceptance = ruling.outcome == Decision::Accepted;
        if let Subject::Named(written) = &ruling.subject {
            // A sentence that only mentions an agent is too little to say who it is.
            let is_passing = review.form == Form::Untagged && !ruling.outcome.is_verdict();
            let known = self.resolve(written, speaker, if is_passing { Usage::Other } else { Usage::Review });
            let agent = known.or_else(|| is_acceptance.then(|| self.appear(written, speaker, site)));
            return agent.into_iter().inspect(|agent| self.add_alias(*agent, written)).collect();
        }
        // `验收通过` alone is everyday Chinese, and a script may print `[P9 验收] PASS`.
        if !self.session.runs_protocol && (review.form != Form::Untagged || self.session.markers == 0) {
            return Vec::new();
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
        let is_unreleased = |id: &AgentId| {
            self.cost.compare(1);
            is_own(id) && agents[*id].state != AgentState::Released
        };
        let mut unreleased = self.not_torn_down.iter().copied().filter(is_unreleased);
        if let Some(except) = except {
            let unswept = sweep_of(review, ruling).and_then(|sweep| self.unswept(speaker, &sweep));
            let owners: Vec<_> = unswept
                .unwrap_or_else(|| self.not_torn_down.iter().copied().collect())
                .into_iter()
                .filter(is_unreleased)
                .filter(|id| !except.contains(id))
                .filter(|id| agents[*id].rank.is_labelled && agents[*id].rank.level == 8)
                .filter(|id| has_work_to_review(&agents[*id]))
                .collect();
            if !owners.is_empty() || !except.is_empty() || self.labelled.contains_key(&8) {
                return owners;
            }
        }
        if let Some(agent) = self.returned_last.get(&speaker) {
            return vec![*agent];
        }
        let unreleased_owner = unreleased.clone().any(|id| !agents[id].is_lookup);
        let has_released_all = unreleased.next().is_none()
            && (1..agents.len()).rev().inspect(|_| self.cost.compare(1)).any(|id| is_own(&id));
        let unanswered =
            self.unnamed.get(&speaker).and_then(|pending| pending.last()).map(|(agent, _)| *agent);
        // With no agent in view, the words have to say that there is one, and in a file that was only found they
        // are not enough.
        let has_agent = self.has_team
            || unreleased_owner
            || (!self.session.transcript.is_found_by_content
                && agents.len() == 1
                && review.is_of_a_delivery(&self.settings.protocol));
        let is_new = is_acceptance && has_agent && !has_released_all;
        let unknown = unanswered.or_else(|| is_new.then(|| self.appear("", speaker, site)));
        unknown.into_iter().collect()
    }

    /// The words may be about something else, so they only leave the verdict open.
    pub fn objection(&mut self, speaker: AgentId) {
        let Some(&id) = self.returned_last.get(&speaker) else { return };
        let agent = &mut self.session.agents[id];
        if agent.steps.last().is_some_and(|step| step.kind == StepKind::Returned) {
            agent.is_deferred = true;
            self.changed.push(id);
        }
    }

    pub fn add_alias(&mut self, agent: AgentId, written: &str) {
        let (aliases, alias) = (&mut self.session.agents[agent].aliases, name::normalise(written));
        if name::is_labelled(written) && !aliases.contains(&alias) {
            aliases.push(alias);
            self.changed.push(agent);
        }
    }

    pub fn accept(&mut self, speaker: AgentId, id: AgentId, tag_level: Option<Level>, site: &Arc<Site>) {
        let (by, agent) = (self.session.agents[speaker].rank, self.session.agents[id].rank);
        // R1 binds the lead. A P8 that accepts its P7 owes nothing, whichever tag it borrows.
        let is_lead = match tag_level {
            Some(..=8) => false,
            Some(_) => by.level >= 9 || agent.level >= 8,
            None => by.level >= 9 && (self.survey.has_lead || agent.level >= 8),
        };
        self.step(id, StepKind::Accepted, site).owes_signal = is_lead && speaker != id;
        let agent = &mut self.session.agents[id];
        agent.is_deferred = false;
        if agent.state == AgentState::Running && speaker != id {
            agent.state = AgentState::Returned;
            if !agent.handle().is_empty() {
                self.returned_last.insert(agent.parent, id);
            }
        }
    }
}

fn sweep_of(review: &Review, ruling: &Ruling) -> Option<Sweep> {
    matches!(ruling.subject, Subject::Everyone { .. }).then(|| Sweep::Ruling {
        subject: ruling.subject.clone(),
        outcome: ruling.outcome,
        tag_level: review.tag_level,
    })
}

/// A summary says again that an agent passed, when a signal has answered that and no work has come back since.
fn is_repeat(agent: &Agent, review: &Review, ruling: &Ruling) -> bool {
    let is_summary = match ruling.subject {
        Subject::Named(_) => review.form == Form::Untagged && review.tag_level.is_some(),
        _ => true,
    };
    let is_reassigned = agent.steps.last().is_some_and(|step| step.kind == StepKind::Reassigned);
    agent.is_hibernating || (is_reassigned && (is_summary || agent.dispatch.evidence != Evidence::None))
}

/// Where returns are recorded, "all" leaves out an agent that is still at work or that another has replaced.
fn has_work_to_review(agent: &Agent) -> bool {
    agent.dispatch.evidence == Evidence::None
        || (agent.state != AgentState::Running
            && !agent.may_share_signal
            && agent.steps.last().is_some_and(|step| step.kind != StepKind::Rejected))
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
