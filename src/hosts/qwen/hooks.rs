//! Qwen Code's hooks, and its settings for them.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::layout::{self, AGENT_PREFIX, INFO};
use super::meta::Meta;
use super::tools;
use crate::base::paths;
use crate::hosts::files::MAX_ANCESTORS;
use crate::hosts::hooks::{
    HookCommand, HookEvent, HookKind, HookOutput, Hooks, InstallScope, Reply, SettingsFile,
};
use crate::hosts::wire;
use crate::json::Json;
use crate::messages::{AnyMessage, PayloadFault, Result};
use crate::model::Identity;
use crate::store;

pub struct QwenHooks;

impl Hooks for QwenHooks {
    fn is_sender(&self, payload: Json<'_>) -> bool {
        wire::transcript(payload).is_some_and(|file| layout::is_session(&file))
    }

    fn decode(&self, payload: Json<'_>) -> Result<HookEvent, PayloadFault> {
        let [input, response] = payload.get_many(["tool_input", "tool_response"]);
        // Only the result of a background dispatch names its agent.
        let id = tools::answer(&response.get("llmContent").text(), false).agent_id;
        Ok(HookEvent {
            child: Identity { id, ..wire::child(input, response) },
            // Its `tool_use_id` is not the id that the transcript has.
            call: payload.get("tool_call_id").non_blank_string(),
            ..wire::decode(payload, wire::EVENTS)?
        })
    }

    fn encode(&self, reply: Reply) -> HookOutput {
        wire::encode_always(reply)
    }

    fn is_dispatch_tool(&self, tool: &str) -> bool {
        tools::DISPATCH_TOOLS.contains(&tool)
    }

    fn is_program(&self, path: &Path) -> bool {
        paths::stem_and_extension(path).0 == INFO.id
            || paths::folder_of(path).ends_with("@qwen-code/qwen-code")
    }

    fn ancestors(&self, event: &HookEvent, agent_id: &str) -> Vec<Identity> {
        let meta = |id: &str| self.agent_file(event, id).map(|file| Meta::beside(&file));
        let chain = std::iter::successors(meta(agent_id), |child| meta(&child.parent));
        chain.take(MAX_ANCESTORS).map(|meta| meta.identity).collect()
    }

    fn agent_file(&self, event: &HookEvent, agent_id: &str) -> Option<PathBuf> {
        let session =
            event.transcript.as_deref().filter(|_| !agent_id.is_empty() && store::is_file_safe(agent_id))?;
        Some(layout::agents_folder(session).join(format!("{AGENT_PREFIX}{agent_id}.jsonl")))
    }

    fn events(&self) -> &'static [(&'static str, HookKind)] {
        wire::EVENTS
    }

    fn dispatch_matcher(&self) -> Option<&'static str> {
        Some("^(agent|task)$")
    }

    /// On Windows it runs a hook in cmd, with its quotes escaped in a way that only PowerShell undoes.
    fn handler(&self, command: &HookCommand) -> Value {
        let timeout = command.timeout_seconds;
        match cfg!(windows) && command.bare.contains(['"', '\'']) {
            true => {
                json!({"type": "command", "command": command.portable, "shell": "powershell", "timeout": timeout})
            }
            false => json!({"type": "command", "command": command.with_empty_reply(), "timeout": timeout}),
        }
    }

    fn settings_files(&self, scope: InstallScope, project: &Path) -> Vec<PathBuf> {
        wire::settings_files(&INFO, scope, project, &["settings.json"])
    }

    fn switched_off(&self, files: &[SettingsFile]) -> Option<AnyMessage> {
        wire::switched_off(files)
    }
}
