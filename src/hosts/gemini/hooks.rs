//! Gemini CLI's hooks. No payload tells an agent from the lead, so only the lead's turn and its session are hooked.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::layout::{CHATS, INFO};
use crate::base::paths;
use crate::hosts::hooks::{
    HookCommand, HookEvent, HookKind, HookOutput, Hooks, InstallScope, Reply, SettingsFile,
};
use crate::hosts::{files, wire};
use crate::json::Json;
use crate::messages::{AnyMessage, PayloadFault, Result, SetupFault};

const EVENTS: &[(&str, HookKind)] = &[
    ("SessionStart", HookKind::SessionStart),
    ("AfterAgent", HookKind::Stop),
    ("SessionEnd", HookKind::SessionEnd),
];

pub struct GeminiHooks;

impl Hooks for GeminiHooks {
    fn is_sender(&self, payload: Json<'_>) -> bool {
        wire::transcript(payload).is_some_and(|file| {
            paths::folder_of(&file).ends_with(CHATS) && files::has_prefix(paths::name_of(&file), "session-")
        })
    }

    fn decode(&self, payload: Json<'_>) -> Result<HookEvent, PayloadFault> {
        wire::decode(payload, EVENTS)
    }

    fn encode(&self, reply: Reply) -> HookOutput {
        wire::encode_always(reply)
    }

    fn is_program(&self, path: &Path) -> bool {
        paths::stem_and_extension(path).0 == INFO.id
    }

    fn agent_file(&self, _event: &HookEvent, _agent_id: &str) -> Option<PathBuf> {
        None
    }

    fn events(&self) -> &'static [(&'static str, HookKind)] {
        EVENTS
    }

    /// No hook runs before a call, so this is never written. It only says that handlers are in groups.
    fn dispatch_matcher(&self) -> Option<&'static str> {
        Some("invoke_agent")
    }

    /// Its timeout is in milliseconds, and on Windows it runs a hook in PowerShell.
    fn handler(&self, command: &HookCommand) -> Value {
        let line = if cfg!(windows) { command.portable.clone() } else { command.with_empty_reply() };
        json!({"type": "command", "command": line, "timeout": command.timeout_seconds * 1000})
    }

    fn settings_files(&self, scope: InstallScope, project: &Path) -> Vec<PathBuf> {
        wire::settings_files(&INFO, scope, project, &["settings.json"])
    }

    fn needs_trusted_folder(&self) -> bool {
        true
    }

    fn switched_off(&self, files: &[SettingsFile]) -> Option<AnyMessage> {
        let setting = |file: &SettingsFile| file.values.get("hooksConfig")?.get("enabled")?.as_bool();
        let file =
            files.iter().rfind(|file| setting(file).is_some()).filter(|file| setting(file) == Some(false))?;
        Some(SetupFault::HooksDisabled { file: (&file.path).into(), key: "hooksConfig.enabled" }.into())
    }
}
