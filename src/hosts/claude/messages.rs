//! What is said of Claude Code alone.

use crate::messages::{ShownPath, messages};

messages! {
    pub enum ClaudeMessage {
        HooksDisabled { file: ShownPath } => "{file} sets `disableAllHooks`",
    }
}
