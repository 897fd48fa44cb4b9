//! Reads Copilot CLI's events. Each has the `agentId` of its agent, unless it is the root's.

use rustc_hash::FxHashMap;

use super::layout::INFO;
use crate::input::JsonRecord;
use crate::json::Json;
use crate::messages::FormatName;
use crate::model::{Identity, Settings, Transcript};
use crate::transcript::{
    CallStatus, FileFacts, FileTurns, Format, Origin, Phase, SessionFile, Task, ToolRequest, Turns,
    merge_turns,
};

pub const DISPATCH_TOOL: &str = "task";

pub static SESSION: Format = Format {
    name: FormatName::HostSession { host: INFO.title },
    has_reliable_times: true,
    read: |files, settings| Some(read(&files[0], settings)),
};

/// What an event's type has before its dot.
const EVENT_GROUPS: &[&str] = &[
    "abort",
    "agent",
    "assistant",
    "auto_mode_switch",
    "capabilities",
    "command",
    "commands",
    "elicitation",
    "exit_plan_mode",
    "external_tool",
    "hook",
    "human_response",
    "mcp",
    "mcp_app",
    "model",
    "pending_messages",
    "permission",
    "prompt_cache_break",
    "sampling",
    "sandbox",
    "session",
    "session_limits_exhausted",
    "skill",
    "subagent",
    "system",
    "tool",
    "tool_search",
    "ui",
    "user",
    "user_input",
    "workflow",
];

pub fn cwd_in(record: Json<'_>) -> Json<'_> {
    record.get("data").get("context").get("cwd")
}

/// Who the agent of a `subagent.started` is.
fn identity(record: Json<'_>) -> Identity {
    let keys = ["agentDisplayName", "agentName", "agentDescription"];
    let [name, kind, description] = record.get("data").get_many(keys).map(|value| value.text().into());
    Identity { id: record.get("agentId").text().into(), name, kind, description }
}

fn read(file: &SessionFile, settings: &Settings) -> Transcript {
    let agents = vec![Turns::root(file.path(), settings)];
    let mut reader = Reader {
        file,
        settings,
        agents,
        positions: FxHashMap::default(),
        facts: FileFacts::default(),
        has_ended: false,
    };
    let mut events = 0;
    let transcript = file.read(|record| {
        events += reader.take(record);
        events + reader.agents.len()
    });
    let transcript = Transcript { has_ended: reader.has_ended, ..reader.facts.add_to(transcript) };
    merge_turns(vec![FileTurns { transcript, agents: reader.agents }])
}

struct Reader<'a> {
    file: &'a SessionFile,
    settings: &'a Settings,
    agents: Vec<Turns<'a>>,
    /// By agent id and by call id.
    positions: FxHashMap<String, usize>,
    facts: FileFacts,
    has_ended: bool,
}

impl Reader<'_> {
    /// Returns how many events the record gave.
    fn take(&mut self, record: JsonRecord<'_>) -> usize {
        let [kind, data, id, time, agent] =
            record.json.get_many(["type", "data", "id", "timestamp", "agentId"]);
        let (kind, id, time) = (kind.text(), id.non_blank(), self.settings.zone.parse(&time.text()));
        let at = Origin { path: self.file.path(), line: record.line, time, id: id.as_deref() };
        match &*kind {
            "session.start" => self.facts.note(data.get("sessionId"), cwd_in(record.json)),
            "session.shutdown" | "result" => self.has_ended = true,
            "session.resume" | "user.message" => self.has_ended = false,
            "subagent.started" => self.start(identity(record.json), data),
            kind if EVENT_GROUPS.contains(&kind.split('.').next().unwrap_or_default()) => {}
            kind => self.facts.note_unknown(kind, &at),
        }
        // Before events had an agent id, they named the call that started their agent.
        let position = match agent.or(data.get("parentToolCallId")).non_blank() {
            Some(agent) => self.positions.get(&*agent),
            None if kind.starts_with("subagent.") => self.positions.get(&*data.get("toolCallId").text()),
            None => Some(&0),
        };
        let Some(turns) = position.map(|&position| &mut self.agents[position]) else { return 0 };
        let (before, was_working) = (turns.log.events.len(), matches!(turns.log.phase, Phase::Working));
        take_own(turns, &kind, data, self.facts.cwd.as_deref(), &at);
        // What the host logs about an agent that has returned is no activity of the agent's.
        if was_working || turns.log.is_root() || matches!(&*kind, "user.message" | "assistant.message") {
            turns.log.note_record(&at);
        }
        turns.log.events.len() - before
    }

    fn start(&mut self, identity: Identity, data: Json<'_>) {
        if self.positions.contains_key(&identity.id) {
            return;
        }
        let call = data.get("toolCallId").text().into_owned();
        let keys = [&identity.id, &call].into_iter().filter(|key| !key.is_empty());
        self.positions.extend(keys.map(|key| (key.clone(), self.agents.len())));
        let mut turns = Turns::agent(self.file.path(), identity, self.settings);
        (turns.log.call, turns.log.is_background) = (call, data.get("executionMode").text() == "background");
        self.agents.push(turns);
    }
}

fn take_own(turns: &mut Turns<'_>, kind: &str, data: Json<'_>, cwd: Option<&str>, at: &Origin<'_>) {
    let call = || data.get("toolCallId").text();
    match kind {
        "user.message" => turns.prompt(&data.get("content").text(), cwd, at),
        "assistant.message" => {
            turns.begin_reply(at);
            turns.say(&data.get("content").text(), at);
            if data.get("toolRequests").items().next().is_none() {
                turns.end_turn(at);
            }
        }
        "tool.execution_start" => {
            let tool = data.get("toolName").text();
            turns.call(&tool, &call(), request(&tool, data.get("arguments"), turns.settings), at);
        }
        "tool.execution_complete" => {
            let result = data.get("result").get("content");
            turns.count_result(&call(), result, at);
            if turns.is_pending(&call()) {
                turns.answer(&call(), status(data, &result.text()).into(), at);
            }
        }
        "session.usage_record" => {
            turns.add_tokens(data.get("usage").get_many(["inputTokens", "outputTokens"]).map(Json::number));
        }
        "subagent.completed" if data.get("cancelled").is_true() => turns.stop(at),
        "subagent.completed" | "subagent.failed" => turns.end_turn(at),
        _ => {}
    }
}

fn request<'a>(tool: &str, input: Json<'a>, settings: &Settings) -> Option<ToolRequest<'a>> {
    if tool == "write_agent" {
        let (to, text) = (input.get("agent_id").text().into(), input.get("message").text());
        return Some(ToolRequest::Message { to, text, may_be_work: true });
    }
    let task = || Task { is_background: input.get("mode").text() == "background", ..Task::from_input(input) };
    (tool == DISPATCH_TOOL || settings.protocol.is_dispatch_tool(tool)).then(|| ToolRequest::Dispatch(task()))
}

fn status(data: Json<'_>, result: &str) -> CallStatus {
    let mode = data.get("toolTelemetry").get("properties").get("execution_mode");
    if data.get("success").is_false() {
        CallStatus::Failed
    } else if mode.text() == "background" || result.starts_with("Agent started in background") {
        CallStatus::Running
    } else {
        CallStatus::Done
    }
}
