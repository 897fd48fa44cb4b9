//! The `Hooks` trait, and the events and replies that it translates.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use serde_json::{Map, Value};

use crate::json::Json;
use crate::messages::{AnyMessage, Health, PayloadFault, Result};
use crate::model::Identity;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum HookKind {
    SessionStart,
    BeforeTool,
    AfterTool,
    AgentStart,
    AgentStop,
    /// The end of the lead's turn.
    Stop,
    SessionEnd,
    #[default]
    Other,
}

#[derive(Debug, Default)]
pub struct HookEvent {
    pub kind: HookKind,
    pub session_id: Option<String>,
    /// The folder whose configuration and registry apply.
    pub project: Option<PathBuf>,
    /// As the payload gives it. Each host knows whose it is.
    pub transcript: Option<PathBuf>,
    /// The agent that starts, stops or calls a tool. None for the root.
    pub agent: Option<Identity>,
    pub agent_transcript: Option<PathBuf>,
    pub tool: Option<String>,
    /// What the call would dispatch, if the tool is one that does.
    pub child: Identity,
    pub is_resume: bool,
    pub has_child_returned: bool,
    /// The name or id of the agent that the call gave new work, on a host that tells of no start for that.
    pub resumed: Option<String>,
    /// The session ends and its process goes on with another, background agents included.
    pub is_switching_session: bool,
    /// The turn goes on only because a hook blocked its stop before.
    pub is_repeated_stop: bool,
    pub last_message: Option<String>,
    /// The ids of the host's running background tasks.
    pub running: FxHashSet<String>,
}

/// No reply allows a call, because that would skip the user's own permission rules.
#[derive(Debug)]
pub enum Reply {
    None,
    Deny(String),
    Block(String),
    TellModel(String),
    TellUser(String),
    /// The report at the end of a session.
    Audit(String),
}

#[derive(Debug, Default)]
pub struct HookOutput {
    pub stdout: Option<String>,
    pub stderr: Option<String>,
    /// Exit 1. A hook never exits 2, which hosts read as "block".
    pub is_failure: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum InstallScope {
    Project,
    User,
}

/// A JSON file of a host's settings.
pub struct SettingsFile {
    pub path: PathBuf,
    pub values: Map<String, Value>,
}

/// `project` is always the root of the project that the command is run in.
pub trait Hooks: Sync {
    fn decode(&self, payload: Json<'_>) -> Result<HookEvent, PayloadFault>;

    fn encode(&self, reply: Reply) -> HookOutput;

    /// Whether it dispatches by this tool, besides those that the protocol and the configuration list.
    fn is_dispatch_tool(&self, _tool: &str) -> bool {
        false
    }

    /// Whether a process that runs `path` is this host.
    fn is_program(&self, path: &Path) -> bool;

    /// The agent and then its ancestors, without the root, as far as the host's records go.
    fn ancestors(&self, event: &HookEvent, agent_id: &str) -> Vec<Identity>;

    /// The file that the agent writes, or will write.
    fn agent_file(&self, event: &HookEvent, agent_id: &str) -> Option<PathBuf>;

    /// The session's own file, whichever agent the event happens in.
    fn root_file(&self, event: &HookEvent) -> Option<PathBuf> {
        event.transcript.clone()
    }

    /// The hooks to install, as a JSON settings file.
    fn definitions(&self) -> &'static str;

    /// The files that it reads hooks from, in rising precedence. `install` writes the first.
    fn settings_files(&self, scope: InstallScope, project: &Path) -> Vec<PathBuf>;

    /// Does what else an installation needs, and returns what the user has to be told.
    fn finish_install(&self, _scope: InstallScope, _project: &Path) -> Result<Vec<AnyMessage>> {
        Ok(Vec::new())
    }

    /// Why hooks that are installed correctly in `file` may still not run.
    fn diagnose(&self, _file: &Path, _scope: InstallScope, _project: &Path) -> Option<(Health, AnyMessage)> {
        None
    }

    /// The setting that switches all hooks off, if one does. `files` are in rising precedence.
    fn switched_off(&self, _files: &[SettingsFile]) -> Option<AnyMessage> {
        None
    }

    /// Whether the file enables this program's plugin, which brings the hooks with it.
    fn enables_plugin(&self, _file: &SettingsFile) -> bool {
        false
    }
}
