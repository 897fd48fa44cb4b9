//! One agent of a session, and what happened to it.

use std::sync::Arc;

use super::clues::Clues;
use super::rank::Rank;
use crate::base::time::Time;
use crate::messages::Title;
use crate::model::{AgentState, Dispatch, Site, StepKind};
use crate::protocol::name;

/// A position among a session's agents. A parent's is lower than its children's.
pub type AgentId = usize;
pub const ROOT: AgentId = 0;

#[derive(Debug)]
pub struct Agent {
    /// For an agent that was never dispatched, only the name is filled in.
    pub dispatch: Dispatch,
    pub is_dispatched: bool,
    /// The names by which markers have meant it, normalised.
    pub aliases: Vec<String>,
    /// The names that its dispatch does not give, and that were found to be its own. Normalised.
    pub nicknames: Vec<String>,
    /// The nickname that a marker first used. It comes before the name that the host knows.
    pub called: Option<String>,
    /// The name that its lead announced in its place in the order.
    pub expected_name: Option<String>,
    /// A nickname is its own by nothing more than order.
    pub is_name_guessed: bool,
    /// It looks things up for its parent, as an explorer or an auditor does, and owns no task.
    pub is_lookup: bool,
    /// It has spoken a lead's tag, or was told to lead.
    pub acts_as_lead: bool,
    /// Its lead has put off the verdict on its latest work.
    pub is_deferred: bool,
    /// It took over the work of an agent that was rejected.
    pub is_rework: bool,
    /// Its team was kept for later, and it has had no work since.
    pub is_hibernating: bool,
    /// A signal that was taken for another agent's, or for nobody's, could be its own.
    pub may_share_signal: bool,
    pub parent: AgentId,
    /// The name that the root spoke under when it dispatched this agent, if it is a P9's.
    pub lead: Option<String>,
    pub rank: Rank,
    pub state: AgentState,
    pub steps: Vec<Step>,
    pub last_activity: Option<Time>,
    pub in_flight: bool,
    pub is_closed: bool,
    /// The error of the model's service in which its own records end.
    pub error: Option<String>,
    pub clues: Clues,
    /// Seen at work since its release, and not seen to finish.
    pub active_after_release: bool,
    /// A position in `steps`, while it is released.
    pub release: Option<usize>,
}

#[derive(Debug, Clone)]
pub struct Step {
    pub kind: StepKind,
    pub order: u32,
    pub site: Arc<Site>,
    /// True for an acceptance that has to be followed by a signal (R1).
    pub owes_signal: bool,
    /// The reason that a teardown gave.
    pub reason: Option<Arc<str>>,
    pub is_cascade: bool,
    /// One of a release of every agent, which the plugin logs as one line that names none.
    pub is_dismissal: bool,
}

impl Agent {
    pub fn new(dispatch: Dispatch, parent: AgentId, rank: Rank) -> Self {
        Self {
            dispatch,
            is_dispatched: false,
            aliases: Vec::new(),
            nicknames: Vec::new(),
            called: None,
            expected_name: None,
            is_name_guessed: false,
            is_lookup: false,
            acts_as_lead: false,
            is_deferred: false,
            is_rework: false,
            is_hibernating: false,
            may_share_signal: false,
            parent,
            lead: None,
            rank,
            state: AgentState::Running,
            steps: Vec::new(),
            last_activity: None,
            in_flight: false,
            is_closed: false,
            error: None,
            clues: Clues::default(),
            active_after_release: false,
            release: None,
        }
    }

    fn described_name(&self) -> Option<&str> {
        name::opening_name(&self.dispatch.description)
    }

    /// The name that the protocol knows it by.
    fn protocol_name(&self) -> Option<String> {
        let given = Some(self.dispatch.name.clone()).filter(|name| !name.is_empty());
        (self.called.clone().or(given))
            .or_else(|| self.described_name().map(str::to_lowercase))
            .or_else(|| self.aliases.iter().find(|alias| name::is_labelled(alias)).cloned())
    }

    /// Its name for people. Empty for the placeholder behind an acceptance that names nobody.
    pub fn name(&self) -> String {
        let Dispatch { description, prompt, id, kind, .. } = &self.dispatch;
        self.protocol_name().unwrap_or_else(|| first_filled([description, prompt, kind, id]))
    }

