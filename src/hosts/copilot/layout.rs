//! Where Copilot CLI keeps its files: a session is `session-state/<session>/events.jsonl`.

use crate::hosts::host::HostInfo;

pub const SESSIONS: &str = "session-state";
pub const EVENTS: &str = "events.jsonl";

pub static INFO: HostInfo = HostInfo {
    id: "copilot",
    title: "Copilot CLI",
    home_folder: ".copilot",
    home_variable: "COPILOT_HOME",
    below_variable: "",
    sidecar_suffix: None,
    agent_worktrees: None,
};
