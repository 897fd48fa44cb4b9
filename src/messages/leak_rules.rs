//! The findings about what agents leave behind besides their records.

use super::define::{AnyMessage, messages};
use super::values::{Name, ShownPath, Title};

messages! {
    pub enum LeakFinding {
        Unclosed { agent: Title } => "{agent} returned and was never closed, so it kept its slot"
            | "{agent} 已返回但一直没有关闭，仍占着名额",
        UnclosedAfterInterrupt { agent: Title } => "{agent} was interrupted and never closed, so it kept its slot"
            | "{agent} 被中断后一直没有关闭，仍占着名额",
        IgnoredShutdown { agent: Title } => "{agent} was asked to shut down, and did not"
            | "{agent} 已被要求关闭，却没有关闭",
        NeverAsked { agent: Title } => "{agent} is done and was never asked to shut down, while its lead went on"
            | "{agent} 已完成任务，上级继续工作，却从未要求它关闭",
        OrphanProcess { agent: Title, pid: u32 } => "{agent} is still running as process {pid}, and its lead is gone"
            | "{agent} 成了孤儿：上级已退出，它的进程 {pid} 还在运行",
        TornDownAndAlive { agent: Title } => "{agent} was torn down, and is still alive"
            | "{agent} 已释放，但仍然存活",
        UnreportedFailure { agent: Title, error: String } =>
            "{agent} ended in an error, and its parent was told that it completed: “{error}”"
            | "{agent} 因错误而终止，上级却被告知已完成：“{error}”",
        Shell { agent: Title, command: String } => "{agent} returned, and its command `{command}` never ended"
            | "{agent} 已返回，但它的命令 `{command}` 一直没有结束",
        Worktree { agent: Title, path: ShownPath, branch: AnyMessage, state: WorktreeState } =>
            "{agent} left its worktree {path} ({branch}), which {state}"
            | "{agent} 留下了工作树 {path}（{branch}）：{state}",
        TooManyAtOnce { agent: Title, limit: u32 } => "{agent} passes the budget of agents at work at once, which is {limit}"
            | "派发 {agent} 后，同时运行的 agent 超过了 {limit} 个的预算",
        TooManyDispatches { agent: Title, limit: u32 } => "{agent} passes the budget of agents in a session, which is {limit}"
            | "派发 {agent} 后，本会话的 agent 超过了 {limit} 个的预算",
    }

    pub enum WorktreeState {
        Merged => "is clean and merged" | "没有改动，已合并",
        Ahead { commits: usize } => "is ahead of the main checkout by {commits}"
            | "比主工作区多 {commits} 个提交",
        Ignored => "is merged, and holds ignored files" | "已合并，但存有被忽略的文件",
        Dirty => "is dirty" | "有未提交的改动",
    }

    pub enum WorktreeHead {
        Branch { name: Name } => "branch {name}" | "分支 {name}",
        Detached => "no branch" | "没有分支",
    }

    pub enum LeakAdvice {
        AskToShutDown => "ask it to shut down" | "请要求它关闭",
        StopTask => "stop it" | "请停止它",
        EndProcess => "end the process" | "请结束该进程",
        RedoWork => "treat its report as unfinished, and dispatch the work again"
            | "请把它的报告当作未完成，并重新派发任务",
        RemoveWorktree => "remove it" | "请删除它",
        LookAtWorktree => "it holds work that is saved nowhere else, so it is never removed; look at it"
            | "里面有别处没保存的工作，所以绝不会自动删除；请查看",
        DispatchFewer { key: &'static str } => "give each agent more of the work, or raise `{key}`"
            | "让每个 agent 多承担一些，或调高 `{key}`",
    }

    pub enum LeakLabel {
        Asked => "asked here" | "在这里要求关闭",
        Refused => "the team could not be deleted" | "团队未能删除",
        Told => "told here that it completed" | "在这里被告知已完成",
        Started => "started here" | "在这里启动",
        Returned => "returned here" | "在这里返回",
        Interrupted => "interrupted here" | "在这里中断",
    }
}
