//! Why a file cannot be read, or was skipped, and what it was read as.

use super::define::{AnyMessage, messages};
use super::values::{Choices, ShownPath};

messages! {
    pub enum JsonFault {
        Unfinished => "it stops in the middle of a value" | "在一个值的中间断开了",
        /// In the JSON library's words.
        Syntax { cause: String } => "{cause}" | "语法错误（{cause}）",
        NotUtf8 => "it is not valid UTF-8" | "不是有效的 UTF-8",
    }

    pub enum InputFault {
        LineTooLong => "a line is longer than 256 MiB, which is the limit"
            | "有一行超过了 256 MiB 的上限",
        DocumentTooLarge => "it is larger than 256 MiB, the limit for one JSON document"
            | "超过了单个 JSON 文档 256 MiB 的上限",
        DocumentValues { limit: usize } => "it has more than {limit} values, the limit"
            | "值的数量超过了 {limit} 的上限",
        LineValues { line: u32, limit: usize } => "line {line} has more than {limit} values, which is the limit"
            | "第 {line} 行的值超过了 {limit} 个的上限",
        DamagedLines { limit: usize } => "more than {limit} lines are not JSON, which is the limit"
            | "不是 JSON 的行超过了 {limit} 行的上限",
        Events { limit: usize } => "it has more than {limit} events, which is the limit"
            | "事件数超过了 {limit} 的上限",
        EventsByLine { limit: usize, line: u32 } =>
            "it has more than {limit} events by line {line}, which is the limit"
            | "到第 {line} 行时，事件数已超过 {limit} 的上限",
        Agents { limit: usize } => "it has more than {limit} agents, which is the limit"
            | "agent 超过了 {limit} 个的上限",
        Steps { limit: usize } => "its agents take more than {limit} steps, which is the limit"
            | "各 agent 的步骤合计超过了 {limit} 步的上限",
        Comparisons { limit: usize } => "finding whom its markers mean takes more than {limit} comparisons, which is the limit"
            | "确定标记所指的 agent 所需的比较超过了 {limit} 次的上限",
        MarkerLength { limit: usize } => "a marker is longer than {limit} bytes, which is the limit"
            | "有一个标记超过了 {limit} 字节的上限",
        MarkerRows { limit: usize } => "a marker has more than {limit} rows, which is the limit"
            | "有一个标记超过了 {limit} 行的上限",
        LineSignals { limit: usize } => "a line has more than {limit} signals, which is the limit"
            | "有一行的信号超过了 {limit} 个的上限",
        InvalidDocument { line: usize, cause: JsonFault } => "it is not valid JSON at line {line}: {cause}"
            | "第 {line} 行不是有效的 JSON：{cause}",
        DamagedArchive { kind: &'static str, cause: AnyMessage } => "the {kind} archive is damaged ({cause})"
            | "{kind} 压缩包已损坏（{cause}）",
        ArchiveTooLarge { kind: &'static str, ratio: u64 } =>
            "the {kind} archive unpacks to more than 128 MiB and {ratio} times its size, which is the limit; \
             if it is a real transcript, unpack it first"
            | "{kind} 压缩包解开后超过 128 MiB，且超过原大小的 {ratio} 倍，已达上限；如果确实是会话记录，请先解压",
        BadChecksum => "its checksum does not match" | "校验和不符",
        PipeUsed => "a pipe can be read only once" | "管道只能读取一次",
        NotText => "it is not text" | "不是文本",
        InvalidLogLines { limit: usize } => "more than {limit} of its lines are no log entries, which is the limit"
            | "不是日志条目的行超过了 {limit} 行的上限",
        LinkLeavesRepository { target: ShownPath } =>
            "it is a link that leads out of the repository, to {target}; name that file itself, or remove the link"
            | "这是指向仓库之外 {target} 的链接；请直接指定那个文件，或删除链接",
        NotRegularFile => "it is not a regular file" | "不是普通文件",
        ReadOnly => "it is read-only" | "文件是只读的",
        Empty => "it is empty" | "内容为空",
    }

    pub enum SkipReason {
        Unreadable => "it cannot be read" | "无法读取",
        Binary => "it is a binary file" | "是二进制文件",
        Empty => "it is empty" | "内容为空",
        OtherJsonl => "it is JSONL of another kind" | "是其他类型的 JSONL",
        OtherJson => "it is JSON of another kind" | "是其他类型的 JSON",
        SavedToolResult { host: &'static str } => "it is a tool result that {host} saved"
            | "是 {host} 保存的工具结果",
        NotNamedAsTranscript => "it has no transcript's folder or name, and was not seen to hold a session"
            | "从目录、文件名和内容都看不出是会话记录",
        ChatWithoutMarkers => "chat JSON with no dispatch or marker"
            | "是没有派发或标记的聊天 JSON",
    }

    /// What a file that was named should have been.
    pub enum Expectation {
        Text => "expected a transcript as text, JSON or JSON lines"
            | "应为文本、JSON 或 JSONL 格式的会话记录",
        Records { hosts: Choices } =>
            "expected a list of messages with `role` and `content`, of events with `event` and `agent`, \
             or of {hosts} records"
            | "应为含 `role` 和 `content` 的消息列表、含 `event` 和 `agent` 的事件列表，或 {hosts} 的记录",
    }

    #[derive(Copy, PartialEq, Eq)]
    pub enum FormatName {
        HostSession { host: &'static str } => "{host} session" | "{host} 会话",
        /// The name that the format's own program gives it.
        Proper { name: &'static str } => "{name}" | "{name}",
        Chat => "chat JSON" | "聊天 JSON",
        EventLines => "event lines" | "事件行",
        Text => "text" | "文本",
        OtherJsonl => "JSONL of another kind" | "其他类型的 JSONL",
    }

    /// What `--verbose` says of a file.
    pub enum FileUse {
        Read { format: FormatName } => "{format}" | "{format}",
        Skipped { reason: SkipReason } => "skipped: {reason}" | "已跳过：{reason}",
        DataDirectory => "data directory" | "数据目录",
    }

    /// Stands in for the words of a record that has none to quote.
    pub enum Quoted {
        ToolResult => "tool result" | "工具结果",
        ToolResultsSoFar => "tool results so far" | "至今的工具结果",
    }
}

impl InputFault {
    /// Whether a limit is what stopped the reading.
    pub fn is_limit(cause: &std::io::Error) -> bool {
        matches!(
            cause.get_ref().and_then(|cause| cause.downcast_ref()),
            Some(
                Self::LineTooLong
                    | Self::LineValues { .. }
                    | Self::DamagedLines { .. }
                    | Self::Events { .. }
                    | Self::ArchiveTooLarge { .. }
            )
        )
    }
}
