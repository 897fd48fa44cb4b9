//! What can be wrong with a data directory and its files.

use super::define::{AnyMessage, messages};

messages! {
    pub enum StoreFault {
        NotFolder => "the data directory must be a folder, and this is a file"
            | "数据目录必须是目录，而这是一个文件",
        LockHeld { timeout: std::time::Duration } =>
            "another process has held its lock for {timeout:?}; nothing was changed"
            | "另一个进程已持有锁 {timeout:?}；没有做任何改动",
        KeepsChanging => "another program keeps changing it without taking the lock; try again"
            | "另一个程序在不加锁地反复修改它；请重试",
        LogUnwritable { cause: Unwritable } => "{cause}; nothing was changed"
            | "{cause}；没有做任何改动",
        LinksElsewhere => "it is a link to a file of another name, so nothing is written to it; remove the link"
            | "这是指向不同名文件的链接，不会向它写入；请删除链接",
        ForeignFolder =>
            "this folder is outside the project and holds other files, so the hooks do not write to it; \
             if it is meant as the data directory, create an empty `teardown.jsonl` in it"
            | "这个目录在项目之外，而且存有其他文件，钩子不会向它写入；如果它确实是数据目录，请在里面建一个空的 `teardown.jsonl`",
        RejectedNotFile => "it is not a regular file, so the log is not fixed"
            | "不是普通文件，所以没有修复日志",
        RegistryDamaged { line: u32, cause: AnyMessage } =>
            "it is damaged at line {line}: {cause}; \
             `teardown check --fix --unsafe-fixes` salvages it and keeps a backup"
            | "第 {line} 行已损坏：{cause}；`teardown check --fix --unsafe-fixes` 可以抢救内容并保留备份",
        RegistryValues { limit: usize } => "it has more than {limit} values, which is the limit"
            | "值的数量超过了 {limit} 的上限",
        RegistryRecords { limit: usize } => "it has more than {limit} records, which is the limit"
            | "记录超过了 {limit} 条的上限",
        NoAgentList => "it holds no list of `agents`" | "里面没有 `agents` 列表",
    }

    /// Why the log cannot be appended to.
    pub enum Unwritable {
        NotRegularFile => "it is not a regular file" | "不是普通文件",
        NoWriteBit => "it has no write bit" | "没有写权限",
        DanglingLink => "it is a link to a file that does not exist" | "链接指向的文件不存在",
        LinksElsewhere => "it is a link to a file of another name" | "这是指向不同名文件的链接",
        CannotCreate { cause: AnyMessage } => "it cannot be created: {cause}"
            | "无法创建：{cause}",
        CannotOpen { cause: AnyMessage } => "it cannot be opened for appending: {cause}"
            | "无法以追加方式打开：{cause}",
        Unreadable => "it cannot be read" | "无法读取",
    }

    /// Why a line of valid JSON is not a log entry.
    pub enum LogFault {
        NotObject => "this log line is not an object" | "这行日志不是对象",
        EmptyReason => "this log line has an empty `reason`" | "这行日志的 `reason` 为空",
        NoAgent => "this log line names no `agent`" | "这行日志没有 `agent`",
        NoReason => "this log line has no `reason`" | "这行日志没有 `reason`",
        NoTime => "this log line has no `ts`" | "这行日志没有 `ts`",
        TimeNotIso { written: String } => "this log line has a `ts` that is not ISO 8601: {written}"
            | "这行日志的 `ts` 不是 ISO 8601 格式：{written}",
    }
}
