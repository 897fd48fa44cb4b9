//! What can be wrong with `teardown.toml` and with the value of a flag.

use super::define::messages;
use super::values::{Name, Optional};

messages! {
    pub enum ValueFault {
        Agents { text: String } => "`{text}` is not a number of agents; expected one such as 8",
        Duration { text: String } => "`{text}` is not a duration; expected one such as 90s, 30m, 1h30m or 7d",
        Ceiling { text: String } =>
            "`{text}` is not a duration; expected one such as 90s, 30m, 1h30m or 7d, or `off`",
        ZeroCeiling => "a ceiling of 0 would expire every agent; for no ceiling, write `off`",
        Time { text: String } => "`{text}` is not a time; expected one such as 2026-06-15T12:00:00Z",
        Since { text: String } => "`{text}` is no duration or date; expected one such as 7d, 12h or 2026-06-15",
        Zone { name: String } =>
            "unknown time zone `{name}`; expected a name such as `Asia/Shanghai`, or `+08:00`",
        Depth { text: String } => "`{text}` is not a depth; expected a whole number such as 2",
        Size { text: String } => "`{text}` is not a size; expected one such as 65536, 64KiB or 2MB",
        Severity { text: String } => "`{text}` is not a level; expected \"off\", \"warning\" or \"error\"",
        HookMode { text: String } => "`{text}` is not a mode; expected \"block\" or \"warn\"",
        MistypedRule { name: String, right: &'static str } => "there is no rule `{name}`; did you mean `{right}`?",
        UnknownRule { name: String } => "there is no rule `{name}`; `teardown explain` lists them",
        Glob { text: String, cause: GlobFault } => "`{text}` is not a glob: {cause}",
        Empty => "it is empty",
        NotTable { found: &'static str } => "expected a table, found {found}",
        NotOneValue { found: &'static str } => "expected one value, found {found}",
        NotString { found: &'static str } => "expected a string, found {found}",
    }

    pub enum GlobFault {
        Empty => "it is empty",
        Negated => "`!` does not negate; list the pattern under `include` or `exclude`",
        /// In the glob library's words.
        Syntax { cause: String } => "{cause}",
    }

    pub enum ConfigFault {
        Syntax { line: Name, cause: String, hint: Optional<SyntaxHint> } =>
            "`{line}` is not valid TOML: {cause}{hint}",
        Value { key: Name, cause: ValueFault } => "`{key}`: {cause}",
        UnknownKey { key: Name, hint: KeyHint } => "unknown key `{key}`; {hint}",
    }

    pub enum SyntaxHint {
        Quotes => "; write it in straight quotes, as in ttl = \"30m\"",
        Backslash => "; write a path with `/`, or in single quotes",
    }

    pub enum KeyHint {
        Mistyped { right: &'static str } => "did you mean `{right}`?",
        Known { keys: String } => "the keys here are {keys}",
        AtTop => "it belongs above the first [table]",
        InTable { table: &'static str } => "it belongs under [{table}]",
    }
}