    pub fn title(&self) -> Title {
        match (self.protocol_name(), self.name()) {
            (Some(name), _) => Title::Named { name: name.into() },
            (None, description) if description.is_empty() => Title::Unnamed,
            (None, description) => Title::Described { description: description.into() },
        }
    }

    /// What a signal can call it.
    pub fn handle(&self) -> String {
        self.protocol_name().unwrap_or_else(|| first_filled([&self.dispatch.id, &self.dispatch.description]))
    }

    /// What a record or log line calls it.
    pub fn id(&self) -> String {
        let given = first_filled([&self.dispatch.id, &self.dispatch.name]);
        if given.is_empty() { self.handle() } else { given }
    }

    /// Every name that a record, log line or state file may have for it, normalised.
    pub fn keys(&self) -> Vec<String> {
        let own =
            [self.dispatch.id.as_str(), &self.dispatch.name, self.described_name().unwrap_or(""), &self.id()]
                .map(name::normalise);
        let others = self.aliases.iter().chain(&self.nicknames).cloned();
        let mut keys: Vec<String> = own.into_iter().chain(others).filter(|key| !key.is_empty()).collect();
        keys.sort();
        keys.dedup();
        keys
    }

    pub fn dispatch_step(&self) -> Option<&Step> {
        self.steps.iter().find(|step| step.kind == StepKind::Dispatched)
    }

    pub fn released_by(&self) -> Option<&Step> {
        self.release.map(|position| &self.steps[position])
    }

    /// Released by a signal, which unlike a stop by the host is final.
    pub fn is_torn_down(&self) -> bool {
        self.released_by().is_some_and(|step| step.kind == StepKind::TornDown)
    }

    /// It has come back from its latest work.
    pub fn has_returned(&self) -> bool {
        let last = self.steps.iter().rfind(|step| step.is_new_work() || step.kind == StepKind::Returned);
        last.is_some_and(|step| step.kind == StepKind::Returned)
    }

    /// It came back and was reassigned, and the new task was never sent to it.
    pub fn is_kept_idle(&self) -> bool {
        let mut steps = self.steps.iter().rev();
        let is_quiet =
            |step: &Step| step.kind == StepKind::Reassigned && self.last_activity <= step.site.time;
        let is_of_work = |step: &&Step| !matches!(step.kind, StepKind::Accepted | StepKind::Reassigned);
        steps.next().is_some_and(is_quiet)
            && steps.find(is_of_work).is_some_and(|step| step.kind == StepKind::Returned)
            && !self.in_flight
    }

    /// Its latest step is an acceptance that nothing has answered.
    pub fn is_owed_a_signal(&self) -> bool {
        self.steps.last().is_some_and(|step| step.owes_signal) && !self.is_torn_down()
    }

    /// A signal has answered its latest work.
    pub fn has_had_signal(&self) -> bool {
        self.is_torn_down()
            || self.is_hibernating
            || self.steps.last().is_some_and(|step| step.kind == StepKind::Reassigned)
    }

    pub fn is_live(&self) -> bool {
        self.state == AgentState::Running
            || (self.rank.waits_for_signal() && self.state != AgentState::Released)
    }

    /// When it last took up work, from which the ceiling is counted.
    pub fn work_started(&self) -> Option<Time> {
        self.steps.iter().filter(|step| step.is_new_work()).filter_map(|step| step.site.time).max()
    }
}

impl Step {
    /// The reason that the log gives for a release by this step.
    pub fn logged_reason(&self) -> &str {
        self.reason.as_deref().unwrap_or(if self.kind == StepKind::Stopped { "stopped" } else { "released" })
    }

    pub fn is_new_work(&self) -> bool {
        matches!(self.kind, StepKind::Dispatched | StepKind::Resumed | StepKind::Reassigned)
            && !self.site.is_fenced
    }
}

fn first_filled<const N: usize>(texts: [&String; N]) -> String {
    texts.into_iter().find(|text| !text.is_empty()).cloned().unwrap_or_default()
}
