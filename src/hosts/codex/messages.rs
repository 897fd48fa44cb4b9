//! What is said of Codex alone.

use crate::messages::{AnyMessage, ShownPath, messages};

messages! {
    pub enum CodexMessage {
        TrustHooks => "Codex runs a hook only once you trust it: start Codex and review them with /hooks."
            | "Codex 只运行你信任的钩子：启动 Codex，用 /hooks 审核。",
        TrustProject =>
            "Codex runs a project's hooks only once you trust the project and each hook: start Codex here, trust \
             the folder, and review them with /hooks."
            | "Codex 要你信任项目和每个钩子之后才会运行它们：在这里启动 Codex，信任此目录，再用 /hooks 审核。",
        Untrusted { file: ShownPath, advice: AnyMessage } => "{file} has the hooks. {advice}"
            | "{file} 已有钩子。{advice}",
        NoWorktreeFolder { file: ShownPath } =>
            "Codex skips {file} in a worktree with no .codex folder; run `teardown install codex` again"
            | "工作树里没有 .codex 目录时，Codex 会跳过 {file}；请重新运行 `teardown install codex`",
        HooksOff => "Codex's config.toml switches hooks off under [features]"
            | "Codex 的 config.toml 在 [features] 下关闭了钩子",
    }
}
