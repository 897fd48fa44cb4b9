//! What can be wrong with `teardown.toml` and with the value of a flag.

use super::define::messages;
use super::values::{Name, Optional};

messages! {
    pub enum ValueFault {
        Agents { text: String } => "`{text}` is not a number of agents; expected one such as 8"
            | "`{text}` 不是 agent 的数量；应写成 8 这样的整数",
        Duration { text: String } => "`{text}` is not a duration; expected one such as 90s, 30m, 1h30m or 7d"
            | "`{text}` 不是时长；应写成 90s、30m、1h30m 或 7d",
        Ceiling { text: String } =>
            "`{text}` is not a duration; expected one such as 90s, 30m, 1h30m or 7d, or `off`"
            | "`{text}` 不是时长；应写成 90s、30m、1h30m、7d 或 `off`",
        ZeroCeiling => "a ceiling of 0 would expire every agent; for no ceiling, write `off`"
            | "时限为 0 会让所有 agent 过期；不设时限请写 `off`",
        Time { text: String } => "`{text}` is not a time; expected one such as 2026-06-15T12:00:00Z"
            | "`{text}` 不是时间；应写成 2026-06-15T12:00:00Z",
        Since { text: String } => "`{text}` is no duration or date; expected one such as 7d, 12h or 2026-06-15"
            | "`{text}` 不是时长或日期；应写成 7d、12h 或 2026-06-15",
        Zone { name: String } =>
            "unknown time zone `{name}`; expected a name such as `Asia/Shanghai`, or `+08:00`"
            | "未知的时区 `{name}`；应写成 `Asia/Shanghai` 或 `+08:00`",
        Depth { text: String } => "`{text}` is not a depth; expected a whole number such as 2"
            | "`{text}` 不是层数；应写成 2 这样的整数",
        Size { text: String } => "`{text}` is not a size; expected one such as 65536, 64KiB or 2MB"
            | "`{text}` 不是大小；应写成 65536、64KiB 或 2MB",
        Severity { text: String } => "`{text}` is not a level; expected \"off\", \"warning\" or \"error\""
            | "`{text}` 不是级别；应为 \"off\"、\"warning\" 或 \"error\"",
        Language { text: String } => "`{text}` is not a language that teardown speaks; expected \"en\" or \"zh\""
            | "`{text}` 不是支持的语言；应为 \"en\" 或 \"zh\"",
        HookMode { text: String } => "`{text}` is not a mode; expected \"block\" or \"warn\""
            | "`{text}` 不是模式；应为 \"block\" 或 \"warn\"",
        MistypedRule { name: String, right: &'static str } => "there is no rule `{name}`; did you mean `{right}`?"
            | "没有 `{name}` 这条规则；你是指 `{right}` 吗？",
        UnknownRule { name: String } => "there is no rule `{name}`; `teardown explain` lists them"
            | "没有 `{name}` 这条规则；`teardown explain` 会列出全部规则",
        Glob { text: String, cause: GlobFault } => "`{text}` is not a glob: {cause}"
            | "`{text}` 不是有效的通配符：{cause}",
        Empty => "it is empty" | "内容为空",
        NotTable { found: &'static str } => "expected a table, found {found}"
            | "应为表，实际是 {found}",
        NotOneValue { found: &'static str } => "expected one value, found {found}"
            | "应为单个值，实际是 {found}",
        NotString { found: &'static str } => "expected a string, found {found}"
            | "应为字符串，实际是 {found}",
        Switch { text: String } =>
            "`{text}` is neither true nor false"
            | "`{text}` 既不是 true 也不是 false",
    }

    pub enum GlobFault {
        Empty => "it is empty" | "内容为空",
        Negated => "`!` does not negate; list the pattern under `include` or `exclude`"
            | "`!` 不表示取反；请把模式写在 `include` 或 `exclude` 下",
        /// In the glob library's words.
        Syntax { cause: String } => "{cause}" | "{cause}",
    }

    pub enum ConfigFault {
        Syntax { line: Name, cause: String, hint: Optional<SyntaxHint> } =>
            "`{line}` is not valid TOML: {cause}{hint}"
            | "`{line}` 不是有效的 TOML：{cause}{hint}",
        Value { key: Name, cause: ValueFault } => "`{key}`: {cause}" | "`{key}`：{cause}",
        UnknownKey { key: Name, hint: KeyHint } => "unknown key `{key}`; {hint}"
            | "未知的键 `{key}`；{hint}",
    }

    pub enum SyntaxHint {
        Quotes => "; write it in straight quotes, as in ttl = \"30m\""
            | "；请用英文直引号，如 ttl = \"30m\"",
        Backslash => "; write a path with `/`, or in single quotes"
            | "；路径请用 `/`，或放在单引号里",
    }

    pub enum KeyHint {
        Mistyped { right: &'static str } => "did you mean `{right}`?"
            | "你是指 `{right}` 吗？",
        Known { keys: String } => "the keys here are {keys}" | "这里可用的键有 {keys}",
        AtTop => "it belongs above the first [table]" | "它应写在第一个 [表] 之前",
        InTable { table: &'static str } => "it belongs under [{table}]"
            | "它应写在 [{table}] 下",
    }
}
