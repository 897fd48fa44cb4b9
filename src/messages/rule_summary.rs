//! Each rule in one line.

use super::define::messages;

messages! {
    pub enum RuleSummary {
        MissingRelease => "An agent's work was accepted, and no signal released or reassigned it",
        MalformedSignal => "A signal lacks a field, or holds a placeholder or a bad flag",
        UncascadedRotation => "A P9 was rotated out, and its team was not torn down",
        RecursiveDispatch => "An agent dispatched one that its level does not allow",
        UpwardTeardown => "An agent tried to release a peer or a superior",
        UseAfterTeardown => "An agent was given work after its teardown",
        AbandonedAgent => "An agent never returned and was never stopped",
        UnclosedAgent => "An agent returned and still holds its slot",
        UnreleasedAgent => "A P8 returned and has expired, and no signal can be its own",
        IncompleteCleanup => "A released agent's record or state file remains",
        StaleAgent => "A registered agent has expired",
        StaleState => "A state file with no record is idle past the TTL",
        OrphanAgent => "A registered agent is in no transcript",
        UnregisteredAgent => "A background agent is running with no record",
        UnloggedTeardown => "A teardown has no line in the log",
        MalformedJsonl => "A JSONL line is not one JSON value",
        InvalidLogEntry => "A log line is JSON but no log entry",
        UnwritableLog => "The log cannot be appended to",
        MalformedRegistry => "The registry, or a record in it, cannot be read",
        DuplicateAgent => "An id is registered twice",
        UnreportedFailure => "An agent ended in an error, and its parent was told that it completed.",
        LeftoverShell => "An agent returned, and a command that it started never ended.",
        LeftoverWorktree => "An agent is done or dead, and its git worktree is still there.",
        AgentBudget => "More agents were dispatched than the budget allows.",
        ResultBudget => "Tool results passed a size budget (off until one is set)",
    }
}
