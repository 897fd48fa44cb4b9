//! `SessionBuilder`: the state of the replay, and the loop over the events.

use std::cell::OnceCell;
use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use rustc_hash::FxHashSet;

use super::indexes::{Cost, GlobIndex, Sweep, SweepHistory};
use super::name_forms::NameForms;
use super::names::Names;
use super::own_level;
use super::rotation_state::Rotations;
use super::survey::{self, Survey};
use crate::base::fingerprint::Repeats;
use crate::base::time::Time;
use crate::model::{
    AgentRef, AgentState, Anchor, Clue, Dispatch, Event, EventKind, Settings, Site, StepKind, Transcript,
    UnlinkedAgent,
};
use crate::protocol::{Request, name};
use crate::roster::agent::{Agent, AgentId, ROOT, Step};
use crate::roster::rank::Rank;
use crate::roster::session::{Incident, Session};

pub struct SessionBuilder<'a> {
    pub settings: &'a Settings,
    pub session: Session,
    pub survey: Survey,
    pub names: Names,
    /// By agent. Each is made on first use, and dropped when the agent gains a name.
    pub name_forms: Vec<OnceCell<NameForms>>,
    /// By parent: the names that it has announced and not yet dispatched.
    pub announced: FxHashMap<AgentId, VecDeque<String>>,
    /// The names that an arrow has pointed to.
    pub traced: FxHashSet<String>,
    /// A line has shown that the lead has agents, with names or without.
    pub has_team: bool,
    /// A line or a lead's report has said that agents are at work, whose dispatches the session may not hold.
    pub has_unrecorded_team: bool,
    /// By speaker: the reviews that gave no verdict, each with how many steps its agent had then.
    pub unclear: FxHashMap<AgentId, Vec<(AgentId, usize, Arc<Site>)>>,
    pub rotations: Rotations,
    /// The agents that no signal has torn down.
    pub not_torn_down: BTreeSet<AgentId>,
    /// The labelled agents that were dispatched, by level.
    pub labelled: FxHashMap<name::Level, Vec<AgentId>>,
    /// By parent: the child that returned last.
    pub returned_last: FxHashMap<AgentId, AgentId>,
    /// By speaker: the acceptances that named nobody, as an agent and a step, which any signal answers.
    pub unnamed: FxHashMap<AgentId, Vec<(AgentId, usize)>>,
    pub order: u32,
    /// An agent is added each time that it takes a step, or gains a name or a level.
    pub changed: Vec<AgentId>,
    pub globs: GlobIndex,
    /// By speaker and what was said.
    pub sweeps: FxHashMap<(AgentId, Sweep), SweepHistory>,
    pub children: FxHashMap<AgentId, Vec<AgentId>>,
    pub cost: Cost,
    unlinked_agents: FxHashMap<String, usize>,
}

impl Session {
    pub fn build(mut transcript: Transcript, key: String, settings: &Settings) -> Self {
        let mut events = std::mem::take(&mut transcript.events);
        if transcript.is_refused {
            events = Vec::new();
        }
        survey::mark_explanations(&mut events, &settings.protocol);
        own_level::name_root(&mut events);
        let is_excerpt = transcript.first_prompt.is_none() && !transcript.is_of_a_host();
        let survey = Survey::of(&events, is_excerpt, &settings.protocol);
        let rank = match survey.starts_director {
            true => Rank::above_director(),
            false => Rank { is_in_protocol: survey.runs_protocol, ..Rank::root(survey.has_director) },
        };
        let root = Agent::new(Dispatch::default(), ROOT, rank);
        let session = Self {
            transcript,
            key,
            file_time: None,
            is_selected: true,
            unselected_forks: Vec::new(),
            runs_protocol: survey.runs_protocol,
            agents: vec![root],
            rotations: Vec::new(),
            incidents: Vec::new(),
            ended_tasks: FxHashSet::default(),
            worktrees: Vec::new(),
            orphans: Vec::new(),
            fenced_names: Vec::new(),
            markers: 0,
            fenced_markers: 0,
        };
        let mut builder = SessionBuilder {
            settings,
            session,
            survey,
            names: Names::default(),
            name_forms: vec![OnceCell::new()],
            announced: FxHashMap::default(),
            traced: FxHashSet::default(),
            has_team: false,
            has_unrecorded_team: false,
            unclear: FxHashMap::default(),
            rotations: Rotations::default(),
            not_torn_down: BTreeSet::new(),
            labelled: FxHashMap::default(),
            returned_last: FxHashMap::default(),
            unnamed: FxHashMap::default(),
            order: 0,
            changed: Vec::new(),
            globs: GlobIndex::default(),
            sweeps: FxHashMap::default(),
            children: FxHashMap::default(),
            cost: Cost::default(),
            unlinked_agents: FxHashMap::default(),
        };
        let mut repeats = Repeats::default();
        for mut event in events {
            if let Anchor::Words(words) = &mut event.site.anchor {
                *words = repeats.distinguish(*words);
            }
            builder.order += 1;
            builder.take(event);
            if let Some(limit) = builder.passed_limit() {
                builder.refuse(limit);
            }
            if builder.session.transcript.is_refused {
                return Self::build(builder.session.transcript, builder.session.key, settings);
            }
        }
        builder.finish_sweeps();
        builder.finish_rotations();
        builder.session
    }
}

