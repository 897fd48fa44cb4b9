//! The findings about what agents leave behind besides their records.

use super::define::{AnyMessage, messages};
use super::values::{Name, ShownPath, Title};

messages! {
    pub enum LeakFinding {
        Unclosed { agent: Title } => "{agent} returned and was never closed, so it kept its slot",
        UnclosedAfterInterrupt { agent: Title } => "{agent} was interrupted and never closed, so it kept its slot",
        IgnoredShutdown { agent: Title } => "{agent} was asked to shut down, and is still there",
        NeverAsked { agent: Title } => "{agent} is done and was never asked to shut down, while its lead went on",
        OrphanProcess { agent: Title, pid: u32 } => "{agent} is still running as process {pid}, and its lead is gone",
        TornDownAndAlive { agent: Title } => "{agent} was torn down, and is still alive",
        UnreportedFailure { agent: Title, error: String } =>
            "{agent} ended in an error, and its parent was told that it completed: “{error}”",
        Shell { agent: Title, command: String } => "{agent} returned, and its command `{command}` never ended",
        Worktree { agent: Title, path: ShownPath, branch: AnyMessage, state: WorktreeState } =>
            "{agent} left its worktree {path} ({branch}), which {state}",
        TooManyAtOnce { agent: Title, limit: u32 } => "{agent} passes the budget of agents at work at once, which is {limit}",
        TooManyDispatches { agent: Title, limit: u32 } => "{agent} passes the budget of agents in a session, which is {limit}",
    }

    pub enum WorktreeState {
        Merged => "is clean and merged",
        Ahead { commits: usize } => "is ahead of the main checkout by {commits}",
        Ignored => "is merged, and holds ignored files",
        Dirty => "is dirty",
    }

    pub enum WorktreeHead {
        Branch { name: Name } => "branch {name}",
        Detached => "no branch",
    }

    pub enum LeakAdvice {
        AskToShutDown => "ask it to shut down:",
        StopTask => "stop it:",
        EndProcess => "end the process:",
        RedoWork => "treat its report as unfinished, and dispatch the work again",
        RemoveWorktree => "remove it:",
        LookAtWorktree => "it holds work that is saved nowhere else, so it is never removed; look at it:",
        DispatchFewer { key: &'static str } => "give each agent more of the work, or raise `{key}`",
    }

    pub enum LeakLabel {
        Asked => "asked here",
        Refused => "the team could not be deleted",
        Told => "told here that it completed",
        Started => "started here",
        Returned => "returned here",
        Interrupted => "interrupted here",
    }
}
