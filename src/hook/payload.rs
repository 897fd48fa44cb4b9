//! What a host says to a hook.

use std::io::{self, BufRead};
use std::path::PathBuf;

use rustc_hash::FxHashSet;

use crate::error::{Error, Result};
use crate::input::{MAX_LINE, decode_line};
use crate::json::{self, Index, Json};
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
    pub fn read(input: impl BufRead) -> Result<Self> {
        let refusal = |cause: String| Error::new(format!("cannot read the hook's payload: {cause}"));
        let bytes = first_object(input.take(MAX_LINE as u64)).map_err(|cause| refusal(cause.to_string()))?;
        let text = decode_line(&bytes);
        let payload = Self::of(Index::default().read(&text));
        match payload.event.is_empty().then(|| json::explain(&text).0) {
            None => Ok(payload),
            Some(cause) if cause.is_empty() => Err(refusal("it has no `hook_event_name`".to_owned())),
            Some(cause) => Err(refusal(cause)),
        }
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

/// Reads up to the brace that closes the first one, since a host may leave its end of the pipe open.
fn first_object(mut input: impl BufRead) -> io::Result<Vec<u8>> {
    let (mut bytes, mut depth, mut in_string, mut is_escaped) = (Vec::new(), 0_usize, false, false);
    loop {
        let mut chunk = input.fill_buf()?;
        let length = chunk.len();
        if length == 0 {
            return if bytes.is_empty() { Err(io::Error::other("it is empty")) } else { Ok(bytes) };
        }
        if bytes.is_empty() {
            chunk = chunk.strip_prefix(b"\xef\xbb\xbf").unwrap_or(chunk).trim_ascii_start();
            if chunk.first().is_some_and(|&first| first != b'{') {
                return Err(io::Error::other("it is not a JSON object"));
            }
        }
        let end = chunk.iter().position(|&byte| {
            match byte {
                _ if is_escaped => is_escaped = false,
                b'\\' => is_escaped = in_string,
                b'"' => in_string = !in_string,
                b'{' if !in_string => depth += 1,
                b'}' if !in_string => depth -= 1,
                _ => {}
            }
            depth == 0
        });
        bytes.extend_from_slice(end.map_or(chunk, |end| &chunk[..=end]));
        if end.is_some() {
            return Ok(bytes);
        }
        input.consume(length);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_object_is_read_however_the_pipe_cuts_it() {
        let input = r#"  {"a":{"b":"}\"}\\"},"hook_event_name":"Stop","c":"\ud83d"} {"more"#;
        for capacity in 1..input.len() {
            let payload = Payload::read(io::BufReader::with_capacity(capacity, input.as_bytes()));
            assert_eq!(payload.unwrap().event, "Stop");
        }
    }
}
