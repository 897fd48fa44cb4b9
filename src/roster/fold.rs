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

pub(super) fn label_of(brief: &Dispatch) -> Option<name::Level> {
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

    /// An agent that no dispatch accounts for.
    pub fn appear(&mut self, written: &str, parent: AgentId, mark: &Arc<Mark>) -> AgentId {
        let id = self.add(Dispatch { name: written.to_owned(), ..Dispatch::default() }, parent);
        self.names.add_undispatched(written, id);
        self.step(id, Turn::Appeared, mark);
        id
    }

    pub fn add(&mut self, brief: Dispatch, parent: AgentId) -> AgentId {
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
}
