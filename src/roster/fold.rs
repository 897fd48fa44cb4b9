//! Replays a transcript's events into a roster.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::agent::{Agent, AgentId, ROOT, Rank, Step};
use super::names::Names;
use super::rotation::Rotations;
use super::session::{Incident, Session};
use crate::config::Settings;
use crate::fingerprint::Repeats;
use crate::marker::name;
use crate::outcome::{State, Turn};
use crate::time::Time;
use crate::transcript::{Anchor, Bystander, Dispatch, Event, Kind, Mark, Transcript, Who};

pub(super) struct Fold<'a> {
    pub settings: &'a Settings,
    pub session: Session,
    pub names: Names,
    pub rotations: Rotations,
    /// The agents that no signal has torn down.
    pub standing: BTreeSet<AgentId>,
    /// The labelled agents that were dispatched, by level.
    pub labelled: FxHashMap<name::Level, Vec<AgentId>>,
    /// By parent.
    pub returned_last: FxHashMap<AgentId, AgentId>,
    /// By speaker: the acceptances that named nobody, as an agent and a step, which any signal answers.
    pub unnamed: FxHashMap<AgentId, Vec<(AgentId, usize)>>,
    pub order: u32,
    bystanders: FxHashMap<String, usize>,
}

impl Session {
    pub fn fold(mut transcript: Transcript, key: String, settings: &Settings) -> Self {
        let events = std::mem::take(&mut transcript.events);
        let root = Agent::new(Dispatch::default(), ROOT, Rank::root(events.iter().any(shows_a_director)));
        let session = Self {
            transcript,
            key,
            file_time: None,
            is_selected: true,
            unselected_forks: Vec::new(),
            agents: vec![root],
            rotations: Vec::new(),
            incidents: Vec::new(),
            fenced_names: Vec::new(),
            markers: 0,
            fenced_markers: 0,
        };
        let mut fold = Fold {
            settings,
            session,
            names: Names::default(),
            rotations: Rotations::default(),
            standing: BTreeSet::new(),
            labelled: FxHashMap::default(),
            returned_last: FxHashMap::default(),
            unnamed: FxHashMap::default(),
            order: 0,
            bystanders: FxHashMap::default(),
        };
        let mut repeats = Repeats::default();
        for mut event in events {
            if let Anchor::Words(words) = &mut event.mark.anchor {
                *words = repeats.distinguish(*words);
            }
            fold.order += 1;
            fold.take(event);
        }
        fold.finish_rotations();
        fold.session
    }
}

/// The root is a P10 if it says so, or dispatches a P9.
fn shows_a_director(event: &Event) -> bool {
    let speaker = match &event.speaker {
        Who::Root => None,
        Who::Named(speaker) => name::label(speaker),
        Who::Id(_) => return false,
    };
    let says_so = match &event.kind {
        Kind::Directing => true,
        Kind::Dispatch(brief) => label_of(brief) == Some(9),
        _ => false,
    };
    !event.mark.is_fenced && (speaker == Some(10) || (says_so && speaker.is_none_or(|level| level >= 9)))
}

fn label_of(brief: &Dispatch) -> Option<name::Level> {
    name::label_of(
        if brief.name.is_empty() { &brief.id } else { &brief.name },
        &brief.kind,
        &brief.description,
    )
}

