//! What `[TEARDOWN]`, `[REASSIGN]` and cascades do to the roster.

use std::sync::Arc;

use super::indexes::Sweep;
use super::name_forms::own_names;
use super::nicknames::Usage;
use super::rotation::is_current_lead;
use super::state::SessionBuilder;
use crate::model::{AgentState, Site, StepKind};
use crate::protocol::{Signal, SignalKind, name};
use crate::roster::agent::{Agent, AgentId, ROOT};
use crate::roster::session::Incident;

/// The reason that the plugin itself logs for it.
const DISMISSED: &str = "teardown_all";

impl SessionBuilder<'_> {
    pub fn signal(&mut self, speaker: AgentId, signal: Signal, site: &Arc<Site>) {
        let targets = self.our_targets(&signal);
        if targets.is_empty() {
            return;
        }
        self.count_marker(site);
        // A lead that tells of a teardown again need not give its reason again.
        let is_retold = signal.kind == SignalKind::Teardown
            && !signal.faults.is_empty()
            && targets
                .iter()
                .all(|target| self.latest(target).is_some_and(|id| self.is_torn_down_in_full(id)));
        let is_sound = signal.faults.is_empty() || site.is_fenced || is_retold;
        if let Some(target) = targets.iter().find(|target| !is_sound && self.is_named(target)) {
            let (site, signal, target) = (site.clone(), Box::new(signal.clone()), target.clone());
            self.session.incidents.push(Incident::Malformed { site, signal, target });
        }
        let mut took_effect = false;
        for target in &targets {
            if self.passed_limit().is_some() {
                return;
            }
            took_effect |= self.signal_one(speaker, target, &signal, site);
        }
        if took_effect {
            for (agent, step) in self.unnamed.remove(&speaker).unwrap_or_default() {
                self.session.agents[agent].steps[step].owes_signal = false;
            }
        }
    }

    /// A test runner's `[TEARDOWN] closing connections` names no agent, and is not the protocol's.
    fn our_targets(&self, signal: &Signal) -> Vec<String> {
        if signal.kind == SignalKind::Cascade && signal.targets.is_empty() && !signal.descendants.is_empty() {
            return vec!["p9-current".to_owned()];
        }
        let ours = |target: &String| match target.split(' ').next() {
            _ if signal.faults.is_empty() || self.is_named(target) => Some(target.clone()),
            Some(first) if self.is_named(first) => Some(first.to_owned()),
            _ => None,
        };
        signal.targets.iter().filter_map(ours).collect()
    }

    fn is_torn_down_in_full(&self, id: AgentId) -> bool {
        self.session.agents[id].released_by().is_some_and(|step| step.reason.is_some())
    }

    fn is_named(&self, target: &str) -> bool {
        (self.session.runs_protocol && name::declared_level(target).is_some() && !target.contains(' '))
            || !self.names.exact(target).is_empty()
    }

    /// Returns whether the signal had an effect.
    fn signal_one(&mut self, speaker: AgentId, target: &str, signal: &Signal, site: &Arc<Site>) -> bool {
        let is_rotation = signal.kind == SignalKind::Cascade
            || (signal.kind == SignalKind::Teardown && name::declared_level(target) == Some(9));
        let sweep = (signal.kind == SignalKind::Reassign && target.contains('*') && !site.is_fenced)
            .then(|| Sweep::Reassign { glob: name::normalise(target) });
        let mut agents = match target.contains('*') {
            true => self.glob_matches(target, sweep.as_ref().and_then(|sweep| self.unswept(speaker, sweep))),
            false if is_current_lead(target) && self.names.exact(target).is_empty() => self
                .current_lead(speaker, &signal.descendants)
                .into_iter()
                .filter(|lead| *lead != ROOT)
                .collect(),
            false => self.named(target, speaker),
        };
        if !target.contains('*') {
            self.allow_for_wrong_guess(speaker, target, agents.last().copied());
        }
        if agents.is_empty() && !target.contains('*') && !site.is_fenced {
            let is_lead = name::declared_level(target).is_some_and(|level| level >= 9);
            let earlier = self.names.undispatched(target);
            agents.push(
                earlier.unwrap_or_else(|| self.appear(target, if is_lead { ROOT } else { speaker }, site)),
            );
        }
        let refused = agents.first().copied();
        agents.retain(|agent| self.may_release(speaker, *agent));
        if let (Some(refused), true) = (refused, agents.is_empty()) {
            if !site.is_fenced && !target.contains('*') && signal.kind != SignalKind::Reassign {
                let (site, name) = (site.clone(), target.to_owned());
                self.session.incidents.push(Incident::Upward { site, speaker, target: refused, name });
            }
            return false;
        }

        for &agent in &agents {
            self.add_alias(agent, if target.contains('*') { "" } else { target });
            if signal.kind == SignalKind::Reassign {
                self.reassign(agent, site);
                self.announce_again(agent);
                continue;
            }
            let rank = self.session.agents[agent].rank;
            if is_rotation || (rank.is_labelled && rank.level == 9) {
                self.rotation_signal(agent, signal, site);
            }
            self.tear_down(agent, signal, site);
        }
        if let Some(sweep) = sweep {
            self.note_sweep(speaker, sweep, &agents, site);
        }
        if signal.kind == SignalKind::Cascade && site.is_fenced {
            self.cascade(ROOT, signal, site);
        }
        true
    }

    /// Who is who may be a guess, and a guess must not raise a finding. So a signal that finds no acceptance to answer
    /// answers a guessed one, and a nameless agent may be the same worker as its target, under an earlier or later call.
    fn allow_for_wrong_guess(&mut self, speaker: AgentId, written: &str, target: Option<AgentId>) {
        // A pet name such as 哪吒, which no dispatch has, could be anybody's.
        let is_pet_name = name::declared_level(written).is_none()
            && target.is_none_or(|id| {
                !self.session.agents[id].is_dispatched && self.session.agents[id].steps.len() == 1
            });
        let (recent, agents) = (self.recent(), &mut self.session.agents);
        let target = target.filter(|id| agents[*id].is_dispatched || !self.survey.has_nicknames);
        if target.is_none_or(|id| !agents[id].is_owed_a_signal() && !agents[id].has_had_signal()) {
            let is_guessed =
                |id: &AgentId| (is_pet_name || agents[*id].is_name_guessed) && agents[*id].is_owed_a_signal();
            if let Some(id) = recent.clone().find(is_guessed) {
                agents[id].may_share_signal = true;
                agents[id]
                    .steps
                    .iter_mut()
                    .rev()
                    .take_while(|step| step.owes_signal)
                    .for_each(|step| step.owes_signal = false);
            }
        }
        for id in recent.filter(|id| Some(*id) != target) {
            let agent = &agents[id];
            let could_be_meant = match target {
                None => agent.parent == speaker,
                Some(target) => {
                    agent.parent == agents[target].parent
                        && agent.expected_name.is_none()
                        && agent.nicknames.is_empty()
                        && !overlap(agent, &agents[target])
                }
            };
            agents[id].may_share_signal |=
                could_be_meant && (is_pet_name || own_names(agent).next().is_none());
        }
    }

    /// `[PUA TEARDOWN-ALL]`.
    pub fn dismiss_all(&mut self, speaker: AgentId, site: &Arc<Site>) {
        self.count_marker(site);
        let signal = Signal {
            kind: SignalKind::Cascade,
            targets: Vec::new(),
            descendants: Vec::new(),
            reason: Some(DISMISSED.to_owned()),
            next_task: None,
            faults: Vec::new(),
        };
        let everyone = self.glob_matches("*", None).into_iter().filter(|id| self.may_release(speaker, *id));
        everyone.collect::<Vec<_>>().into_iter().for_each(|id| self.tear_down(id, &signal, site));
        self.note_cascade_of_all();
    }

    /// Answers the acceptances of the speaker's team, and releases nobody.
    pub fn hibernate(&mut self, speaker: AgentId) {
        for id in self.glob_matches("*", None) {
            if self.may_release(speaker, id) && id != speaker {
                let agent = &mut self.session.agents[id];
                agent.is_hibernating = true;
                let since_work = agent.steps.iter_mut().rev().take_while(|step| !step.is_new_work());
                since_work.for_each(|step| step.owes_signal = false);
            }
        }
    }

    /// Every match that is not yet torn down, or else the latest.
    pub fn named(&mut self, written: &str, above: AgentId) -> Vec<AgentId> {
        self.resolve(written, above, Usage::Signal);
        let mut agents = match name::bare_level(written) {
            Some(_) => self.latest(written).into_iter().collect(),
            None => self.names.matches(written, &self.session.agents),
        };
        let latest = agents.last().copied();
        agents.extend(self.names.undispatched(written).filter(|agent| Some(*agent) != latest));
        let latest = latest.or(agents.last().copied());
        agents.retain(|agent| !self.session.agents[*agent].is_torn_down());
        if agents.is_empty() { latest.into_iter().collect() } else { agents }
    }

    /// An agent may always release itself and what it dispatched, even where that dispatch broke R5.
    fn may_release(&self, speaker: AgentId, target: AgentId) -> bool {
        let agents = &self.session.agents;
        speaker == ROOT
            || speaker == target
            || agents[speaker].rank.level > agents[target].rank.level
            || (agents[target].is_dispatched && self.ancestors(target).any(|ancestor| ancestor == speaker))
            // Allow it where the speaker's level is only guessed from its depth, and the target was never dispatched.
            || (!agents[speaker].rank.is_labelled && !agents[target].is_dispatched)
    }

    fn reassign(&mut self, agent: AgentId, site: &Arc<Site>) {
        if site.is_fenced {
            self.step(agent, StepKind::Reassigned, site);
        } else {
            self.take_up_work(agent, StepKind::Reassigned, site);
        }
    }

    pub fn tear_down(&mut self, id: AgentId, signal: &Signal, site: &Arc<Site>) {
        let agent = &mut self.session.agents[id];
        let was_fenced = agent.released_by().is_some_and(|step| step.site.is_fenced);
        if agent.is_torn_down() && !agent.active_after_release && (site.is_fenced || !was_fenced) {
            return;
        }
        (agent.state, agent.release, agent.active_after_release) =
            (AgentState::Released, Some(agent.steps.len()), false);
        self.not_torn_down.remove(&id);
        self.rotations.uncounted.remove(&id);
        let step = self.step(id, StepKind::TornDown, site);
        (step.reason, step.is_cascade) =
            (signal.reason.as_deref().map(Arc::from), signal.kind == SignalKind::Cascade);
        step.is_dismissal = signal.targets.is_empty() && signal.descendants.is_empty();
    }
}

/// Whether two agents were at work at the same time, and so are two workers.
fn overlap(one: &Agent, other: &Agent) -> bool {
    let span = |agent: &Agent| {
        let first = |kind| agent.steps.iter().take(8).find(|step| step.kind == kind).map(|step| step.order);
        (first(StepKind::Dispatched).unwrap_or(u32::MAX), first(StepKind::Returned).unwrap_or(u32::MAX))
    };
    let (one, other) = (span(one), span(other));
    one.0 < other.1 && other.0 < one.1
}
