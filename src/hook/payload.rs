//! What a host says to a hook.

use std::io::{self, BufRead};
use std::path::PathBuf;

use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::error::{Error, Result};
use crate::input::MAX_LINE;
use crate::json::{Index, Json};
use crate::transcript::Identity;

/// Texts that the host does not give are empty.
#[derive(Debug, Default)]
pub struct Payload {
    pub event: String,
    pub session_id: String,
    pub cwd: Option<PathBuf>,
    /// In Claude Code always the root's. In Codex that of the agent that the event happens in.
    pub transcript: Option<PathBuf>,
    /// The agent that starts, stops or calls a tool. The root has no id.
    pub agent_id: String,
    pub agent_type: String,
    pub agent_transcript: Option<PathBuf>,
    pub tool: String,
    /// What the call would dispatch, if the tool is one that does.
    pub child: Identity,
    pub is_resume: bool,
    pub has_child_returned: bool,
    pub stop_hook_active: bool,
    pub last_words: Option<String>,
    /// The ids of the host's running background tasks.
    pub running: FxHashSet<String>,
}

impl Payload {
    /// Reads the first whole JSON value, since a host may leave its end of the pipe open.
    pub fn read(mut input: impl BufRead) -> Result<Self> {
        let refusal =
            |cause: &dyn std::fmt::Display| Error::new(format!("cannot read the hook's payload: {cause}"));
        if input.fill_buf().map_err(|cause| refusal(&cause))?.starts_with(b"\xef\xbb\xbf") {
            input.consume(3);
        }
        let mut values = serde_json::Deserializer::from_reader(io::Read::take(input, MAX_LINE as u64));
        let text = Box::<RawValue>::deserialize(&mut values).map_err(|cause| refusal(&cause))?;
        let payload = Self::of(Index::default().read(text.get()));
        if payload.event.is_empty() { Err(refusal(&"it has no `hook_event_name`")) } else { Ok(payload) }
    }

    fn of(json: Json<'_>) -> Self {
        let text = |key: &str| json.get(key).text().into_owned();
        let path = |key: &str| json.get(key).owned().map(PathBuf::from);
        let [input, response] = json.pick(["tool_input", "tool_response"]);
        // Codex gives a tool's response as JSON inside a string.
        let (inner, mut index) = (Some(response).filter(|text| text.span().len() < 4096), Index::default());
        let inner = inner.map(Json::text).unwrap_or_default();
        let response = index.read(&inner).or(response);
        let running =
            json.get("background_tasks").items().filter(|task| task.get("status").text() == "running");
        Self {
            event: text("hook_event_name"),
            session_id: text("session_id"),
            cwd: path("cwd"),
            transcript: path("transcript_path"),
            agent_id: text("agent_id"),
            agent_type: text("agent_type"),
            agent_transcript: path("agent_transcript_path"),
            tool: text("tool_name"),
            child: Identity {
                id: response.any(["agentId", "agent_id"]).text().into(),
                name: input.any(["name", "task_name"]).or(response.get("nickname")).text().into(),
                kind: input.any(["subagent_type", "agent_type"]).text().into(),
                description: input.get("description").text().into(),
            },
            is_resume: input.get("resume").word().is_some(),
            has_child_returned: response.get("status").text() == "completed",
            stop_hook_active: json.get("stop_hook_active").is_true(),
            last_words: json.get("last_assistant_message").owned(),
            running: running.filter_map(|task| task.get("id").owned()).collect(),
        }
    }
}
