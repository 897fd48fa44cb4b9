//! The words of the reports, around the findings themselves.

use super::data_rules::{FixSummary, Risk};
use super::define::{AnyMessage, messages};
use super::input::FormatName;
use super::values::{Choices, Count, Elapsed, List, Name, Optional, ShownPath, Title};

messages! {
    /// Worth knowing, and fails nothing. Many notes of one variant are shown as one.
    pub enum Note {
        Fenced { path: ShownPath } => "{path} has its markers all inside code fences or quoted examples, where they raise nothing"
            | "{path} 的标记全在代码块或引用的示例里，不会因此报告问题",
        KeptAlive { agent: Title, age: Elapsed, ttl: String } =>
            "{agent} was dispatched {age} ago and is kept alive only by its state file; \
             `--ceiling {ttl}` is the strict clock"
            | "{agent} 派发于 {age} 前，只靠状态文件才算存活；`--ceiling {ttl}` 是严格的计时方式",
        GuessedEncoding { path: ShownPath, encoding: &'static str } => "{path} is not UTF-8, and was read as {encoding}"
            | "{path} 不是 UTF-8，已按 {encoding} 读取",
        NoEvents { path: ShownPath } => "{path} gave no events: it has no dispatch, acceptance or signal"
            | "{path} 里没有事件：没有派发、验收或信号",
        UnknownRecord { path: ShownPath, kind: Name } =>
            "{path} has records of an unknown type, such as `{kind}`, which were skipped"
            | "{path} 里有未知类型的记录（如 `{kind}`），已跳过",
        OtherJsonl { path: ShownPath } =>
            "{path} is JSONL of no known format, so it was checked only for malformed lines"
            | "{path} 是未知格式的 JSONL，只检查了损坏的行",
        Binary { path: ShownPath } => "{path} was skipped, because it is binary. If it is text, save it as UTF-8"
            | "{path} 是二进制文件，已跳过。如果它是文本，请另存为 UTF-8",
        GitRefused { path: ShownPath, cause: AnyMessage } =>
            "the state files in {path} may be older than they look, because {cause}"
            | "{path} 里的状态文件可能比看起来更旧，因为 {cause}",
    }



    /// The word that opens a line.
    pub enum Prefix {
        Error => "error" | "错误",
        Help => "help" | "提示",
        Fix => "fix" | "修复",
        Fixed => "fixed" | "已修复",
        Settled => "settled" | "已结案",
        File => "file" | "文件",
        Note => "note" | "说明",
    }

    pub enum ReportText {
        Session { id: Name } => "session {id}" | "会话 {id}",
        QuoteInSession { id: Name, quote: String } => "in session {id}: {quote}"
            | "在会话 {id} 中：{quote}",
        SafeFix { summary: FixSummary } => "--fix will {summary}" | "--fix 将会{summary}",
        UnsafeFix { summary: FixSummary, risk: Risk } =>
            "--fix --unsafe-fixes will {summary}; --fix alone will not, because {risk}"
            | "--fix --unsafe-fixes 将会{summary}；只用 --fix 不会这样做，原因：{risk}",
        MorePlaces { places: Count } => "and {places}, which --format json lists"
            | "还有 {places}，可用 --format json 查看",
        FixedAt { rule: &'static str, location: String, summary: String } => "{rule} at {location}: {summary}"
            | "{location} 的 {rule}：{summary}",
        MoreFixed { number: usize } => "{number} more, which --verbose lists"
            | "还有 {number} 个，可用 --verbose 查看",
        SimilarNotes { first: String, number: usize } => "{first} (and {number} more like it, which --verbose lists)"
            | "{first}（还有 {number} 条类似的，可用 --verbose 查看）",
        RuleIndexFooter => "`teardown explain RULE` prints a rule's page."
            | "用 `teardown explain 规则名` 查看规则的说明。",
        NoFindingsIn { read: ClosingText } => "no findings in {read}" | "{read}中没有问题",
        LeftOut { number: usize, limit: usize } =>
            "{number} findings are left out, since GitHub takes at most {limit}"
            | "GitHub 最多接受 {limit} 条结果，另有 {number} 个问题没有列出",
    }

    /// The sentences that close a report.
    pub enum ClosingText {
        Result { found: String, read: AnyMessage } => "{found} in {read}."
            | "检查了 {read}：{found}。",
        OnlyTranscripts { transcripts: Count } => "{transcripts}" | "{transcripts}",
        WhatWasRead { transcripts: Count, data_dirs: Count } => "{transcripts} and {data_dirs}"
            | "{transcripts}和 {data_dirs}",
        NoFindings => "No findings" | "没有发现问题",
        NoFindingsLeft => "No findings left" | "已没有问题",
        Left { found: List<String> } => "{found} left" | "还剩 {found}",
        OnlySettled { number: usize } => "{number} settled in the log, with nothing left to clean up."
            | "{number} 个没有可清理的残留，已在日志中结案。",
        NothingToFix =>
            "--fix changed nothing: a transcript is never edited, and there is no data directory to settle in. \
             To make one, run `mkdir data` in the project."
            | "--fix 没有做任何改动：会话记录绝不修改，也没有可用来结案的数据目录。可以在项目里运行 `mkdir data` 建一个。",
        NoFix => "--fix changed nothing: these findings have no fix."
            | "--fix 没有做任何改动：这些问题没有自动修复。",
        Fixed { number: usize } => "{number} fixed." | "已修复 {number} 个。",
        Fixable { number: usize } => "{number} can be fixed with --fix."
            | "{number} 个可以用 --fix 修复。",
        UnsafelyFixable { number: usize } => "{number} can be fixed only with --fix --unsafe-fixes."
            | "{number} 个只能用 --fix --unsafe-fixes 修复。",
        HeldBack { number: usize } => "{number} held back as unsafe, which --unsafe-fixes applies."
            | "{number} 个修复不安全，未执行；加 --unsafe-fixes 可执行。",
        Settled { number: usize } => "{number} settled in the log."
            | "{number} 个已在日志中结案。",
        Baselined { number: usize } => "{number} in the baseline." | "{number} 个已在基线中。",
        Problems { problems: Count } => "{problems} kept the run from finishing."
            | "{problems}导致检查未能完成。",
        NothingStaged => "Nothing to check: no transcript is staged, and there is no data directory."
            | "没有可检查的内容：没有暂存会话记录，也没有数据目录。",
        NothingToCheck { skipped: Optional<AnyMessage>, hosts: List<&'static str> } =>
            "Nothing to check: found no transcript and no data directory.{skipped} Name a transcript, or add some \
             with --include 'notes/*.md'. For your {hosts} sessions, run `teardown audit`."
            | "没有可检查的内容：没有找到会话记录或数据目录。{skipped}请指定会话记录，或用 --include 'notes/*.md' 添加。要检查你的 {hosts} 会话，请运行 `teardown audit`。",
        Skipped { files: Count } => " Skipped {files}, which --verbose lists."
            | "跳过了 {files}，可用 --verbose 查看。",
    }

    pub enum AuditText {
        MoreSessions { findings: Count, sessions: Count } => "And {findings} in {sessions}, which --verbose lists."
            | "还有 {findings}，在 {sessions}中，可用 --verbose 查看。",
        MoreFindings { number: usize } => "and {number} more, which --verbose lists"
            | "还有 {number} 个，可用 --verbose 查看",
        Damage { lines: usize } =>
            "Damaged lines in the hosts' own history: {lines}. They are not yours to fix; --verbose lists them."
            | "宿主自己的历史记录里有 {lines} 行损坏。不需要你修复；可用 --verbose 查看。",
        AtWork => "At work" | "运行中",
        Working { agent: Name, session: String, host: FormatName } => "{agent} in {session} ({host})"
            | "{agent}，在 {session}（{host}）",
        OutsideSessions => "Outside these sessions" | "会话之外",
        Line { line: u32 } => "line {line}" | "第 {line} 行",
        Sessions => "Sessions" | "会话",
        Agents => "Agents" | "Agent",
        Left => "Left" | "残留",
        Nesting => "Nesting" | "嵌套",
        Tokens => "Tokens" | "Token",
        Findings => "Findings" | "问题",
        SessionTotals { all: usize, with_agents: usize, faulty: usize } =>
            "{all}: {with_agents} with agents, {faulty} with findings"
            | "{all} 个：{with_agents} 个派发过 agent，{faulty} 个有问题",
        AgentTotals { all: usize, endings: String } => "{all}: {endings}" | "{all} 个：{endings}",
        At { location: String } => "({location})" | "（{location}）",
        Deepest { depth: u32 } => "{depth} deep at most" | "最深 {depth} 层",
        SpentByAbandoned { tokens: String } => "{tokens} spent by abandoned agents"
            | "{tokens} 用于被遗弃的 agent",
        SpentByRecursive { tokens: String } => "{tokens} spent by recursive agents"
            | "{tokens} 用于递归派发的 agent",
        NoneFound { hosts: Choices, project: Optional<AnyMessage>, since: Optional<AnyMessage> } =>
            "Found no {hosts} session{project}{since}. Looked in:"
            | "没有找到 {hosts} 的会话{project}{since}。查找过：",
        OfProject { folder: String } => " of {folder}" | "（项目 {folder}）",
        Since { when: String } => " since {when}" | "（自 {when} 起）",
        MissingFolder { folder: String } => "{folder} (not there)" | "{folder}（不存在）",
        TryAll => "--all takes every project's sessions." | "加 --all 可检查所有项目的会话。",
        OtherPlaces { variables: List<&'static str> } => "{variables} name other places to look."
            | "可以用 {variables} 指定其他位置。",
        NoneInFolder => "Found no transcript in this folder." | "这个目录里没有会话记录。",
    }

    /// Why to run the command that follows.
    pub enum NextStep {
        SeeWorst => "See the worst session's own words" | "查看问题最多的会话的原文",
        Learn => "Learn what to do about it" | "了解如何处理",
        DrawTimelines => "Draw the timelines" | "绘制时间线",
        Install { others: Choices } => "Catch it as it happens (also for {others})"
            | "在问题发生时就拦住它（也可用于 {others}）",
        DrawDemo => "The project stays, so you can draw its timeline"
            | "示例项目会保留，可以绘制它的时间线",
        Fix => "Fix what can be fixed" | "修复能修复的问题",
        ReadRule => "Read about a rule" | "阅读规则说明",
        Audit { hosts: List<&'static str> } => "Check your own {hosts} sessions"
            | "检查你自己的 {hosts} 会话",
    }

    pub enum SpendingText {
        Spent => "Spent" | "花费",
        Projects => "Projects" | "项目",
        Types => "Types" | "类型",
        Costliest => "Costliest" | "最贵",
        Unknown => "(not recorded)" | "（未记录）",
        Total { tokens: String, time: Elapsed, percent: u32 } =>
            "{tokens} tokens in {time} of agents' time, {percent}% of them by leaked or failed agents"
            | "{tokens} token，agent 共用时 {time}；其中 {percent}% 用于泄漏或失败的 agent",
        Uncounted { agents: Count } => "No count of tokens is recorded for {agents} that leaked or failed"
            | "有 {agents} 泄漏或失败，但没有记录 token 数",
        TimeOnly { name: Name, time: Elapsed } => "{name}: tokens not recorded, {time}"
            | "{name}：未记录 token，{time}",
        AgentCost { name: Name, tokens: String, time: Elapsed } => "{name}: {tokens} tokens, {time}"
            | "{name}：{tokens} token，{time}",
        Cost { name: Name, tokens: String, time: Elapsed, agents: Count } => "{name}: {tokens} tokens, {time}, {agents}"
            | "{name}：{tokens} token，{time}，{agents}",
    }

    pub enum TreeText {
        Totals { agents: Count, sessions: Count } => "{agents} in {sessions}."
            | "{sessions}中共 {agents}。",
        Endings { agents: Count, sessions: Count, endings: String } => "{agents} in {sessions}: {endings}."
            | "{sessions}中共 {agents}：{endings}。",
        NoMatch => "No agent matches." | "没有符合条件的 agent。",
        WithoutAgents { sessions: Count } => " {sessions} dispatched none."
            | "{sessions}没有派发 agent。",
        InSession { rules: String } => "in the session: {rules}" | "会话本身：{rules}",
    }

    /// What became of an agent, or what happened to it at one moment.
    #[derive(Copy)]
    pub enum StateName {
        Running => "running" | "运行中",
        NoOutcome => "no outcome" | "结果不明",
        WithNoOutcome => "with no recorded outcome" | "没有记录结果",
        StillRunning => "still running" | "仍在运行",
        Returned => "returned" | "已返回",
        Released => "released" | "已释放",
        Abandoned => "abandoned" | "被遗弃",
        NotCleanedUp => "not cleaned up" | "未清理",
        NeverReleased => "never released" | "未释放",
        LeftBehind => "left behind" | "成了孤儿",
        WorktreeLeft => "worktree left" | "残留工作树",
        ShellLeft => "command left running" | "残留后台命令",
        NeverClosed => "never closed" | "未关闭",
        Stale => "stale" | "已过期",
        Active => "active" | "活跃",
        Accepted => "accepted" | "验收通过",
        Rejected => "rejected" | "验收未通过",
        Messaged => "sent a message" | "收到消息",
        Reassigned => "reassigned" | "已改派",
        TornDown => "torn down" | "已释放",
        Stopped => "stopped by the host" | "被宿主停止",
    }

    pub enum PageText {
        Title => "teardown report" | "teardown 报告",
        Made { time: String } => "report of {time}" | "{time} 的报告",
        Theme => "Light / dark" | "浅色 / 深色",
        FilterByRule => "Filter by rule" | "按规则筛选",
        All => "All" | "全部",
        Working => "working" | "工作中",
        Idle => "idle" | "空闲",
        Leaked => "leaked" | "泄漏",
        Recursive => "recursive" | "递归派发",
        NewWork => "new work" | "新任务",
        End => "end" | "结束",
        ShowBar => "Show its bar" | "在时间线上显示",
        Help => "Help" | "提示",
        Fix => "Fix" | "修复",
        Squeezed { idle: Elapsed } => "{idle} with no event" | "{idle} 内没有事件",
        SqueezedTime => "time squeezed" | "压缩的时间",
        ByOrder => "in the order of events" | "按事件顺序",
        OtherFiles => "Other files" | "其他文件",
        Clean => "clean" | "没有问题",
        Problem { error: String } => "Error: {error}" | "错误：{error}",
        LeakedAgents => "Leaked agents" | "泄漏的 agent",
        Errors => "Errors" | "错误",
        Warnings => "Warnings" | "警告",
        DeepestNesting => "Deepest nesting" | "最深嵌套",
        AbandonedTokens => "Tokens, abandoned" | "遗弃耗费的 token",
        RecursiveTokens => "Tokens, recursive" | "递归耗费的 token",
    }
}

impl Note {
    /// The same for notes that differ only in their subject. Notes are shown in this order.
    pub fn kind(&self) -> u8 {
        match self {
            Self::Fenced { .. } => 0,
            Self::KeptAlive { .. } => 1,
            Self::NoEvents { .. } => 2,
            Self::OtherJsonl { .. } => 3,
            Self::GuessedEncoding { .. } => 4,
            Self::UnknownRecord { .. } => 5,
            Self::GitRefused { .. } => 6,
            Self::Binary { .. } => 7,
        }
    }
}
