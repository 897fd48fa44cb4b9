//! What a hook says back. Both hosts read the same forms.

use serde_json::json;

/// No reply allows a call: that would skip the user's own permission rules.
#[derive(Debug)]
pub enum Reply {
    GoOn,
    Deny(String),
    Block(String),
    TellModel(String),
    TellUser(String),
    /// For standard error and a failing exit status, since a host that is closing shows nothing else.
    Audit(String),
}

impl Reply {
    pub fn json(&self) -> Option<String> {
        let json = match self {
            Self::GoOn | Self::Audit(_) => return None,
            Self::Deny(reason) => json!({"hookSpecificOutput": {
                "hookEventName": "PreToolUse",
                "permissionDecision": "deny",
                "permissionDecisionReason": reason,
            }}),
            Self::Block(reason) => json!({"decision": "block", "reason": reason}),
            Self::TellModel(text) => {
                json!({"hookSpecificOutput": {"hookEventName": "PostToolUse", "additionalContext": text}})
            }
            Self::TellUser(text) => json!({"systemMessage": text}),
        };
        Some(json.to_string())
    }
}
