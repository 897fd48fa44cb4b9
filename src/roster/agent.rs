//! One agent of a session, and what happened to it.

use std::sync::Arc;

use crate::marker::name::{self, Level};
use crate::outcome::{State, Turn};
use crate::time::Time;
use crate::transcript::{Dispatch, Mark};
use crate::words;

/// A position among a session's agents. A parent's is lower than its children's.
pub type AgentId = usize;
pub const ROOT: AgentId = 0;

/// Where an agent stands in the hierarchy.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Rank {
    pub level: Level,
    pub is_labelled: bool,
    pub depth: u32,
}

impl Rank {
    pub fn root(is_director: bool) -> Self {
        Self { level: if is_director { 10 } else { 9 }, is_labelled: false, depth: 0 }
    }

    pub fn child(self, label: Option<Level>) -> Self {
        Self { level: label.unwrap_or(self.level - 1), is_labelled: label.is_some(), depth: self.depth + 1 }
    }

    /// Such an agent is live until it is released, and not only while it runs.
    pub fn waits_for_signal(self) -> bool {
        self.is_labelled && matches!(self.level, 8 | 9)
    }

    /// R5.
    pub fn may_dispatch(self, label: Option<Level>, max_depth: Option<u32>) -> bool {
        let child = self.child(label);
        match max_depth {
            Some(max_depth) if !self.is_labelled && !child.is_labelled => child.depth <= max_depth,
            _ => self.level > 7 && child.level < self.level,
        }
    }
}

#[derive(Debug)]
pub struct Agent {
    /// Of an agent that was never dispatched, only the name is known.
    pub brief: Dispatch,
    pub is_dispatched: bool,
    /// The names by which markers have meant it, normalised.
    pub aliases: Vec<String>,
    pub parent: AgentId,
    /// The name under which the root dispatched it, where the root goes by several.
    pub lead: Option<String>,
    pub rank: Rank,
    pub state: State,
    pub steps: Vec<Step>,
    pub last_activity: Option<Time>,
    pub in_flight: bool,
    pub is_closed: bool,
    /// Seen at work since its release, and not seen to finish.
    pub works_on: bool,
    /// A position in `steps`, while it is released.
    pub release: Option<usize>,
}

#[derive(Debug, Clone)]
pub struct Step {
    pub turn: Turn,
    pub order: u32,
    pub mark: Arc<Mark>,
    /// An acceptance that R1 applies to.
    pub owes_signal: bool,
    /// Of a teardown.
    pub reason: Option<Arc<str>>,
    pub is_cascade: bool,
}

impl Agent {
    pub(super) fn new(brief: Dispatch, parent: AgentId, rank: Rank) -> Self {
        Self {
            brief,
            is_dispatched: false,
            aliases: Vec::new(),
            parent,
            lead: None,
            rank,
            state: State::Running,
            steps: Vec::new(),
            last_activity: None,
            in_flight: false,
            is_closed: false,
            works_on: false,
            release: None,
        }
    }

    fn described_name(&self) -> Option<&str> {
        name::opening_name(&self.brief.description)
    }

    /// The name that the protocol knows it by.
    fn protocol_name(&self) -> Option<String> {
        let given = Some(self.brief.name.clone()).filter(|name| !name.is_empty());
        given
            .or_else(|| self.described_name().map(str::to_lowercase))
            .or_else(|| self.aliases.iter().find(|alias| name::is_labelled(alias)).cloned())
    }

    /// For people. Empty for the unknown agent of an acceptance that names nobody.
    pub fn name(&self) -> String {
        let Dispatch { description, prompt, id, kind, .. } = &self.brief;
        self.protocol_name().unwrap_or_else(|| first_filled([description, prompt, kind, id]))
    }

    /// For a sentence, where a description needs quotation marks.
    pub fn title(&self) -> String {
        let name = words::name(&self.name());
        match self.protocol_name() {
            Some(_) => name,
            None if name.is_empty() => "an unnamed agent".to_owned(),
            None => format!("\"{name}\""),
        }
    }

    /// What a signal can call it.
    pub fn handle(&self) -> String {
        self.protocol_name().unwrap_or_else(|| first_filled([&self.brief.id, &self.brief.description]))
    }

    /// What a record or log line calls it.
    pub fn id(&self) -> String {
        if self.brief.id.is_empty() { self.handle() } else { self.brief.id.clone() }
    }

    /// Every name that a record, log line or state file may have for it, normalised.
    pub fn keys(&self) -> Vec<String> {
        let own = [self.brief.id.as_str(), &self.brief.name, self.described_name().unwrap_or(""), &self.id()]
            .map(name::normalise);
        let mut keys: Vec<String> =
            own.into_iter().chain(self.aliases.iter().cloned()).filter(|key| !key.is_empty()).collect();
        keys.sort();
        keys.dedup();
        keys
    }

    pub fn dispatch(&self) -> Option<&Step> {
        self.steps.iter().find(|step| step.turn == Turn::Dispatched)
    }

    pub fn released_by(&self) -> Option<&Step> {
        self.release.map(|position| &self.steps[position])
    }

    /// Released by a signal, which unlike a stop by the host is final.
    pub fn is_torn_down(&self) -> bool {
        self.released_by().is_some_and(|step| step.turn == Turn::TornDown)
    }

    pub fn is_live(&self) -> bool {
        self.state == State::Running || (self.rank.waits_for_signal() && self.state != State::Released)
    }

    /// When it last took up work, from which the ceiling is counted.
    pub fn work_started(&self) -> Option<Time> {
        self.steps.iter().filter(|step| step.is_new_work()).filter_map(|step| step.mark.time).max()
    }
}

impl Step {
    pub fn is_new_work(&self) -> bool {
        matches!(self.turn, Turn::Dispatched | Turn::Resumed | Turn::Reassigned) && !self.mark.is_fenced
    }
}

fn first_filled<const N: usize>(texts: [&String; N]) -> String {
    texts.into_iter().find(|text| !text.is_empty()).cloned().unwrap_or_default()
}
