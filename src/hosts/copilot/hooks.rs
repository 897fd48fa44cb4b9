//! Copilot CLI's hooks, and its settings for them.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::{Value, json};

use super::layout::{self, INFO};
use super::reader::DISPATCH_TOOL;
use crate::base::paths;
use crate::hosts::hooks::{
    HookCommand, HookEvent, HookKind, HookOutput, Hooks, InstallScope, Reply, SettingsFile,
};
use crate::hosts::wire;
use crate::json::{Index, Json};
use crate::messages::{AnyMessage, PayloadFault, Result};
use crate::model::Identity;

const EVENTS: &[(&str, HookKind)] = &[
    ("sessionStart", HookKind::SessionStart),
    ("preToolUse", HookKind::BeforeTool),
    ("postToolUse", HookKind::AfterTool),
    ("subagentStart", HookKind::AgentStart),
    ("subagentStop", HookKind::AgentStop),
    ("agentStop", HookKind::Stop),
    ("sessionEnd", HookKind::SessionEnd),
];

pub struct CopilotHooks;

impl Hooks for CopilotHooks {
    fn is_sender(&self, payload: Json<'_>) -> bool {
        let has_other_file = wire::transcript(payload).is_some_and(|file| !file.ends_with(layout::EVENTS));
        payload.get("timestamp").exists() && !has_other_file && !payload.get("permission_mode").exists()
    }

    fn decode(&self, payload: Json<'_>) -> Result<HookEvent, PayloadFault> {
        // It also runs a project's Claude Code hooks, with payloads in snake case. Those are left unanswered.
        if payload.first_of(["hook_event_name", "agent_id"]).exists() {
            return Ok(HookEvent::default());
        }
        let text = |key: &str| payload.get(key).non_blank_string();
        let session = text("sessionId").ok_or(PayloadFault::NoKey { key: "sessionId" })?;
        let transcript = text("transcriptPath").map(PathBuf::from).or_else(|| match text("parentAgentId") {
            Some(parent) => layout::file_with_agent(&parent),
            None => layout::file_of(&session),
        });
        let kind = kind_of(payload);
        // These two read the transcript for what has only just happened.
        if let (HookKind::AgentStart | HookKind::Stop, Some(file), Some(millis)) =
            (kind, &transcript, payload.get("timestamp").number())
        {
            layout::wait_for_write(file, Duration::from_millis(millis));
        }
        let (arguments, mut index) = (payload.get("toolArgs"), Index::default());
        let written = arguments.text();
        let (input, tool) = (index.read(&written).or(arguments), text("toolName"));
        let agent = |id| Identity { id, kind: text("agentType").unwrap_or_default(), ..Identity::default() };
        Ok(HookEvent {
            kind,
            // In an agent's events, `sessionId` is not the session's.
            session_id: Some(
                transcript.as_deref().map_or(session, |file| paths::file_name(paths::folder_of(file)).into()),
            ),
            project: text("cwd").map(PathBuf::from),
            transcript,
            agent: text("agentId").map(agent),
            child: wire::child(input, Json::default()),
            // New work brings no second start.
            resumed: input
                .get("agent_id")
                .non_blank_string()
                .filter(|_| tool.as_deref() == Some("write_agent")),
            tool,
            is_repeated_stop: payload.get("stop_hook_active").is_true(),
            ..HookEvent::default()
        })
    }

    fn encode(&self, reply: Reply) -> HookOutput {
        let json = match reply {
            Reply::None => return HookOutput::default(),
            Reply::Deny(reason) => json!({"permissionDecision": "deny", "permissionDecisionReason": reason}),
            Reply::Block(reason) => json!({"decision": "block", "reason": reason}),
            Reply::TellModel(text) => json!({"additionalContext": text}),
            Reply::TellUser(text) | Reply::Audit(text) => json!({"type": "progress", "message": text}),
        };
        HookOutput { stdout: Some(json.to_string()), ..HookOutput::default() }
    }

    fn is_dispatch_tool(&self, tool: &str) -> bool {
        tool == DISPATCH_TOOL
    }

    fn is_program(&self, path: &Path) -> bool {
        paths::stem_and_extension(path).0 == INFO.id || paths::folder_of(path).ends_with("@github/copilot")
    }

    fn agent_file(&self, event: &HookEvent, _agent_id: &str) -> Option<PathBuf> {
        event.transcript.clone()
    }

    fn events(&self) -> &'static [(&'static str, HookKind)] {
        EVENTS
    }

    fn dispatch_matcher(&self) -> Option<&'static str> {
        None
    }

    fn handler(&self, command: &HookCommand) -> Value {
        let HookCommand { posix, portable, timeout_seconds, .. } = command;
        json!({"type": "command", "bash": posix, "powershell": portable, "timeoutSec": timeout_seconds})
    }

    fn settings_version(&self) -> Option<u32> {
        Some(1)
    }

    fn looks_above_start_folder(&self) -> bool {
        true
    }

    fn settings_files(&self, scope: InstallScope, project: &Path) -> Vec<PathBuf> {
        let folder = if scope == InstallScope::User { INFO.home() } else { Some(project.join(".github")) };
        folder.map(|folder| folder.join("hooks").join("teardown.json")).into_iter().collect()
    }

    fn needs_trusted_folder(&self) -> bool {
        true
    }

    fn switched_off(&self, files: &[SettingsFile]) -> Option<AnyMessage> {
        wire::switched_off(files)
    }
}

/// A payload does not name its event.
fn kind_of(payload: Json<'_>) -> HookKind {
    let has = |key: &str| payload.get(key).exists();
    match (has("stopReason"), has("agentName"), has("agentId")) {
        _ if has("toolResult") => HookKind::AfterTool,
        _ if has("toolName") => HookKind::BeforeTool,
        (true, true, _) => HookKind::AgentStop,
        (false, true, _) => HookKind::AgentStart,
        // The end of an agent's own turn, which its stop follows.
        (_, _, true) => HookKind::Other,
        (true, _, _) => HookKind::Stop,
        _ if has("source") => HookKind::SessionStart,
        _ if has("reason") => HookKind::SessionEnd,
        _ => HookKind::Other,
    }
}