impl Fold<'_> {
    fn take(&mut self, Event { speaker: who, mark, kind }: Event) {
        let mark = Arc::new(mark);
        if mark.is_fenced && !matches!(kind, Kind::Signal(_) | Kind::Review(_) | Kind::Returned(_)) {
            if let Kind::Dispatch(brief) = kind {
                self.count_marker(&mark);
                self.session.fenced_names.push(name::normalise(&brief.name));
            }
            return;
        }
        let Some(speaker) = self.speaker(&who, &mark) else { return };
        if !mark.is_fenced
            && matches!(kind, Kind::Dispatch(_) | Kind::Active { .. } | Kind::Signal(_) | Kind::Review(_))
        {
            self.at_work(speaker, &who, mark.time);
        }
        match kind {
            Kind::Dispatch(brief) => self.dispatch(speaker, &who, *brief, &mark),
            Kind::Active { in_flight } => self.session.agents[speaker].in_flight = in_flight,
            Kind::Returned(who) => self.about(&who, speaker, &mark, Self::returned),
            Kind::Resumed(who) => self.about(&who, speaker, &mark, Self::resumed),
            Kind::Stopped(who) => self.about(&who, speaker, &mark, Self::stopped),
            Kind::Closed(who) => self.about(&who, speaker, &mark, |fold, agent, mark| {
                fold.stopped(agent, mark);
                fold.session.agents[agent].is_closed = true;
            }),
            Kind::Message { to, is_work } => self.about(&to, speaker, &mark, |fold, agent, mark| {
                fold.note_activity(agent, mark.time);
                if is_work {
                    fold.step(agent, Turn::Messaged, mark);
                }
            }),
            Kind::Signal(signal) => self.signal(speaker, *signal, &mark),
            Kind::Review(review) => self.review(speaker, &review, &mark),
            Kind::Accepted(who) => {
                self.count_marker(&mark);
                self.about(&who, speaker, &mark, |fold, agent, mark| fold.accept(speaker, agent, None, mark));
            }
            Kind::Rotation { outgoing, is_certain } => {
                self.rotation_words(speaker, &who, outgoing, is_certain, &mark)
            }
            Kind::Directing => self.count_marker(&mark),
            Kind::LeadCommand { arguments, cwd } => self.lead_command(arguments, cwd, &mark),
            Kind::OverBudget { bytes, is_total } => {
                self.session.incidents.push(Incident::OverBudget { mark, agent: speaker, bytes, is_total });
            }
        }
    }

    pub fn count_marker(&mut self, mark: &Mark) {
        *(if mark.is_fenced { &mut self.session.fenced_markers } else { &mut self.session.markers }) += 1;
    }

    fn speaker(&mut self, who: &Who, mark: &Arc<Mark>) -> Option<AgentId> {
        match who {
            Who::Root => Some(ROOT),
            Who::Id(id) => self.by_id(id, ROOT),
            Who::Named(written) => {
                let dispatched = match name::label(written) {
                    Some(_) => self.latest(written),
                    None => self.names.exact(written).last().copied(),
                };
                // A lead that nobody dispatched is the root, and so is a speaker with no level.
                let is_root = name::label(written).is_none_or(|level| level >= 9);
                let known = dispatched.filter(|agent| self.session.agents[*agent].is_dispatched || !is_root);
                Some(known.unwrap_or_else(|| if is_root { ROOT } else { self.appear(written, ROOT, mark) }))
            }
        }
    }

    fn by_id(&self, id: &str, speaker: AgentId) -> Option<AgentId> {
        let named = self.names.exact(id);
        // Two parents may each have a child of one name.
        let own = named.iter().rev().take(64).find(|agent| self.session.agents[**agent].parent == speaker);
        own.or(named.last()).copied().or_else(|| self.names.by_call(id))
    }

    /// The latest agent that a written name means.
    pub fn latest(&mut self, written: &str) -> Option<AgentId> {
        let dispatched = match name::bare_level(written) {
            Some(level) => self.names.exact(written).last().copied().or_else(|| self.only(level)),
            None => self.names.latest_match(written, &self.session.agents),
        };
        dispatched.or_else(|| self.names.undispatched(written))
    }

    /// The one dispatched agent of a level, or the one that is still standing. Of several leads, the latest speaks.
    pub fn only(&mut self, level: name::Level) -> Option<AgentId> {
        let standing = self.standing_at(level);
        match (standing.as_slice(), self.labelled.get(&level)?.as_slice()) {
            ([only], _) | ([], [only]) => Some(*only),
            ([.., latest], _) if level >= 9 => Some(*latest),
            _ => None,
        }
    }

    pub fn standing_at(&mut self, level: name::Level) -> Vec<AgentId> {
        let Some(dispatched) = self.labelled.get_mut(&level) else { return Vec::new() };
        let (agents, latest) = (&self.session.agents, dispatched.last().copied());
        dispatched.retain(|agent| Some(*agent) == latest || !agents[*agent].is_torn_down());
        dispatched.iter().copied().filter(|agent| agents[*agent].state != State::Released).collect()
    }

    fn about(
        &mut self,
        who: &Who,
        speaker: AgentId,
        mark: &Arc<Mark>,
        act: impl FnOnce(&mut Self, AgentId, &Arc<Mark>),
    ) {
        let agent = match who {
            Who::Root => None,
            Who::Id(id) => self.by_id(id, speaker),
            Who::Named(written) if mark.is_fenced => self.latest(written),
            Who::Named(written) => {
                Some(self.latest(written).unwrap_or_else(|| self.appear(written, speaker, mark)))
            }
        };
        if let Some(agent) = agent {
            act(self, agent, mark);
        }
    }

    /// An agent that no dispatch accounts for.
    pub fn appear(&mut self, written: &str, parent: AgentId, mark: &Arc<Mark>) -> AgentId {
        let id = self.add(Dispatch { name: written.to_owned(), ..Dispatch::default() }, parent);
        self.names.add_undispatched(written, id);
        self.step(id, Turn::Appeared, mark);
        id
    }

    fn add(&mut self, brief: Dispatch, parent: AgentId) -> AgentId {
        let (id, rank) =
            (self.session.agents.len(), self.session.agents[parent].rank.child(label_of(&brief)));
        self.session.agents.push(Agent::new(brief, parent, rank));
        self.standing.insert(id);
        id
    }

    pub fn step(&mut self, agent: AgentId, turn: Turn, mark: &Arc<Mark>) -> &mut Step {
        let step = Step {
            turn,
            order: self.order,
            mark: mark.clone(),
            owes_signal: false,
            reason: None,
            is_cascade: false,
        };
        let steps = &mut self.session.agents[agent].steps;
        steps.reserve_exact(usize::from(steps.len() < 4));
        steps.push_mut(step)
    }

    pub fn note_activity(&mut self, agent: AgentId, time: Option<Time>) {
        let agent = &mut self.session.agents[agent];
        agent.last_activity = agent.last_activity.max(time);
    }

    fn at_work(&mut self, speaker: AgentId, who: &Who, time: Option<Time>) {
        self.note_activity(speaker, time);
        let agent = &mut self.session.agents[speaker];
        agent.works_on = agent.state == State::Released;
        // The root may have a record under the name that it speaks by.
        if let (ROOT, Who::Named(written), Some(_)) = (speaker, who, time) {
            let bystanders = &mut self.session.transcript.bystanders;
            let position = *self.bystanders.entry(written.clone()).or_insert_with(|| {
                bystanders.push(Bystander { id: written.clone(), last_activity: None, in_flight: false });
                bystanders.len() - 1
            });
            bystanders[position].last_activity = bystanders[position].last_activity.max(time);
        }
    }

    fn dispatch(&mut self, parent: AgentId, who: &Who, brief: Dispatch, mark: &Arc<Mark>) {
        self.rotations.note_dispatch_by(parent);
        if brief.call.is_empty() {
            self.count_marker(mark);
        }
        if let Some(agent) = self.given_more_work(parent, &brief) {
            self.names.add_call(&brief.call, agent);
            self.session.agents[agent].in_flight |= brief.is_awaited;
            if self.session.agents[agent].is_torn_down() {
                self.step(agent, Turn::Messaged, mark);
            }
            self.take_up_work(agent, Turn::Resumed, mark);
            return;
        }
        let earlier = self.names.undispatched(&brief.name).filter(|agent| {
            let known = &self.session.agents[*agent];
            brief.call.is_empty() && !known.is_dispatched && !known.is_torn_down() && known.parent == parent
        });
        let id = earlier.unwrap_or_else(|| self.add(brief.clone(), parent));
        let agent = &mut self.session.agents[id];
        (agent.is_dispatched, agent.in_flight, agent.brief) = (true, brief.is_awaited, brief);
        if let (ROOT, Who::Named(lead)) = (parent, who) {
            agent.lead =
                (name::is_labelled(lead) && name::label(lead) == Some(9)).then(|| name::normalise(lead));
        }
        if agent.rank.is_labelled {
            self.labelled.entry(agent.rank.level).or_default().push(id);
        }
        self.names.add_dispatched(id, agent);
        self.take_up_work(id, Turn::Dispatched, mark);
    }

    /// The agent that a dispatch resumes: by its id, or in text by a name that is not yet released.
    fn given_more_work(&self, parent: AgentId, brief: &Dispatch) -> Option<AgentId> {
        let agents = &self.session.agents;
        if !brief.call.is_empty() {
            let same = self.names.exact(&brief.id).last().copied();
            return same.filter(|agent| agents[*agent].brief.id == brief.id);
        }
        let agent = *self.names.exact(if brief.name.is_empty() { &brief.id } else { &brief.name }).last()?;
        // Reusing a name must not hide a dispatch that breaks R5.
        let is_allowed = agents[agent].parent == parent
            || agents[parent].rank.may_dispatch(label_of(brief), self.settings.max_depth);
        (agents[agent].state != State::Released && is_allowed).then_some(agent)
    }

    pub fn take_up_work(&mut self, id: AgentId, turn: Turn, mark: &Arc<Mark>) {
        self.step(id, turn, mark);
        self.note_activity(id, mark.time);
        let agent = &mut self.session.agents[id];
        if agent.is_torn_down() {
            agent.works_on = true;
        } else {
            (agent.state, agent.release, agent.is_closed) = (State::Running, None, false);
        }
    }

    fn resumed(&mut self, id: AgentId, mark: &Arc<Mark>) {
        if self.session.agents[id].state == State::Running {
            self.note_activity(id, mark.time);
        } else {
            self.take_up_work(id, Turn::Resumed, mark);
        }
    }

    fn returned(&mut self, id: AgentId, mark: &Arc<Mark>) {
        let agent = &self.session.agents[id];
        if agent.state == State::Returned
            && agent.steps.last().is_some_and(|step| step.turn == Turn::Messaged)
        {
            self.take_up_work(id, Turn::Resumed, mark);
        }
        self.note_activity(id, mark.time);
        let agent = &mut self.session.agents[id];
        (agent.in_flight, agent.works_on) = (false, false);
        if agent.state == State::Running {
            agent.state = State::Returned;
            self.returned_last.insert(agent.parent, id);
            self.step(id, Turn::Returned, mark);
        }
    }

    fn stopped(&mut self, id: AgentId, mark: &Arc<Mark>) {
        let agent = &mut self.session.agents[id];
        (agent.in_flight, agent.works_on) = (false, false);
        if agent.state != State::Released {
            (agent.state, agent.release) = (State::Released, Some(agent.steps.len()));
            self.step(id, Turn::Stopped, mark);
        }
    }
}