impl SessionBuilder<'_> {
    fn take(&mut self, Event { speaker: who, site, kind }: Event) {
        let site = Arc::new(site);
        if site.is_fenced
            && !matches!(
                kind,
                EventKind::Signal(_)
                    | EventKind::Review(_)
                    | EventKind::Returned(_)
                    | EventKind::DismissAll
                    | EventKind::Hibernate
                    | EventKind::PastLimit(_)
            )
        {
            if let EventKind::Dispatch(dispatch) = kind {
                self.count_marker(&site);
                self.session.fenced_names.push(name::normalise(&dispatch.name));
            }
            return;
        }
        let Some(speaker) = self.speaker(&who, &site) else { return };
        if !site.is_fenced
            && matches!(
                kind,
                EventKind::Dispatch(_)
                    | EventKind::Active { .. }
                    | EventKind::Signal(_)
                    | EventKind::Review(_)
            )
        {
            self.at_work(speaker, &who, site.time);
        }
        match kind {
            EventKind::Dispatch(dispatch) => self.dispatch(speaker, &who, *dispatch, &site),
            EventKind::Active { in_flight } => self.active(speaker, in_flight, &site),
            EventKind::Idle(who) => self.about(&who, speaker, &site, Self::idle),
            EventKind::Failed { error } => self.session.agents[speaker].error = Some(error),
            EventKind::Returned(who) => self.about(&who, speaker, &site, Self::returned),
            EventKind::Resumed(who) => self.about(&who, speaker, &site, Self::resumed),
            EventKind::Stopped(who) => self.about(&who, speaker, &site, Self::stopped),
            EventKind::Closed(who) => self.about(&who, speaker, &site, |builder, agent, site| {
                builder.stopped(agent, site);
                builder.session.agents[agent].is_closed = true;
            }),
            EventKind::Message { to, is_work } => self.about(&to, speaker, &site, |builder, agent, site| {
                builder.note_activity(agent, site.time);
                if is_work {
                    builder.step(agent, StepKind::Messaged, site);
                }
            }),
            EventKind::Signal(signal) => self.signal(speaker, *signal, &site),
            EventKind::Review(review) => {
                self.note_mentions(&who, &review, &site);
                self.review(speaker, &review, &site)
            }
            EventKind::Accepted(who) => {
                self.count_marker(&site);
                self.about(&who, speaker, &site, |builder, agent, site| {
                    builder.accept(speaker, agent, None, site)
                });
            }
            EventKind::Rotation { outgoing, is_certain } => {
                self.rotation_words(speaker, &who, outgoing, is_certain, &site)
            }
            EventKind::Succession(succession) => self.succession(speaker, *succession, &site),
            EventKind::Narration(narration) => self.narration(speaker, narration, &site),
            EventKind::Assignment(assignment) => self.assignment(speaker, &who, *assignment, &site),
            EventKind::Signed(written) => self.signed(speaker, &written),
            EventKind::DismissAll => self.dismiss_all(speaker, &site),
            EventKind::Hibernate | EventKind::Request(Request::DismissAll) => self.hibernate(speaker),
            EventKind::Request(Request::Move) => self.move_lead(&site),
            EventKind::Request(Request::Lead) => self.session.agents[ROOT].acts_as_lead = true,
            EventKind::Request(_) => {}
            EventKind::PastLimit(limit) => self.refuse(*limit),
            EventKind::TeamCreated => {
                let rank = self.session.agents[speaker].rank;
                if rank.is_labelled && rank.level < 9 {
                    self.session.incidents.push(Incident::TeamBelowLead { site, agent: speaker });
                }
            }
            EventKind::Rejected(who) => self.about(&who, speaker, &site, |builder, agent, site| {
                builder.step(agent, StepKind::Rejected, site);
            }),
            EventKind::Objection => self.objection(speaker),
            EventKind::Clue(clue) => match clue.subject().cloned() {
                Some(who) => self.about(&who, speaker, &site, |builder, agent, site| {
                    if let Clue::Told { report, .. } = &*clue {
                        builder.report(agent, report);
                    }
                    builder.session.add_clue(agent, *clue, site.clone())
                }),
                None => self.session.add_clue(speaker, *clue, site),
            },
            EventKind::LeadCommand { arguments, cwd } => self.lead_command(arguments, cwd, &site),
            EventKind::OverBudget { bytes, is_total } => {
                self.session.incidents.push(Incident::OverBudget { site, agent: speaker, bytes, is_total });
            }
        }
    }

    pub fn count_marker(&mut self, site: &Site) {
        *(if site.is_fenced { &mut self.session.fenced_markers } else { &mut self.session.markers }) += 1;
    }

    /// Adds an agent that is named but was never seen to be dispatched.
    pub fn appear(&mut self, written: &str, parent: AgentId, site: &Arc<Site>) -> AgentId {
        let id = self.add(Dispatch { name: written.to_owned(), ..Dispatch::default() }, parent);
        self.names.add_undispatched(written, id);
        self.step(id, StepKind::Appeared, site);
        id
    }

    pub fn add(&mut self, dispatch: Dispatch, parent: AgentId) -> AgentId {
        let (id, above) = (self.session.agents.len(), self.session.agents[parent].rank);
        // An agent may borrow the tags of those above it, which must not make its dispatch a fault.
        let by_tags = self.survey.level_by_tags(&dispatch).filter(|level| *level < above.level);
        let rank = above.child(self.survey.level_of(&dispatch).or(by_tags));
        let is_unbriefed = self.survey.briefs_owners && rank.level == 8 && !dispatch.briefing.loads_protocol;
        let is_lookup = self.session.runs_protocol
            && !rank.is_labelled
            && (is_unbriefed || self.settings.protocol.is_lookup(&dispatch.kind, &dispatch.description));
        self.session.agents.push(Agent { is_lookup, ..Agent::new(dispatch, parent, rank) });
        self.name_forms.push(OnceCell::new());
        self.not_torn_down.insert(id);
        self.rotations.uncounted.insert(id);
        self.children.entry(parent).or_default().push(id);
        id
    }

    pub fn step(&mut self, agent: AgentId, kind: StepKind, site: &Arc<Site>) -> &mut Step {
        let step = Step {
            kind,
            order: self.order,
            site: site.clone(),
            owes_signal: false,
            reason: None,
            is_cascade: false,
            is_dismissal: false,
        };
        self.cost.steps += 1;
        self.changed.push(agent);
        let steps = &mut self.session.agents[agent].steps;
        steps.reserve_exact(usize::from(steps.len() < 4));
        steps.push_mut(step)
    }

    pub fn note_activity(&mut self, agent: AgentId, time: Option<Time>) {
        let agent = &mut self.session.agents[agent];
        agent.last_activity = agent.last_activity.max(time);
    }

    fn at_work(&mut self, speaker: AgentId, who: &AgentRef, time: Option<Time>) {
        self.note_activity(speaker, time);
        let agent = &mut self.session.agents[speaker];
        agent.active_after_release = agent.state == AgentState::Released;
        // The root may have a record under the name that it speaks by.
        if let (ROOT, AgentRef::Named(written), Some(_)) = (speaker, who, time) {
            let unlinked_agents = &mut self.session.transcript.unlinked_agents;
            let position = *self.unlinked_agents.entry(written.clone()).or_insert_with(|| {
                unlinked_agents.push(UnlinkedAgent {
                    id: written.clone(),
                    last_activity: None,
                    in_flight: false,
                });
                unlinked_agents.len() - 1
            });
            unlinked_agents[position].last_activity = unlinked_agents[position].last_activity.max(time);
        }
    }
}
