//! `AgentReader`: one agent's words, its prompts, and whether it is at work.

use rustc_hash::{FxHashMap, FxHashSet};

use super::workflows::Workflow;
use crate::base::text;
use crate::base::time::Time;
use crate::json::Json;
use crate::model::{AgentRef, EventKind, Settings};
use crate::transcript::{AgentLog, LineTime, Origin, Phase, content, digest, marker_events, tagged};

pub const INTERRUPTED: &str = "[Request interrupted by user";

pub enum PendingCall {
    Dispatch,
    /// With the position of its event, and when it was sent.
    Message(Option<usize>, LineTime),
    Stop(String),
    Output(String),
    TeamCreate(LineTime),
    TeamDelete,
    /// It is a dispatch only if the skill runs in a fork.
    Skill,
    Workflow(LineTime),
    /// The agent hands its report back by a tool, and says nothing more.
    Handback,
    ApproveShutdown,
    /// A command that is to run in the background.
    Shell(String, LineTime),
}

pub struct AgentReader<'a> {
    pub log: AgentLog,
    pub settings: &'a Settings,
    pub first_prompt: Option<String>,
    /// Calls of the agent tools whose results are still to come.
    pub pending: FxHashMap<String, PendingCall>,
    /// The dispatches of its latest message.
    pub awaited: Vec<String>,
    pub teammates: Vec<String>,
    /// Those of them that end with the host's process.
    pub in_process: Vec<String>,
    /// The names that it gave its agents.
    pub names: FxHashSet<u64>,
    /// Hashes of the notices that were queued, so that their later delivery is not counted again.
    pub enqueued: FxHashSet<u64>,
    /// By task id: the queued notices whose dispatch may still lie further down the file.
    pub early_notices: FxHashMap<String, EarlyNotice>,
    pub workflows: Vec<Workflow>,
    /// It approved its shutdown, so a parting word is no new work.
    pub has_shut_down: bool,
    /// Known from the first record of an agent, and never for the root.
    pub records_shell_ends: Option<bool>,
    /// The message being read, which is split over several records.
    message: PartialMessage,
    has_prompt: bool,
}

#[derive(Default)]
struct PartialMessage {
    id: Option<u64>,
    has_call: bool,
    tokens: u64,
}

impl<'a> AgentReader<'a> {
    pub fn new(log: AgentLog, settings: &'a Settings) -> Self {
        Self {
            log,
            settings,
            first_prompt: None,
            pending: FxHashMap::default(),
            awaited: Vec::new(),
            teammates: Vec::new(),
            in_process: Vec::new(),
            names: FxHashSet::default(),
            enqueued: FxHashSet::default(),
            early_notices: FxHashMap::default(),
            workflows: Vec::new(),
            has_shut_down: false,
            records_shell_ends: None,
            message: PartialMessage::default(),
            has_prompt: false,
        }
    }

    pub fn assistant(&mut self, message: Json<'_>, at: &Origin<'_>) {
        let [id, content, stop_reason, usage] = message.get_many(["id", "content", "stop_reason", "usage"]);
        if self.has_shut_down {
            return;
        }
        let id = id.exists().then(|| digest(id.raw()));
        if id.is_none() || id != self.message.id {
            // With no ids, only a result shows that the message with the call is over.
            self.message = PartialMessage { id, has_call: id.is_none() && self.message.has_call, tokens: 0 };
            if id.is_some() {
                self.end_waiting();
            }
        }
        if matches!(self.log.phase, Phase::Stopped) {
            self.log.resume(at);
        }
        let mut has_text = content.is_string();
        if has_text {
            self.log.add_words(&content.text(), at, self.settings);
        }
        for block in content.items() {
            let [kind, text, id, name, input] = block.get_many(["type", "text", "id", "name", "input"]);
            match &*kind.text() {
                "text" => {
                    has_text = true;
                    self.log.add_words(&text.text(), at, self.settings);
                }
                "tool_use" => {
                    self.message.has_call = true;
                    self.call(&name.text(), id, input, at);
                }
                _ => {}
            }
        }
        self.log.phase = Phase::Working;
        if has_text && !self.message.has_call && stop_reason.text() != "tool_use" {
            self.log.phase = Phase::Idle(LineTime::from(at));
            self.end_waiting();
        }
        if !self.log.is_root() && usage.is_object() {
            self.count_tokens(usage);
        }
    }

