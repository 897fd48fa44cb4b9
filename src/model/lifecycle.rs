//! The states of an agent, and the kinds of step that move it between them.

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum AgentState {
    Running,
    Returned,
    Released,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum StepKind {
    Dispatched,
    /// First named, with no dispatch on record.
    Appeared,
    Returned,
    Accepted,
    Rejected,
    /// It was sent work, but has not been seen to resume.
    Messaged,
    Resumed,
    Reassigned,
    TornDown,
    /// Stopped or closed by the host.
    Stopped,
}
