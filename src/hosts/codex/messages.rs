//! What is said of Codex alone.

use crate::messages::{AnyMessage, ShownPath, messages};

messages! {
    pub enum CodexMessage {
        TrustHooks => "Codex runs a hook only once you trust it: start Codex and review them with /hooks.",
        TrustProject =>
            "Codex runs a project's hooks only once you trust the project and each hook: start Codex here, trust \
             the folder, and review them with /hooks.",
        Untrusted { file: ShownPath, advice: AnyMessage } => "{file} has the hooks. {advice}",
        NoWorktreeFolder { file: ShownPath } =>
            "Codex skips {file} in a worktree with no .codex folder; run `teardown install codex` again",
        HooksOff => "Codex's config.toml switches hooks off under [features]",
    }
}