    /// Each record of a message repeats its usage, and the last has the final count.
    fn count_tokens(&mut self, usage: Json<'_>) {
        let keys =
            ["input_tokens", "output_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"];
        let tokens = usage.get_many(keys).into_iter().filter_map(Json::number).fold(0, u64::saturating_add);
        let others = self.log.tokens.unwrap_or(0).saturating_sub(self.message.tokens);
        self.log.tokens = Some(others.saturating_add(tokens));
        self.message.tokens = tokens;
    }

    /// The agent has moved on, so it is waiting in none of its earlier calls. Returns those that had no result.
    fn end_waiting(&mut self) -> Vec<String> {
        let mut calls = std::mem::take(&mut self.awaited);
        calls.retain(|call| {
            self.log.dispatched(call).is_some_and(|(dispatch, _)| std::mem::take(&mut dispatch.is_awaited))
        });
        calls
    }

    /// `is_aside` means that the host inserted the message, so it is no new work.
    pub fn user(
        &mut self,
        content: Json<'_>,
        result: Json<'_>,
        is_aside: bool,
        cwd: Json<'_>,
        at: &Origin<'_>,
    ) {
        let mut has_result = false;
        self.message.has_call &= self.message.id.is_some();
        for block in content.items() {
            let [kind, call, content, is_error] =
                block.get_many(["type", "tool_use_id", "content", "is_error"]);
            if kind.text() == "tool_result" {
                has_result = true;
                let call = call.text();
                self.log.count_result(content, &Origin { id: Some(&call), ..*at }, self.settings);
                self.result(&call, content, result, is_error.is_true(), at);
            }
        }
        for text in content::texts(content).map(Json::text) {
            if text.starts_with(INTERRUPTED) {
                self.interrupt(at);
                continue;
            }
            if !has_result && !is_aside {
                self.prompt(&text, cwd, at);
            }
            self.notices(&text, false, at);
        }
    }

    fn interrupt(&mut self, at: &Origin<'_>) {
        for call in self.end_waiting() {
            self.log.push_state_change(at, "interrupted", &call, EventKind::Stopped);
        }
        self.log.stop(LineTime::from(at));
    }

    fn prompt(&mut self, text: &str, cwd: Json<'_>, at: &Origin<'_>) {
        let text = text.trim();
        if !self.has_shut_down {
            self.log.resume(at);
        }
        if self.log.is_root() {
            self.log.extend(marker_events::lead_command(
                text,
                at,
                cwd.non_blank().as_deref(),
                &self.settings.protocol,
            ));
            if self.first_prompt.is_none() {
                self.first_prompt = typed(text);
            }
        } else if !std::mem::replace(&mut self.has_prompt, true) {
            let wrapped = text.strip_prefix("<teammate-message").and_then(|rest| rest.split_once(">\n"));
            let bare = wrapped.map_or(text, |(_, body)| body.trim_end_matches("</teammate-message>"));
            self.log.match_key = Some(digest(bare.trim()));
            // The host's own agents have no such prompt.
            self.log.read_without_parent = self.log.read_without_parent
                || self.settings.protocol.briefing(bare).level_from_above.is_some();
        }
    }

    pub fn progress(&mut self, record: Json<'_>, at: &Origin<'_>) {
        let [data, call] = record.get_many(["data", "parentToolUseID"]);
        let [kind, agent_id, inner, hook] = data.get_many(["type", "agentId", "message", "hookName"]);
        self.hook_ran(hook, at);
        if kind.text() != "agent_progress" {
            return;
        }
        let Some((dispatch, call)) = self.log.dispatched(&call.text()) else { return };
        if dispatch.id.is_empty() {
            dispatch.id = agent_id.text().into_owned();
        }
        let mut blocks = inner.get("message").get("content").items();
        let in_flight = inner.get("type").text() == "user" || blocks.any(|block| block.get("input").exists());
        call.progress = Some((LineTime::from(at), in_flight));
    }
}

/// What a person typed, as a title. Commands without arguments and the host's own notes name no session.
fn typed(text: &str) -> Option<String> {
    if !text.starts_with('<') {
        return Some(text::first_line(text))
            .filter(|title| !title.is_empty() && !title.starts_with("Caveat: "));
    }
    let command = tagged(text, "<command-name>", "</command-name>").next()?;
    let arguments =
        tagged(text, "<command-args>", "</command-args>").find(|arguments| !arguments.is_empty())?;
    Some(text::first_line(&format!("{command} {arguments}")))
}

/// When a notice was queued, and the event that it becomes once its agent is known.
pub type EarlyNotice = (Option<Time>, fn(AgentRef) -> EventKind);
