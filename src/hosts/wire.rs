//! The form of hook payloads and replies that Claude Code introduced and other hosts follow.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::hooks::{HookEvent, HookKind, HookOutput, InstallScope, Reply, SettingsFile};
use super::host::HostInfo;
use crate::json::Json;
use crate::messages::{AnyMessage, PayloadFault, Result, SetupFault};
use crate::model::Identity;

pub const EVENTS: &[(&str, HookKind)] = &[
    ("SessionStart", HookKind::SessionStart),
    ("PreToolUse", HookKind::BeforeTool),
    ("PostToolUse", HookKind::AfterTool),
    ("SubagentStart", HookKind::AgentStart),
    ("SubagentStop", HookKind::AgentStop),
    ("Stop", HookKind::Stop),
    ("SessionEnd", HookKind::SessionEnd),
];

/// Reads the keys that these hosts share. The caller fills in the rest.
pub fn decode(payload: Json<'_>, events: &[(&str, HookKind)]) -> Result<HookEvent, PayloadFault> {
    const EVENT: &str = "hook_event_name";
    let text = |key: &str| payload.get(key).non_blank_string();
    let name = text(EVENT).ok_or(PayloadFault::NoKey { key: EVENT })?;
    let kind = events.iter().find(|(known, _)| *known == name).map_or(HookKind::Other, |(_, kind)| *kind);
    let running =
        payload.get("background_tasks").items().filter(|task| task.get("status").text() == "running");
    let agent = |id| Identity { id, kind: text("agent_type").unwrap_or_default(), ..Identity::default() };
    Ok(HookEvent {
        kind,
        session_id: text("session_id"),
        project: text("cwd").map(PathBuf::from),
        transcript: transcript(payload),
        agent: text("agent_id").map(agent),
        agent_transcript: text("agent_transcript_path").map(PathBuf::from),
        tool: text("tool_name"),
        is_switching_session: matches!(&*payload.get("reason").text(), "clear" | "resume"),
        call: text("tool_use_id"),
        is_repeated_stop: payload.get("stop_hook_active").is_true(),
        last_message: text("last_assistant_message"),
        running: running.filter_map(|task| task.get("id").non_blank_string()).collect(),
        ..HookEvent::default()
    })
}

pub fn transcript(payload: Json<'_>) -> Option<PathBuf> {
    payload.get("transcript_path").non_blank_string().map(PathBuf::from)
}

/// For a host that shows a message at a session's end too, and takes standard error for one if nothing is printed.
pub fn encode_always(reply: Reply) -> HookOutput {
    match reply {
        Reply::None => HookOutput { stdout: Some("{}".to_owned()), ..HookOutput::default() },
        Reply::Audit(report) => encode(Reply::TellUser(report)),
        reply => encode(reply),
    }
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

/// The user's `settings.json`, or these files in the project's folder for the host.
pub fn settings_files(info: &HostInfo, scope: InstallScope, project: &Path, names: &[&str]) -> Vec<PathBuf> {
    match scope {
        InstallScope::User => info.home().map(|home| home.join("settings.json")).into_iter().collect(),
        InstallScope::Project => names.iter().map(|name| project.join(info.home_folder).join(name)).collect(),
    }
}

pub fn switched_off(files: &[SettingsFile]) -> Option<AnyMessage> {
    const KEY: &str = "disableAllHooks";
    let (file, is_off) = files.iter().rev().find_map(|file| Some((file, file.values.get(KEY)?)))?;
    (*is_off == true).then(|| SetupFault::HooksDisabled { file: (&file.path).into(), key: KEY }.into())
}

pub fn enables_plugin(file: &SettingsFile) -> bool {
    let plugins = file.values.get("enabledPlugins").and_then(serde_json::Value::as_object);
    plugins.into_iter().flatten().any(|(name, is_on)| name.starts_with("teardown@") && *is_on == true)
}
