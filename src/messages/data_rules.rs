//! The findings about a data directory, and the fixes.

use super::define::{AnyMessage, messages};
use super::input::JsonFault;
use super::store::Unwritable;
use super::values::{Elapsed, List, Name, ShownPath, Title};

messages! {
    pub enum DataFinding {
        RecordAndFileRemain { agent: Title } => "{agent} was released, and its record and state file remain",
        RecordRemains { agent: Title } => "{agent} was released, and it is still registered",
        FileRemains { agent: Title } => "{agent} was released, and its state file remains",
        PastTtl { agent: Title, idle: Elapsed, ttl: Elapsed } =>
            "{agent} has been idle for {idle}, past the TTL of {ttl}",
        PastCeiling { agent: Title, age: Elapsed, ceiling: Elapsed } =>
            "{agent} has been running for {age}, past the ceiling of {ceiling}",
        StaleFile { file: Name, idle: Elapsed, ttl: Elapsed } =>
            "{file} has no record and has been idle for {idle}, past the TTL of {ttl}",
        Orphan { agent: Title, transcript: String } => "{agent} is registered, and {transcript} never dispatched it",
        Unregistered { agent: Title } => "{agent} is running in the background and is not registered",
        Unlogged { agent: Title } => "{agent} was torn down, and the log has no line for it",
        MalformedLine { cause: JsonFault } => "this line is not one JSON value: {cause}",
        UnwritableLog { cause: Unwritable } => "no teardown can be logged: {cause}",
        UnreadableRegistry { cause: AnyMessage } => "the registry cannot be read: {cause}",
        NoId => "this record has no id",
        NoTime { id: Name } => "{id} has no dispatch time, so it can never expire",
        UnreadableTime { id: Name, written: Name } => "{id} has a dispatch time that cannot be read: {written}",
        FutureTime { id: Name, lead: Elapsed } => "{id} has a dispatch time {lead} in the future",
        Duplicate { id: Name } => "{id} is registered twice",
    }

    pub enum DataLabel {
        LeftBehind => "left behind",
        StillRegistered => "still registered",
        InNoTranscript => "in no transcript",
        RegisteredWithParent => "registered with that parent",
        EndsHere => "it ends here",
        FromHere => "from here",
        ThisEntry => "this entry",
        ThisRecord => "this record",
        OlderRecord => "the older record",
        NewestRecord => "this one stands for the agent",
    }

    pub enum DataAdvice {
        FinishCleanup => "finish the cleanup with",
        Reclaim => "reclaim it with",
        ReclaimIfIdle => "if no session is running it, reclaim it with",
        DeleteFile => "log and delete it with",
        Register => "register it, so that it can be reaped if it is forgotten",
        CleanUpAfterSignal => "follow each signal with its cleanup",
        RepairOrBaseline => "only the log is ever mended; repair this line by hand, or accept it with",
        RepairLog => "mend the log with",
        WriteIsoTime => "write the time as ISO 8601",
        LogForm => "a teardown is logged as",
        MakeLogWritable => "make it a regular file that you may write to; until then nothing is reclaimed",
        RegistryForm => "no agent is judged or reclaimed until it parses; with no agents it reads",
        GiveOne => "give it one, such as",
        WriteLike => "write it like",
        GiveOffset =>
            "local time may have been written as UTC; give it its real offset, or drop the offset and set `timezone`",
        DropOlder => "drop the older record with",
    }

    /// What a fix does, as an order.
    pub enum FixSummary {
        Settle => "settle this finding in the log",
        RemoveWorktree { path: ShownPath } => "remove the worktree {path}",
        DeleteFile { file: Name } => "log and delete {file}",
        RemoveRecordAndFile { agent: Title } => "log {agent}, and remove its record and state file",
        RemoveRecord { agent: Title } => "log {agent} and remove its record",
        RemoveSeveral { agents: List<Title> } => "log and remove {agents}",
        Register { agent: Title } => "register {agent}",
        LogTeardown { agent: Title } => "log the teardown of {agent}",
        RepairLine => "keep the line's whole records, and move the rest to teardown.jsonl.rejected",
        ConvertTime => "rewrite its `ts` as ISO 8601",
        SetAsideLine => "move the line to teardown.jsonl.rejected",
        ResetRegistry => "write an empty registry",
        SalvageRegistry => "keep the whole records, and the damaged file as a backup",
        DropOlder { id: Name } => "drop the older record of {id}",
    }

    /// Why a fix needs `--unsafe-fixes`.
    pub enum Risk {
        InCall { agent: Title } => "{agent} may still be working: it is in the middle of a call",
        RecentlyActive { agent: Title, idle: Elapsed } => "{agent} may still be working: it was active {idle} ago",
        ActivityUnknown { agent: Title } => "{agent} may still be working: nothing says when it was last active",
        WorktreeAhead => "its commits are not merged, though its branch is kept",
        WorktreeIgnoredFiles => "its ignored files go with it",
        WorktreeElsewhere => "it is not in the folder for agents' worktrees, so it may be yours",
        OnlyRecordOfTeardown => "it may be the only record of a teardown",
        CutRecord => "a record that is cut short would be left only in the backup",
        NewestHeartbeat => "it has the agent's latest heartbeat, without which the agent may look stale",
    }
}
