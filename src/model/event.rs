//! `Event`: one thing that an agent said or did. Every reader gives these, so each rule is written once.

use std::path::PathBuf;

use crate::base::fingerprint::Fingerprint;
use crate::base::location::Location;
use crate::base::time::Time;
use crate::messages::InputFault;
use crate::protocol::{Assignment, Briefing, Narration, Request, Review, Signal, Succession};

#[derive(Debug, Clone)]
pub struct Event {
    pub speaker: AgentRef,
    pub site: Site,
    pub kind: EventKind,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum AgentRef {
    Root,
    /// The exact `call`, `id` or `name` of an earlier dispatch. An event about an unknown one is ignored.
    Id(String),
    /// A name as people write it. One that matches no dispatch is still an agent.
    Named(String),
}

/// Where and when an event happened.
#[derive(Debug, Clone)]
pub struct Site {
    pub location: Location,
    pub time: Option<Time>,
    pub anchor: Anchor,
    /// In a code fence or a quoted example: it can clear a finding and never raises one.
    pub is_fenced: bool,
}

/// What a finding's fingerprint is computed from. It never includes a line number.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Anchor {
    /// A hash of the record's own id, so a fork's copy has the same anchor.
    Id(Fingerprint),
    /// A hash of the words, and of how often they came earlier in the file.
    Words(Fingerprint),
}

#[derive(Debug, Clone)]
pub enum EventKind {
    /// The speaker dispatched an agent.
    Dispatch(Box<Dispatch>),
    /// The speaker did something. `in_flight` means that its records end inside a tool call or model call.
    Active {
        in_flight: bool,
    },
    Returned(AgentRef),
    /// A teammate reported that it was idle at the event's time. The report may arrive after newer work.
    Idle(AgentRef),
    /// The speaker's records end in an error of the model's service, so it is neither at work nor done.
    Failed {
        error: String,
    },
    /// The agent started working again.
    Resumed(AgentRef),
    /// Stopped, interrupted or shut down by the host.
    Stopped(AgentRef),
    /// The agent was closed, which frees its slot and stops it.
    Closed(AgentRef),
    /// `is_work` is false for a signal or a request to shut down.
    Message {
        to: AgentRef,
        is_work: bool,
    },
    Signal(Box<Signal>),
    Review(Box<Review>),
    /// An acceptance that the format states outright, with no words to interpret.
    Accepted(AgentRef),
    Rejected(AgentRef),
    /// The speaker sends work back, and does not say whose.
    Objection,
    /// Words that announce a rotation. They count if the P10 said them, which `is_certain` says is known.
    Rotation {
        outgoing: Option<String>,
        is_certain: bool,
    },
    Succession(Box<Succession>),
    /// A tag such as `[P9-分配]`.
    Narration(Narration),
    Assignment(Box<Assignment>),
    /// The speaker signed a report with this name.
    Signed(String),
    /// Every agent is released at once.
    DismissAll,
    /// The speaker keeps its team for later, which answers every acceptance.
    Hibernate,
    /// The speaker created a team of agents.
    TeamCreated,
    /// A marker that could not be read to its end.
    PastLimit(Box<InputFault>),
    /// The user's.
    Request(Request),
    /// The user's `/pua:p9`.
    LeadCommand {
        arguments: String,
        cwd: Option<String>,
    },
    Clue(Box<Clue>),
    /// A tool result of the speaker's that crosses a budget: alone, or else in total with those before it.
    OverBudget {
        bytes: u64,
        is_total: bool,
    },
}

/// Something that changes no agent's state, and may show that one left something behind.
#[derive(Debug, Clone)]
pub enum Clue {
    ShutdownAsked(AgentRef),
    /// The team could not be deleted, because this teammate was still alive.
    DeletionRefused(AgentRef),
    /// The process that this teammate ran in is gone.
    ProcessEnded(AgentRef),
    /// The speaker was told how an agent ended. `report` is the start of what it got.
    Told {
        agent: AgentRef,
        has_completed: bool,
        report: String,
    },
    /// The speaker started a background command, whose end the host records.
    ShellStarted {
        id: String,
        command: String,
    },
    /// A background task ended. It may be a command or an agent.
    TaskEnded {
        id: String,
    },
}

impl Clue {
    pub fn subject(&self) -> Option<&AgentRef> {
        match self {
            Self::ShutdownAsked(agent)
            | Self::DeletionRefused(agent)
            | Self::ProcessEnded(agent)
            | Self::Told { agent, .. } => Some(agent),
            Self::ShellStarted { .. } | Self::TaskEnded { .. } => None,
        }
    }
}

/// Texts that the format does not give are empty.
#[derive(Debug, Clone, Default)]
pub struct Dispatch {
    /// The id of the tool call. Empty only for a dispatch written as text, so a reader must make one up if its host
    /// has none.
    /// A dispatch with a call is always a new agent, unless `id` is already known.
    pub call: String,
    /// The host's id for the agent.
    pub id: String,
    pub name: String,
    pub kind: String,
    pub description: String,
    /// The first line of the prompt, kept short.
    pub prompt: String,
    /// What the whole prompt says of the agent: `Protocol::briefing`.
    pub briefing: Briefing,
    pub is_background: bool,
    /// It stays alive between tasks, until it is shut down. Its name may later be given to a new agent.
    pub is_teammate: bool,
    /// The tool that closes it, where an agent holds a slot until it is closed.
    pub close_tool: Option<&'static str>,
    /// It is a foreground call that its parent is still waiting in.
    pub is_awaited: bool,
    pub evidence: Evidence,
    /// The git worktree that it was given. Nothing but git can confirm this path.
    pub worktree: Option<PathBuf>,
    pub tokens: Option<u64>,
}

/// Whether a missing return proves that the agent did not return.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Evidence {
    /// The format does not record this agent's return reliably.
    #[default]
    None,
    /// Returns are recorded, but the agent has no file of its own, and the transcript may be a copy taken midway.
    Partial,
    Full,
}

/// What an agent's records say of who it is. Texts that they do not give are empty.
#[derive(Debug, Clone, Default)]
pub struct Identity {
    pub id: String,
    pub name: String,
    pub kind: String,
    pub description: String,
}
