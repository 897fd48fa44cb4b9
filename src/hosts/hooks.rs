//! The `Hooks` trait, and the events and replies that it translates.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use serde_json::{Map, Value, json};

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
    /// The id of the tool call, as the transcript has it.
    pub call: Option<String>,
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
    /// Exit 1, which only the report at a session's end needs. A hook never exits 2, which hosts read as "block".
    pub is_failure: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum InstallScope {
    Project,
    User,
}

/// What an installed handler runs, for each kind of shell.
pub struct HookCommand {
    pub kind: HookKind,
    /// `teardown hook <host>`, with nothing to keep it from failing.
    pub bare: String,
    /// It never fails in a POSIX shell.
    pub posix: String,
    /// It starts in a POSIX shell, PowerShell and cmd, and never fails in the first two.
    pub portable: String,
    pub timeout_seconds: u32,
}

impl HookCommand {
    /// For a host that has one command for all systems.
    pub fn for_this_system(&self) -> &str {
        if cfg!(windows) { &self.portable } else { &self.posix }
    }

    /// For a host that shows a hook's standard error whenever it printed nothing else. This also suits cmd.
    pub fn with_empty_reply(&self) -> String {
        if self.kind == HookKind::SessionStart {
            self.posix.clone()
        } else {
            format!("{}{OR_EMPTY_REPLY}", self.bare)
        }
    }
}

pub const OR_EMPTY_REPLY: &str = " || echo {}";

/// A JSON file of a host's settings.
pub struct SettingsFile {
    pub path: PathBuf,
    pub values: Map<String, Value>,
}

/// `project` is always the root of the project that the command is run in.
pub trait Hooks: Sync {
    /// Whether the payload has something that only this host's have. Hosts run each other's settings and plugins.
    fn is_sender(&self, payload: Json<'_>) -> bool;

    fn decode(&self, payload: Json<'_>) -> Result<HookEvent, PayloadFault>;

    fn encode(&self, reply: Reply) -> HookOutput;

    /// Whether it dispatches by this tool, besides those that the protocol and the configuration list.
    fn is_dispatch_tool(&self, _tool: &str) -> bool {
        false
    }

    /// Whether a process that runs `path` is this host.
    fn is_program(&self, path: &Path) -> bool;

    /// The agent and then its ancestors, without the root, as far as the host's records go.
    /// If there are none, the whole session is read to find them.
    fn ancestors(&self, _event: &HookEvent, _agent_id: &str) -> Vec<Identity> {
        Vec::new()
    }

    /// The file that the agent writes, or will write.
    fn agent_file(&self, event: &HookEvent, agent_id: &str) -> Option<PathBuf>;

    /// The session's own file, whichever agent the event happens in.
    fn root_file(&self, event: &HookEvent) -> Option<PathBuf> {
        event.transcript.clone()
    }

    /// The events to install a handler for, by the host's names.
    fn events(&self) -> &'static [(&'static str, HookKind)];

    /// The pattern that picks its dispatch tools before a call. None if handlers are not in groups with a `matcher`.
    fn dispatch_matcher(&self) -> Option<&'static str>;

    /// One handler of its settings.
    fn handler(&self, command: &HookCommand) -> Value {
        json!({"type": "command", "command": command.for_this_system(), "timeout": command.timeout_seconds})
    }

    /// The `version` that its file of hooks has to declare.
    fn settings_version(&self) -> Option<u32> {
        None
    }

    /// Whether it finds a project's hooks when it is started in a sub-folder.
    fn looks_above_start_folder(&self) -> bool {
        false
    }

    /// Whether it skips a project's hooks until the user has trusted the folder.
    fn needs_trusted_folder(&self) -> bool {
        false
    }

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
