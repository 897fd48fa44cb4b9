//! The form of hook payloads and replies that Claude Code introduced and other hosts follow.

use std::path::PathBuf;

use serde_json::json;

use super::hooks::{HookEvent, HookKind, HookOutput, Reply};
use crate::json::Json;
use crate::messages::{PayloadFault, Result};
use crate::model::Identity;

/// Reads the keys that these hosts share. The caller fills in the rest.
pub fn decode(payload: Json<'_>) -> Result<HookEvent, PayloadFault> {
    const EVENT: &str = "hook_event_name";
    let text = |key: &str| payload.get(key).non_blank_string();
    let kind = match &*text(EVENT).ok_or(PayloadFault::NoKey { key: EVENT })? {
        "SessionStart" => HookKind::SessionStart,
        "PreToolUse" => HookKind::BeforeTool,
        "PostToolUse" => HookKind::AfterTool,
        "SubagentStart" => HookKind::AgentStart,
        "SubagentStop" => HookKind::AgentStop,
        "Stop" => HookKind::Stop,
        "SessionEnd" => HookKind::SessionEnd,
        _ => HookKind::Other,
    };
    let agent = |id| Identity { id, kind: text("agent_type").unwrap_or_default(), ..Identity::default() };
    Ok(HookEvent {
        kind,
        session_id: text("session_id"),
        project: text("cwd").map(PathBuf::from),
        transcript: text("transcript_path").map(PathBuf::from),
        agent: text("agent_id").map(agent),
        agent_transcript: text("agent_transcript_path").map(PathBuf::from),
        tool: text("tool_name"),
        is_repeated_stop: payload.get("stop_hook_active").is_true(),
        last_message: text("last_assistant_message"),
        ..HookEvent::default()
    })
}

pub fn encode(reply: Reply) -> HookOutput {
    let json = match reply {
        Reply::None => return HookOutput::default(),
        // A host that is closing shows nothing but the standard error of a hook that failed.
        Reply::Audit(report) => return HookOutput { stdout: None, stderr: Some(report), is_failure: true },
        Reply::Deny(reason) => json!({"hookSpecificOutput": {
            "hookEventName": "PreToolUse",
            "permissionDecision": "deny",
            "permissionDecisionReason": reason,
        }}),
        Reply::Block(reason) => json!({"decision": "block", "reason": reason}),
        Reply::TellModel(text) => {
            json!({"hookSpecificOutput": {"hookEventName": "PostToolUse", "additionalContext": text}})
        }
        Reply::TellUser(text) => json!({"systemMessage": text}),
    };
    HookOutput { stdout: Some(json.to_string()), ..HookOutput::default() }
}

/// The agent that a dispatch tool's input and response describe.
pub fn child(input: Json<'_>, response: Json<'_>) -> Identity {
    Identity {
        id: response.first_of(["agentId", "agent_id"]).text().into(),
        name: input.first_of(["name", "task_name"]).or(response.get("nickname")).text().into(),
        kind: input.first_of(["subagent_type", "agent_type"]).text().into(),
        description: input.get("description").text().into(),
    }
}
