//! Claude Code's hooks, and its settings for them.

use std::path::{Path, PathBuf};

use super::layout::{self, AGENT_PREFIX, INFO, SUBAGENTS};
use super::meta;
use super::teammate::Teammate;
use crate::base::paths;
use crate::hosts::hooks::{HookEvent, HookKind, HookOutput, Hooks, InstallScope, Reply, SettingsFile};
use crate::hosts::wire;
use crate::json::Json;
use crate::messages::{AnyMessage, PayloadFault, Result};
use crate::model::Identity;
use crate::store;

pub struct ClaudeHooks;

impl Hooks for ClaudeHooks {
    fn is_sender(&self, payload: Json<'_>) -> bool {
        let home = |file: PathBuf| Some(file.ancestors().nth(3)?.ends_with(INFO.home_folder));
        wire::transcript(payload).and_then(home) == Some(true)
    }

    fn decode(&self, payload: Json<'_>) -> Result<HookEvent, PayloadFault> {
        let event = as_teammate(wire::decode(payload, wire::EVENTS)?, payload);
        let [input, response] = payload.get_many(["tool_input", "tool_response"]);
        // The payload's folder follows the agent's `cd`, and the registry must not.
        let project = std::env::var_os("CLAUDE_PROJECT_DIR").filter(|dir| !dir.is_empty());
        Ok(HookEvent {
            project: project.map(PathBuf::from).or(event.project),
            child: wire::child(input, response),
            is_resume: input.get("resume").non_blank().is_some(),
            has_child_returned: response.get("status").text() == "completed",
            ..event
        })
    }

    fn encode(&self, reply: Reply) -> HookOutput {
        wire::encode(reply)
    }

    /// The native installer names each binary after its version, and npm's program is a script.
    fn is_program(&self, path: &Path) -> bool {
        paths::stem_and_extension(path).0 == INFO.id
            || paths::folder_of(path).ends_with("claude/versions")
            || path.ends_with("claude-code/cli.js")
    }

    /// A payload's transcript is always the session's own.
    fn ancestors(&self, event: &HookEvent, agent_id: &str) -> Vec<Identity> {
        let Some(session) = event.transcript.as_deref() else { return Vec::new() };
        let mut chain = meta::ancestors(session, agent_id);
        if let Some(teammate) = teammate_of(session).map(Teammate::identity) {
            chain.retain(|agent| agent.id != teammate.id);
            chain.push(teammate);
        }
        chain
    }

    fn agent_file(&self, event: &HookEvent, agent_id: &str) -> Option<PathBuf> {
        let session = event.transcript.as_deref().filter(|_| store::is_file_safe(agent_id))?;
        if teammate_of(session).is_some_and(|teammate| teammate.id() == agent_id) {
            return Some(session.to_owned());
        }
        // A workflow's agents are in folders of their own.
        let (folder, name) =
            (layout::session_folder(session).join(SUBAGENTS), format!("{AGENT_PREFIX}{agent_id}.jsonl"));
        Some(
            meta::find(&folder, agent_id)
                .map_or_else(|| folder.join(&name), |meta| meta.with_file_name(&name)),
        )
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

fn teammate_of(session: &Path) -> Option<Teammate> {
    Teammate::of_hook(session, |path| ClaudeHooks.is_program(path))
}

/// A teammate in a pane sends a lead's events, with an `agent_type` and no `agent_id`. They become an agent's.
fn as_teammate(event: HookEvent, payload: Json<'_>) -> HookEvent {
    let kind = payload.get("agent_type").non_blank_string().filter(|_| event.agent.is_none());
    let teammate = kind.as_ref().and(event.transcript.as_deref()).and_then(teammate_of);
    let Some((kind, teammate)) = kind.zip(teammate) else { return event };
    HookEvent {
        agent: Some(Identity { kind, ..teammate.identity() }),
        kind: if event.kind == HookKind::Stop { HookKind::AgentStop } else { event.kind },
        ..event
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_of_installing_it_is_recognised() {
        for program in ["/opt/claude/versions/2.1.3", "/lib/claude-code/cli.js", "/bin/claude.exe"] {
            assert!(ClaudeHooks.is_program(Path::new(program)), "{program}");
        }
        assert!(!ClaudeHooks.is_program(Path::new("/home/.claude/launch.sh")));
    }
}
