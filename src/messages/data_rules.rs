//! The findings about a data directory, and the fixes.

use super::define::{AnyMessage, messages};
use super::input::JsonFault;
use super::store::Unwritable;
use super::values::{Elapsed, List, Name, ShownPath, Title};

messages! {
    pub enum DataFinding {
        RecordAndFileRemain { agent: Title } => "{agent} was released, and its record and state file remain"
            | "{agent} 已释放，但记录和状态文件还在",
        RecordRemains { agent: Title } => "{agent} was released, and it is still registered"
            | "{agent} 已释放，但仍在注册表里",
        FileRemains { agent: Title } => "{agent} was released, and its state file remains"
            | "{agent} 已释放，但状态文件还在",
        PastTtl { agent: Title, idle: Elapsed, ttl: Elapsed } =>
            "{agent} has been idle for {idle}, past the TTL of {ttl}"
            | "{agent} 已空闲 {idle}，超过了 {ttl} 的 TTL",
        PastCeiling { agent: Title, age: Elapsed, ceiling: Elapsed } =>
            "{agent} has been running for {age}, past the ceiling of {ceiling}"
            | "{agent} 已运行 {age}，超过了 {ceiling} 的时限",
        StaleFile { file: Name, idle: Elapsed, ttl: Elapsed } =>
            "{file} has no record and has been idle for {idle}, past the TTL of {ttl}"
            | "{file} 没有对应的记录，已空闲 {idle}，超过了 {ttl} 的 TTL",
        Orphan { agent: Title, transcript: String } => "{agent} is registered, and {transcript} never dispatched it"
            | "{agent} 是孤儿：它已注册，但 {transcript} 从未派发过它",
        Unregistered { agent: Title } => "{agent} is running in the background and is not registered"
            | "{agent} 正在后台运行，但没有注册",
        Unlogged { agent: Title } => "{agent} was torn down, and the log has no line for it"
            | "{agent} 已释放，但日志里没有记录",
        MalformedLine { cause: JsonFault } => "this line is not one JSON value: {cause}"
            | "这一行不是单个 JSON 值：{cause}",
        UnwritableLog { cause: Unwritable } => "no teardown can be logged: {cause}"
            | "释放无法写入日志：{cause}",
        UnreadableRegistry { cause: AnyMessage } => "the registry cannot be read: {cause}"
            | "无法读取注册表：{cause}",
        NoId => "this record has no id" | "这条记录没有 id",
        NoTime { id: Name } => "{id} has no dispatch time, so it can never expire"
            | "{id} 没有派发时间，永远不会过期",
        UnreadableTime { id: Name, written: Name } => "{id} has a dispatch time that cannot be read: {written}"
            | "{id} 的派发时间无法识别：{written}",
        FutureTime { id: Name, ahead: Elapsed } => "{id} has a dispatch time {ahead} in the future"
            | "{id} 的派发时间在 {ahead} 之后",
        Duplicate { id: Name } => "{id} is registered twice" | "{id} 注册了两次",
    }

    pub enum DataLabel {
        LeftBehind => "left behind" | "残留",
        StillRegistered => "still registered" | "仍在注册表里",
        InNoTranscript => "in no transcript" | "不在任何会话记录里",
        RegisteredWithParent => "registered with that parent" | "注册时写的是这个上级",
        EndsHere => "it ends here" | "在这里断开",
        FromHere => "from here" | "从这里开始",
        ThisEntry => "this entry" | "这个条目",
        ThisRecord => "this record" | "这条记录",
        OlderRecord => "the older record" | "较旧的记录",
        NewestRecord => "this one stands for the agent" | "以这条为准",
    }

    pub enum DataAdvice {
        FinishCleanup => "finish the cleanup with" | "用下面的命令完成清理",
        Reclaim => "reclaim it with" | "用下面的命令回收",
        ReclaimIfIdle => "if no session is running it, reclaim it with"
            | "如果没有会话在运行它，用下面的命令回收",
        DeleteFile => "log and delete it with" | "用下面的命令写入日志并删除",
        Register => "register it, so that it can be reaped if it is forgotten"
            | "请注册它，这样被遗忘时才能回收",
        CleanUpAfterSignal => "follow each signal with its cleanup" | "每条信号之后都要清理",
        RepairOrBaseline => "only the log is ever edited; fix this line by hand, or accept it with"
            | "只有日志会被自动修复；请手动修改这一行，或用下面的命令接受它",
        RepairLog => "fix the log with" | "用下面的命令修复日志",
        WriteIsoTime => "write the time as ISO 8601" | "请把时间写成 ISO 8601 格式",
        LogForm => "a teardown is logged as" | "释放的日志应写成",
        MakeLogWritable => "make it a regular file that you may write to; until then nothing is reclaimed"
            | "请把它改成你可写的普通文件；在此之前不会回收任何 agent",
        RegistryForm => "no agent is judged or reclaimed until it parses; with no agents it reads"
            | "能解析之前，不会判定或回收任何 agent；空的注册表是",
        GiveOne => "give it one, such as" | "请补上，例如",
        WriteLike => "write it like" | "请写成这样",
        GiveOffset =>
            "local time may have been written as UTC; give it its real offset, or drop the offset and set `timezone`"
            | "可能把本地时间写成了 UTC；请写上真实的时区偏移，或去掉偏移并设置 `timezone`",
        DropOlder => "drop the older record with" | "用下面的命令删除较旧的记录",
    }

    /// What a fix does, as an order.
    pub enum FixSummary {
        Settle => "settle this finding in the log" | "在日志中为此问题结案",
        RemoveWorktree { path: ShownPath } => "remove the worktree {path}" | "删除工作树 {path}",
        DeleteFile { file: Name } => "log and delete {file}" | "写入日志并删除 {file}",
        RemoveRecordAndFile { agent: Title } => "log {agent}, and remove its record and state file"
            | "把 {agent} 写入日志，并删除它的记录和状态文件",
        RemoveRecord { agent: Title } => "log {agent} and remove its record"
            | "把 {agent} 写入日志，并删除它的记录",
        RemoveSeveral { agents: List<Title> } => "log and remove {agents}"
            | "写入日志并移除 {agents}",
        Register { agent: Title } => "register {agent}" | "注册 {agent}",
        LogTeardown { agent: Title } => "log the teardown of {agent}"
            | "把 {agent} 的释放写入日志",
        RepairLine => "keep the line's whole records, and move the rest to teardown.jsonl.rejected"
            | "保留这一行里完整的记录，其余移到 teardown.jsonl.rejected",
        ConvertTime => "rewrite its `ts` as ISO 8601" | "把 `ts` 改写成 ISO 8601 格式",
        SetAsideLine => "move the line to teardown.jsonl.rejected"
            | "把这一行移到 teardown.jsonl.rejected",
        ResetRegistry => "write an empty registry" | "写入空的注册表",
        SalvageRegistry => "keep the whole records, and the damaged file as a backup"
            | "保留完整的记录，并备份损坏的文件",
        DropOlder { id: Name } => "drop the older record of {id}" | "删除 {id} 较旧的记录",
    }

    /// Why a fix needs `--unsafe-fixes`.
    pub enum Risk {
        InCall { agent: Title } => "{agent} may still be working: it is in the middle of a call"
            | "{agent} 可能还在工作：它正在调用工具或模型",
        RecentlyActive { agent: Title, idle: Elapsed } => "{agent} may still be working: it was active {idle} ago"
            | "{agent} 可能还在工作：{idle} 前还有活动",
        ActivityUnknown { agent: Title } => "{agent} may still be working: nothing says when it was last active"
            | "{agent} 可能还在工作：无从得知它上次活动的时间",
        WorktreeAhead => "its commits are not merged, though its branch is kept"
            | "它的提交还没有合并（分支会保留）",
        WorktreeIgnoredFiles => "its ignored files go with it" | "被 git 忽略的文件会一起删除",
        WorktreeElsewhere => "it is not in the folder for agents' worktrees, so it may be yours"
            | "它不在 agent 工作树的目录里，可能是你自己的",
        OnlyRecordOfTeardown => "it may be the only record of a teardown" | "它可能是某次释放的唯一记录",
        CutRecord => "a record that is cut short would be left only in the backup"
            | "被截断的记录将只留在备份里",
        NewestHeartbeat => "it has the agent's latest heartbeat, without which the agent may look stale"
            | "它存有最新的心跳，删除后 agent 可能被当成过期",
    }
}
