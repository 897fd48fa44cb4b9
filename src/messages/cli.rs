//! What the commands say besides their reports.

use super::define::messages;
use super::values::{Choices, Count, Elapsed, List, Name, ShownPath};

messages! {
    pub enum CliText {
        PasteTranscript => "Reading a transcript from standard input: paste it, then end the input (Ctrl-D)."
            | "正在从标准输入读取会话记录：粘贴后请结束输入（Ctrl-D）。",
        UnsafeFixesAlone => "Nothing was changed: --unsafe-fixes takes effect with --fix."
            | "没有做任何改动：--unsafe-fixes 要和 --fix 一起用。",
        SettleSessions => "If that session is over, `teardown audit --fix` settles its findings."
            | "如果该会话已经结束，可以用 `teardown audit --fix` 为其中的问题结案。",
        BaselineWritten { findings: Count, path: String } =>
            "Wrote {findings} to {path}. Pass it to --baseline, or name it as `baseline` in teardown.toml."
            | "已把 {findings}写入 {path}。请把它传给 --baseline，或在 teardown.toml 里设为 `baseline`。",
        DemoIntro => "A team of agents left five faults in a small project. `teardown check` finds them:"
            | "一个 agent 团队在小项目里留下了五处违规。`teardown check` 能找出它们：",
        Progress => "Reading sessions" | "正在读取会话",
        Exported { written: Count, unchanged: usize, folder: ShownPath } =>
            "Wrote {written} to {folder}. Unchanged: {unchanged}."
            | "已把 {written}写入 {folder}。没有变化的：{unchanged} 个。",
        PasteTranscriptOnWindows =>
            "Reading a transcript from standard input: paste it, then end the input (Ctrl-Z, Enter)."
            | "正在从标准输入读取会话记录：粘贴后请结束输入（Ctrl-Z，回车）。",
    }

    /// The parts of `--help` that name the hosts.
    pub enum HelpText {
        Audit { hosts: List<&'static str> } => "Check this project's own {hosts} sessions, or every project's"
            | "检查本项目或所有项目的 {hosts} 会话",
        Hook { hosts: Choices } => "Answer one hook event of {hosts}"
            | "响应 {hosts} 的一个钩子事件",
        Install { targets: Choices } => "Set up the hooks of {targets}"
            | "为 {targets} 安装钩子",
        GitTarget => "A pre-commit hook that runs `teardown check --staged`"
            | "运行 `teardown check --staged` 的 pre-commit 钩子",
        HostTarget { host: &'static str } => "{host}'s hooks" | "{host} 的钩子",
        Variable { name: String } => "[env: {name}]" | "[环境变量：{name}]",
        Default { value: String } => "[default: {value}]" | "[默认：{value}]",
        Values { values: List<String> } => "[possible values: {values}]" | "[可选值：{values}]",
    }

    pub enum ArgumentFault {
        Unknown { argument: String } => "`{argument}` is not an argument; --help lists them"
            | "没有 `{argument}` 这个参数；--help 会列出全部参数",
        Mistyped { argument: String, closest: String } => "`{argument}` is not an argument; did you mean `{closest}`?"
            | "没有 `{argument}` 这个参数；是不是想用 `{closest}`？",
        NoValue { argument: String } => "`{argument}` needs a value" | "`{argument}` 需要一个值",
        NotOneOf { argument: String, value: String, values: String } =>
            "`{argument}` cannot be `{value}`; use one of {values}"
            | "`{argument}` 不能是 `{value}`；可选值有 {values}",
        BadValue { argument: String, cause: String } => "`{argument}` has a bad value: {cause}"
            | "`{argument}` 的值无效：{cause}",
        Missing { argument: String } => "`{argument}` is missing" | "缺少 `{argument}`",
        Repeated { argument: String } => "`{argument}` can be given only once" | "`{argument}` 只能出现一次",
        Conflict { argument: String, other: String } => "`{argument}` cannot be used with `{other}`"
            | "`{argument}` 不能和 `{other}` 一起用",
    }

    pub enum RegistryText {
        DataDir { dir: ShownPath } => "Data directory: {dir}" | "数据目录：{dir}",
        Registered { id: Name, total: Count } => "Registered {id}. The registry holds {total}."
            | "已注册 {id}。注册表里有 {total}。",
        Touched { id: Name } => "Touched {id}." | "已更新 {id} 的心跳。",
        CleanedUp { id: Name, left: Count } => "Cleaned up {id}. The registry holds {left}."
            | "已清理 {id}。注册表里还有 {left}。",
        AlreadyCleanedUp { id: Name, left: Count } => "{id} is cleaned up already. The registry holds {left}."
            | "{id} 之前已经清理过。注册表里还有 {left}。",
        Released { agents: Count } => "Released {agents}." | "已释放 {agents}。",
        Reaped { agents: Count } => "Reaped {agents}." | "已回收 {agents}。",
        WouldReap { agents: Count } => "Would reap {agents}." | "将会回收 {agents}。",
        NoneStale { total: Count, ttl: Elapsed } => "{total} registered, 0 stale. The TTL is {ttl}."
            | "已注册 {total}，没有过期的。TTL 是 {ttl}。",
        SomeStale { total: Count, stale: usize, ttl: Elapsed } =>
            "{total} registered, {stale} stale. The TTL is {ttl}. `teardown reap` reclaims the stale ones."
            | "已注册 {total}，{stale} 个已过期。TTL 是 {ttl}。`teardown reap` 会回收过期的 agent。",
    }

    pub enum Column {
        Agent => "AGENT" | "AGENT",
        Name => "NAME" | "名称",
        Age => "AGE" | "已运行",
        Idle => "IDLE" | "空闲",
        State => "STATE" | "状态",
        Reason => "REASON" | "原因",
    }
}
