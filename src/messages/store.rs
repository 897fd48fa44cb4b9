//! What can be wrong with a data directory and its files.

use super::define::{AnyMessage, messages};

messages! {
    pub enum StoreFault {
        NotFolder => "the data directory must be a folder, and this is a file",
        LockHeld { timeout: std::time::Duration } =>
            "another process has held its lock for {timeout:?}; nothing was changed",
        KeepsChanging => "another program keeps changing it without taking the lock; try again",
        LogUnwritable { cause: Unwritable } => "{cause}; nothing was changed",
        LinksElsewhere => "it is a link to a file of another name, so nothing is written to it; remove the link",
        ForeignFolder =>
            "this folder is outside the project and holds other files, so the hooks do not write to it; \
             if it is meant as the data directory, create an empty `teardown.jsonl` in it",
        RejectedNotFile => "it is not a regular file, so the log is not mended",
        RegistryDamaged { line: u32, cause: AnyMessage } =>
            "it is damaged at line {line}: {cause}; \
             `teardown check --fix --unsafe-fixes` salvages it and keeps a backup",
        RegistryValues { limit: usize } => "it has more than {limit} values, which is the limit",
        NoAgentList => "it holds no list of `agents`",
    }

    /// Why the log cannot be appended to.
    pub enum Unwritable {
        NotRegularFile => "it is not a regular file",
        NoWriteBit => "it has no write bit",
        DanglingLink => "it is a link to a file that does not exist",
        LinksElsewhere => "it is a link to a file of another name",
        CannotCreate { cause: AnyMessage } => "it cannot be created: {cause}",
        CannotOpen { cause: AnyMessage } => "it cannot be opened for appending: {cause}",
        Unreadable => "it cannot be read",
    }

    /// Why a line of valid JSON is not a log entry.
    pub enum LogFault {
        NotObject => "this log line is not an object",
        EmptyReason => "this log line has an empty `reason`",
        NoAgent => "this log line names no `agent`",
        NoReason => "this log line has no `reason`",
        NoTime => "this log line has no `ts`",
        TimeNotIso { written: String } => "this log line has a `ts` that is not ISO 8601: {written}",
    }
}
