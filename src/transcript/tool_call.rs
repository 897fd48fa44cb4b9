//! What a tool call asks of other agents, and how it was answered, in no host's words.

use std::borrow::Cow;

use crate::json::Json;

pub enum ToolRequest<'a> {
    Dispatch(Task<'a>),
    /// `may_be_work` is false where the kind of message rules that out, as a request to shut down does.
    Message {
        to: String,
        text: Cow<'a, str>,
        may_be_work: bool,
    },
    Stop(String),
    /// Asks how an agent is doing.
    Poll(String),
    /// Stops every agent that the caller has in the background.
    StopAll,
}

/// The input of a dispatch. Texts that the host does not give are empty.
#[derive(Default)]
pub struct Task<'a> {
    pub name: Cow<'a, str>,
    pub kind: Cow<'a, str>,
    pub description: Cow<'a, str>,
    pub prompt: Cow<'a, str>,
    /// The agent's id, where it is known from the start.
    pub agent_id: Cow<'a, str>,
    /// It gives more work to the agent with that id.
    pub is_resume: bool,
    pub is_background: bool,
}

impl<'a> Task<'a> {
    /// Reads the keys that most hosts share.
    pub fn from_input(input: Json<'a>) -> Self {
        let [name, description, prompt, background] =
            input.get_many(["name", "description", "prompt", "run_in_background"]);
        Self {
            name: name.text(),
            kind: input.first_of(["subagent_type", "agent_type"]).text(),
            description: description.text(),
            prompt: prompt.text(),
            is_background: background.is_true(),
            ..Self::default()
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum CallStatus {
    /// For a dispatch or a poll, the agent has returned.
    #[default]
    Done,
    /// The call is over, and its agent works on.
    Running,
    /// A dispatch that ends so counts only if its agent has an id or records.
    Failed,
    Cancelled,
}

#[derive(Debug, Default)]
pub struct Answer {
    pub status: CallStatus,
    pub agent_id: String,
    /// Another name that the host gave the agent, by which messages address it.
    pub address: String,
}

impl From<CallStatus> for Answer {
    fn from(status: CallStatus) -> Self {
        Self { status, ..Self::default() }
    }
}
