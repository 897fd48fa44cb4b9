//! Each rule in one line.

use super::define::messages;

messages! {
    pub enum RuleSummary {
        MissingRelease => "An agent's work was accepted, and no signal released or reassigned it"
            | "agent 已通过验收，但没有信号释放或改派它",
        MalformedSignal => "A signal lacks a field, or holds a placeholder or a bad flag"
            | "信号缺少字段，或含有占位符、无效的开关值",
        UncascadedRotation => "A P9 was rotated out, and its team was not torn down"
            | "P9 已换届，但它的团队没有级联释放",
        RecursiveDispatch => "An agent dispatched one that its level does not allow"
            | "agent 派发了它的级别不允许派发的 agent",
        UpwardTeardown => "An agent tried to release a peer or a superior"
            | "agent 试图释放同级或上级",
        UseAfterTeardown => "An agent was given work after its teardown"
            | "agent 释放之后又接到了任务",
        AbandonedAgent => "An agent never returned and was never stopped"
            | "agent 没有返回，也没有被停止",
        UnclosedAgent => "An agent is done and still holds its slot or its process"
            | "agent 已完成，却仍占着名额或进程",
        UnreleasedAgent => "A P8 returned and has expired, and no signal can be its own"
            | "P8 已返回并过期，却没有属于它的信号",
        IncompleteCleanup => "A released agent's record or state file remains"
            | "已释放的 agent 还留着记录或状态文件",
        StaleAgent => "A registered agent has expired" | "已注册的 agent 过期了",
        StaleState => "A state file with no record is idle past the TTL"
            | "没有对应记录的状态文件空闲超过了 TTL",
        OrphanAgent => "A registered agent is in no transcript"
            | "已注册的 agent 是孤儿，不在任何会话记录里",
        UnregisteredAgent => "A background agent is running with no record"
            | "后台 agent 正在运行，却没有注册",
        UnloggedTeardown => "A teardown has no line in the log" | "释放没有写入日志",
        MalformedJsonl => "A JSONL line is not one JSON value"
            | "JSONL 的某一行不是单个 JSON 值",
        InvalidLogEntry => "A log line is JSON but no log entry"
            | "日志的某一行是 JSON，但不是日志条目",
        UnwritableLog => "The log cannot be appended to" | "日志无法追加写入",
        MalformedRegistry => "The registry, or a record in it, cannot be read"
            | "注册表或其中的记录无法读取",
        DuplicateAgent => "An id is registered twice" | "同一个 id 注册了两次",
        UnreportedFailure => "An agent ended in an error, and its parent was told that it completed"
            | "agent 因错误而终止，上级却被告知已完成",
        LeftoverShell => "An agent returned, and a command that it started never ended"
            | "agent 已返回，它启动的命令却没有结束",
        LeftoverWorktree => "An agent is done or dead, and its git worktree is still there"
            | "agent 已结束，它的 git 工作树还在",
        AgentBudget => "More agents were dispatched than a budget allows (off until one is set)"
            | "派发的 agent 超出了预算（设置后才启用）",
        ResultBudget => "Tool results passed a size budget (off until one is set)"
            | "工具结果超出了大小预算（设置后才启用）",
    }
}
