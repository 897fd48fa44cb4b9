//! Codex's hooks, and what it needs before it runs them.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::header;
use super::layout::{self, INFO};
use super::messages::CodexMessage;
use super::trust::CodexConfig;
use crate::base::paths;
use crate::hosts::hooks::{
    HookCommand, HookEvent, HookKind, HookOutput, Hooks, InstallScope, Reply, SettingsFile,
};
use crate::hosts::wire;
use crate::json::{Index, Json};
use crate::messages::{Action, AnyMessage, Error, Health, PayloadFault, Result};
use crate::model::Identity;
use crate::sys::git;

/// A longer response is some other tool's output, and is not worth decoding.
const MAX_RESPONSE: usize = 4096;

/// The tools that put an agent back to work. Codex fires no `SubagentStart` for them.
const WORK_TOOLS: [&str; 2] = ["followup_task", "send_input"];

pub struct CodexHooks;

impl Hooks for CodexHooks {
    fn is_sender(&self, payload: Json<'_>) -> bool {
        wire::transcript(payload).is_some_and(|file| layout::is_rollout(&file))
            || payload.get("turn_id").is_string()
    }

    fn decode(&self, payload: Json<'_>) -> Result<HookEvent, PayloadFault> {
        let [input, response] = payload.get_many(["tool_input", "tool_response"]);
        // The response is JSON inside a string.
        let inner = Some(response).filter(|text| text.span().len() < MAX_RESPONSE).map(Json::text);
        let child = wire::child(input, Index::default().read(&inner.unwrap_or_default()).or(response));
        let event = wire::decode(payload, wire::EVENTS)?;
        let gives_work = |tool: &String| WORK_TOOLS.iter().any(|name| tool.ends_with(name));
        let resumed = event
            .tool
            .as_ref()
            .filter(|tool| gives_work(tool))
            .and(input.first_of(["target", "id"]).non_blank_string());
        Ok(HookEvent { child, resumed, ..event })
    }

    fn encode(&self, reply: Reply) -> HookOutput {
        wire::encode(reply)
    }

    /// Codex puts a tool's namespace before its name, with nothing in between.
    fn is_dispatch_tool(&self, tool: &str) -> bool {
        tool.ends_with("spawn_agent")
    }

    /// Its downloads are named after their target, as in `codex-x86_64-unknown-linux-musl`.
    fn is_program(&self, path: &Path) -> bool {
        let stem = paths::stem_and_extension(path).0;
        stem == INFO.id || stem.starts_with(&format!("{}-{}", INFO.id, std::env::consts::ARCH))
    }

    /// A payload's transcript is that of the agent in which the event happens.
    fn ancestors(&self, event: &HookEvent, _agent_id: &str) -> Vec<Identity> {
        event
            .agent_transcript
            .as_deref()
            .or(event.transcript.as_deref())
            .map_or_else(Vec::new, header::ancestors)
    }

    fn agent_file(&self, event: &HookEvent, _agent_id: &str) -> Option<PathBuf> {
        event.transcript.clone().filter(|_| event.kind == HookKind::AgentStart)
    }

    fn root_file(&self, event: &HookEvent) -> Option<PathBuf> {
        layout::find_rollout(event.transcript.as_deref()?, event.session_id.as_deref()?)
    }

    fn events(&self) -> &'static [(&'static str, HookKind)] {
        wire::EVENTS
    }

    fn dispatch_matcher(&self) -> Option<&'static str> {
        Some(".*spawn_agent")
    }

    /// On Windows it runs a hook in the session's shell, which is PowerShell or cmd.
    fn handler(&self, command: &HookCommand) -> Value {
        let HookCommand { posix, portable, timeout_seconds, .. } = command;
        json!({"type": "command", "command": posix, "commandWindows": portable, "timeout": timeout_seconds})
    }

    fn looks_above_start_folder(&self) -> bool {
        true
    }

    /// In a linked worktree, Codex takes the hooks from the main checkout.
    fn settings_files(&self, scope: InstallScope, project: &Path) -> Vec<PathBuf> {
        let folder = match scope {
            InstallScope::User => INFO.home(),
            InstallScope::Project => {
                Some(git::main_checkout(project).unwrap_or(project.into()).join(INFO.home_folder))
            }
        };
        folder.map(|folder| folder.join("hooks.json")).into_iter().collect()
    }

    fn finish_install(&self, scope: InstallScope, project: &Path) -> Result<Vec<AnyMessage>> {
        if let Some(folder) = missing_worktree_folder(scope, project) {
            fs::create_dir(&folder).map_err(|cause| Error::io(Action::Make, &folder, cause))?;
        }
        Ok(vec![trust_advice(scope)])
    }

    fn diagnose(&self, file: &Path, scope: InstallScope, project: &Path) -> Option<(Health, AnyMessage)> {
        if missing_worktree_folder(scope, project).is_some() {
            return Some((Health::Broken, CodexMessage::NoWorktreeFolder { file: file.into() }.into()));
        }
        let untrusted = CodexMessage::Untrusted { file: file.into(), advice: trust_advice(scope) };
        (!CodexConfig::read().trusts(file, scope)).then(|| (Health::Doubtful, untrusted.into()))
    }

    fn switched_off(&self, _files: &[SettingsFile]) -> Option<AnyMessage> {
        CodexConfig::read().are_hooks_off().then(|| CodexMessage::HooksOff.into())
    }
}

fn trust_advice(scope: InstallScope) -> AnyMessage {
    match scope {
        InstallScope::User => CodexMessage::TrustHooks.into(),
        InstallScope::Project => CodexMessage::TrustProject.into(),
    }
}

/// The `.codex` that a linked worktree lacks. Without one, even an empty one, Codex runs no project hook there.
fn missing_worktree_folder(scope: InstallScope, project: &Path) -> Option<PathBuf> {
    let is_linked = scope == InstallScope::Project && git::main_checkout(project).is_some();
    Some(project.join(INFO.home_folder)).filter(|folder| is_linked && !folder.exists())
}
