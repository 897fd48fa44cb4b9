//! One agent as the registry has it.

use crate::base::fingerprint::Fingerprint;
use crate::base::location::Location;
use crate::base::time::Time;
use crate::json::Json;
use crate::protocol::{Level, name};
use crate::sys::process::{ProcessId, ProcessState};

#[derive(Debug, Clone)]
pub struct RegistryRecord {
    /// At its id, or else at its start.
    pub location: Location,
    /// What the fingerprints of its findings rest on.
    pub anchor: Fingerprint,
    pub id: Option<String>,
    pub dispatched: Option<Time>,
    /// The dispatch time as it is written, for messages and fingerprints.
    pub dispatched_text: Option<String>,
    pub heartbeat: Option<Time>,
    pub name: Option<String>,
    /// `agent_type`, `subagent_type` or `type`.
    pub kind: Option<String>,
    pub description: Option<String>,
    pub parent: Option<String>,
    pub session_id: Option<String>,
    /// Resolved from the data directory's parent.
    pub transcript_path: Option<std::path::PathBuf>,
    /// The process that hosts its session, if one is on record.
    pub host: Option<ProcessId>,
    pub host_state: ProcessState,
    /// It may be at work where that cannot be seen: its transcript is unreadable, or missing while its host lives.
    pub is_activity_unknown: bool,
}

pub const ID_KEYS: [&str; 3] = ["agent_id", "id", "agent"];

pub const TIME_KEYS: [&str; 4] = ["dispatch_time", "registered_at", "created_at", "spawn_time"];

pub const HEARTBEAT_KEYS: [&str; 2] = ["last_activity", "heartbeat"];

impl RegistryRecord {
    pub fn is_host_gone(&self) -> bool {
        self.host_state == ProcessState::Gone
    }

    pub fn declared_level(&self) -> Option<Level> {
        let text = |field: &Option<String>| field.clone().unwrap_or_default();
        self.name
            .as_deref()
            .and_then(name::declared_level)
            .or_else(|| name::declared_level_of(&text(&self.id), &text(&self.kind), &text(&self.description)))
    }
}

pub fn first_key(object: Json<'_>, keys: &[&'static str]) -> Option<&'static str> {
    keys.iter().copied().find(|key| object.get(key).exists())
}
