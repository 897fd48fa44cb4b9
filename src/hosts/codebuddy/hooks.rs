//! CodeBuddy's hooks, and its settings for them.

use std::path::{Path, PathBuf};

use super::layout::{self, INFO};
use super::tools;
use crate::base::paths;
use crate::hosts::hooks::{HookEvent, HookKind, HookOutput, Hooks, InstallScope, Reply, SettingsFile};
use crate::hosts::{host, wire};
use crate::json::Json;
use crate::messages::{AnyMessage, PayloadFault, Result};
use crate::model::Identity;
use crate::transcript::{CallStatus, content};

pub struct CodeBuddyHooks;

impl Hooks for CodeBuddyHooks {
    fn is_sender(&self, payload: Json<'_>) -> bool {
        payload.get_many(["client", "version"]).into_iter().all(Json::is_string)
    }

    fn decode(&self, payload: Json<'_>) -> Result<HookEvent, PayloadFault> {
        let event = in_root_session(wire::decode(payload, wire::EVENTS)?);
        let [input, response] = payload.get_many(["tool_input", "tool_response"]);
        let answer = tools::answer(&content::joined(response), false);
        // The payload's folder follows the agent's `cd`, and the registry must not.
        let project = host::folder_in("CODEBUDDY_PROJECT_DIR").filter(|folder| folder.is_dir());
        Ok(HookEvent {
            project: project.or(event.project),
            child: Identity { id: answer.agent_id, ..wire::child(input, response) },
            is_resume: input.get("resume").non_blank().is_some(),
            has_child_returned: answer.status == CallStatus::Done,
            ..event
        })
    }

    fn encode(&self, reply: Reply) -> HookOutput {
        wire::encode(reply)
    }

    fn is_program(&self, path: &Path) -> bool {
        matches!(&*paths::stem_and_extension(path).0, "codebuddy" | "codebuddy-code" | "cbc")
    }

    fn agent_file(&self, event: &HookEvent, _agent_id: &str) -> Option<PathBuf> {
        event.transcript.clone()
    }

    fn events(&self) -> &'static [(&'static str, HookKind)] {
        wire::EVENTS
    }

    fn dispatch_matcher(&self) -> Option<&'static str> {
        Some("Agent|Task")
    }

    fn settings_files(&self, scope: InstallScope, project: &Path) -> Vec<PathBuf> {
        wire::settings_files(&INFO, scope, project, &["settings.json", "settings.local.json"])
    }

    fn switched_off(&self, files: &[SettingsFile]) -> Option<AnyMessage> {
        wire::switched_off(files)
    }

    fn enables_plugin(&self, file: &SettingsFile) -> bool {
        wire::enables_plugin(file)
    }
}

/// An agent's events name its parent's session, which below the first level is another agent's, and often no file.
fn in_root_session(event: HookEvent) -> HookEvent {
    let named = event.agent.as_ref().and(event.transcript.as_deref().zip(event.session_id.as_deref()));
    let Some(root) = named.and_then(|(file, id)| layout::root_file(layout::project_folder(file), id)) else {
        return event;
    };
    HookEvent { session_id: Some(paths::stem_and_extension(&root).0), transcript: Some(root), ..event }
}
