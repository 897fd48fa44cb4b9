//! What every reader gives, so that a rule is written once.

use crate::fingerprint::Fingerprint;
use crate::marker::{Review, Signal};
use crate::place::Place;
use crate::time::Time;

#[derive(Debug, Clone)]
pub struct Event {
    pub speaker: Who,
    pub mark: Mark,
    pub kind: Kind,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Who {
    Root,
    /// The exact `call`, `id` or `name` of an earlier dispatch. An event about an unknown one is passed over.
    Id(String),
    /// A name as people write it. One that matches no dispatch is still an agent.
    Named(String),
}

/// Where and when.
#[derive(Debug, Clone)]
pub struct Mark {
    pub place: Place,
    pub time: Option<Time>,
    pub anchor: Anchor,
    /// In a code fence: it can clear a finding and never raises one.
    pub is_fenced: bool,
}

/// What a finding's fingerprint rests on. Never a line number or a path.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Anchor {
    /// From the record's own id, so that a fork has the same.
    Id(Fingerprint),
    /// From its words, and how often they came before in the file.
    Words(Fingerprint),
}

#[derive(Debug, Clone)]
pub enum Kind {
    /// By the speaker.
    Dispatch(Box<Dispatch>),
    /// The speaker did something. In flight: it was left in the middle of a tool call or model call.
    Active {
        in_flight: bool,
    },
    Returned(Who),
    /// Seen to take up work again.
    Resumed(Who),
    /// Stopped, interrupted or shut down by the host.
    Stopped(Who),
    /// Gave up its slot, which also stops it.
    Closed(Who),
    /// Asking an agent to shut down, or sending it a signal, is not work.
    Message {
        to: Who,
        is_work: bool,
    },
    Signal(Box<Signal>),
    Review(Box<Review>),
    /// An acceptance that needs no reading.
    Accepted(Who),
    /// Words of rotation, which count if the P10 said them. `is_certain` if a tag or an event says that it did.
    Rotation {
        outgoing: Option<String>,
        is_certain: bool,
    },
    /// A `[P10-…]` tag.
    Directing,
    /// The user's `/pua:p9`.
    LeadCommand {
        arguments: String,
        cwd: Option<String>,
    },
    /// A tool result of the speaker's that crosses a budget: alone, or else in total with those before it.
    OverBudget {
        bytes: u64,
        is_total: bool,
    },
}

/// Texts that the format does not give are empty.
#[derive(Debug, Clone, Default)]
pub struct Dispatch {
    /// The id of the tool call. A dispatch that has one is always a new agent, unless `id` is already known.
    pub call: String,
    /// The host's id for the agent.
    pub id: String,
    pub name: String,
    pub kind: String,
    pub description: String,
    /// The first line of the prompt, kept short.
    pub prompt: String,
    pub is_background: bool,
    pub holds_slot: bool,
    /// It is a foreground call that its parent is still waiting in.
    pub is_awaited: bool,
    pub evidence: Evidence,
    pub tokens: Option<u64>,
}

/// How far the lack of a return shows that an agent did not return.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Evidence {
    /// The format does not record this agent's return reliably.
    #[default]
    None,
    /// It would, but the transcript may be a copy taken midway and the agent has no file of its own.
    Partial,
    Full,
}
