//! Why a file cannot be read, or was skipped, and what it was read as.

use super::define::{AnyMessage, messages};
use super::values::{Choices, ShownPath};

messages! {
    pub enum JsonFault {
        Unfinished => "it stops in the middle of a value",
        /// In the JSON library's words.
        Syntax { cause: String } => "{cause}",
        NotUtf8 => "it is not valid UTF-8",
    }

    pub enum InputFault {
        LineTooLong => "a line is longer than 256 MiB, which is the limit",
        DocumentTooLarge => "it is larger than 256 MiB, the limit for one JSON document",
        DocumentValues { limit: usize } => "it has more than {limit} values, the limit",
        LineValues { line: u32, limit: usize } => "line {line} has more than {limit} values, which is the limit",
        DamagedLines { limit: usize } => "more than {limit} lines are not JSON, which is the limit",
        Events { limit: usize } => "it has more than {limit} events, which is the limit",
        EventsByLine { limit: usize, line: u32 } =>
            "it has more than {limit} events by line {line}, which is the limit",
        InvalidDocument { line: usize, cause: JsonFault } => "it is not valid JSON at line {line}: {cause}",
        DamagedArchive { kind: &'static str, cause: AnyMessage } => "the {kind} archive is damaged ({cause})",
        ArchiveTooLarge { kind: &'static str, ratio: u64 } =>
            "the {kind} archive unpacks to more than 128 MiB and {ratio} times its size, which is the limit; \
             if it is a real transcript, unpack it first",
        BadChecksum => "its checksum does not match",
        PipeUsed => "a pipe can be read only once",
        NotText => "it is not text",
        InvalidLogLines { limit: usize } => "more than {limit} of its lines are no log entries, which is the limit",
        LinkLeavesRepository { target: ShownPath } =>
            "it is a link that leads out of the repository, to {target}; name that file itself, or remove the link",
        NotRegularFile => "it is not a regular file",
        ReadOnly => "it is read-only",
        Empty => "it is empty",
    }

    pub enum SkipReason {
        Unreadable => "it cannot be read",
        Binary => "it is a binary file",
        Empty => "it is empty",
        OtherJsonl => "it is JSONL of another kind",
        OtherJson => "it is JSON of another kind",
        SavedToolResult { host: &'static str } => "it is a tool result that {host} saved",
        NotNamedAsTranscript => "it has no transcript's folder or name, and was not seen to hold a session",
        ChatWithoutMarkers => "chat JSON with no dispatch or marker",
    }

    /// What a file that was named should have been.
    pub enum Expectation {
        Text => "expected a transcript as text, JSON or JSON lines",
        Records { hosts: Choices } =>
            "expected a list of messages with `role` and `content`, of events with `event` and `agent`, \
             or of {hosts} records",
    }

    #[derive(Copy, PartialEq, Eq)]
    pub enum FormatName {
        HostSession { host: &'static str } => "{host} session",
        /// The name that the format's own program gives it.
        Proper { name: &'static str } => "{name}",
        Chat => "chat JSON",
        EventLines => "event lines",
        Text => "text",
        OtherJsonl => "JSONL of another kind",
    }

    /// What `--verbose` says of a file.
    pub enum FileUse {
        Read { format: FormatName } => "{format}",
        Skipped { reason: SkipReason } => "passed over: {reason}",
        DataDirectory => "data directory",
    }

    /// Stands in for the words of a record that has none to quote.
    pub enum Quoted {
        ToolResult => "tool result",
        ToolResultsSoFar => "tool results so far",
    }
}
