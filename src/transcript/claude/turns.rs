//! One agent's side of the conversation: its words, its prompts, and whether it is at work.

use rustc_hash::{FxHashMap, FxHashSet};

use super::tools::Pending;
use crate::config::Settings;
use crate::json::Json;
use crate::transcript::content::{self, tagged};
use crate::transcript::event::Kind;
use crate::transcript::speech::{self, Origin};
use crate::transcript::stream::{Moment, Phase, Stream, digest};
use crate::words;

pub const INTERRUPTED: &str = "[Request interrupted by user";

pub struct Turns<'a> {
    pub stream: Stream,
    pub settings: &'a Settings,
    pub first_prompt: Option<String>,
    /// Calls of the agent tools whose results are still to come.
    pub pending: FxHashMap<String, Pending>,
    /// The dispatches of its latest message.
    pub awaited: Vec<String>,
    pub teammates: Vec<String>,
    /// The names that it gave its agents.
    pub names: FxHashSet<u64>,
    /// Notices that were put in the queue, whose later copies are no news.
    pub enqueued: FxHashSet<u64>,
    /// The message being read, which is split over several records.
    message: Message,
    has_prompt: bool,
}

#[derive(Default)]
struct Message {
    id: Option<u64>,
    has_call: bool,
    tokens: u64,
}

impl<'a> Turns<'a> {
    pub fn new(stream: Stream, settings: &'a Settings) -> Self {
        Self {
            stream,
            settings,
            first_prompt: None,
            pending: FxHashMap::default(),
            awaited: Vec::new(),
            teammates: Vec::new(),
            names: FxHashSet::default(),
            enqueued: FxHashSet::default(),
            message: Message::default(),
            has_prompt: false,
        }
    }

    pub fn assistant(&mut self, message: Json<'_>, at: &Origin<'_>) {
        let [id, content, stop_reason, usage] = message.pick(["id", "content", "stop_reason", "usage"]);
        let id = id.exists().then(|| digest(id.raw()));
        if id.is_none() || id != self.message.id {
            // With no ids, only a result shows that the message with the call is over.
            self.message = Message { id, has_call: id.is_none() && self.message.has_call, tokens: 0 };
            if id.is_some() {
                self.go_on();
            }
        }
        if matches!(self.stream.phase, Phase::Stopped) {
            self.stream.wake(at);
        }
        let mut has_text = content.is_string();
        if has_text {
            self.stream.hear(&content.text(), at, self.settings);
        }
        for block in content.items() {
            let [kind, text, id, name, input] = block.pick(["type", "text", "id", "name", "input"]);
            match &*kind.text() {
                "text" => {
                    has_text = true;
                    self.stream.hear(&text.text(), at, self.settings);
                }
                "tool_use" => {
                    self.message.has_call = true;
                    self.call(&name.text(), id, input, at);
                }
                _ => {}
            }
        }
        self.stream.phase = Phase::Working;
        if has_text && !self.message.has_call && stop_reason.text() != "tool_use" {
            self.stream.phase = Phase::Resting(Moment::from(at));
            self.go_on();
        }
        if !self.stream.is_root() && usage.is_object() {
            self.count_tokens(usage);
        }
    }

    /// Each record of a message repeats its usage, and the last has the final count.
    fn count_tokens(&mut self, usage: Json<'_>) {
        let keys =
            ["input_tokens", "output_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"];
        let tokens = usage.pick(keys).into_iter().filter_map(Json::number).fold(0, u64::saturating_add);
        let others = self.stream.tokens.unwrap_or(0).saturating_sub(self.message.tokens);
        self.stream.tokens = Some(others.saturating_add(tokens));
        self.message.tokens = tokens;
    }

    /// The agent has moved on, so it is waiting in none of its earlier calls. Returns those that had no result.
    fn go_on(&mut self) -> Vec<String> {
        let mut calls = std::mem::take(&mut self.awaited);
        calls.retain(|call| {
            self.stream.dispatched(call).is_some_and(|(dispatch, _)| std::mem::take(&mut dispatch.is_awaited))
        });
        calls
    }

    /// An aside is put in by the host, and asks for no new work.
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
            let [kind, call, content, is_error] = block.pick(["type", "tool_use_id", "content", "is_error"]);
            if kind.text() == "tool_result" {
                has_result = true;
                let call = call.text();
                self.stream.spend(content, &Origin { id: Some(&call), ..*at }, self.settings);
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
        for call in self.go_on() {
            self.stream.tell(at, "interrupted", &call, Kind::Stopped);
        }
        self.stream.stop(Moment::from(at));
    }

    fn prompt(&mut self, text: &str, cwd: Json<'_>, at: &Origin<'_>) {
        let text = text.trim();
        self.stream.wake(at);
        if self.stream.is_root() {
            self.stream.extend(speech::lead_command(
                text,
                at,
                cwd.word().as_deref(),
                &self.settings.protocol,
            ));
            if self.first_prompt.is_none() {
                self.first_prompt = typed(text);
            }
        } else if !std::mem::replace(&mut self.has_prompt, true) {
            let wrapped = text.strip_prefix("<teammate-message").and_then(|rest| rest.split_once(">\n"));
            let bare = wrapped.map_or(text, |(_, body)| body.trim_end_matches("</teammate-message>"));
            self.stream.clue = Some(digest(bare.trim()));
        }
    }

    pub fn progress(&mut self, record: Json<'_>, at: &Origin<'_>) {
        let [data, call] = record.pick(["data", "parentToolUseID"]);
        let [kind, agent_id, inner] = data.pick(["type", "agentId", "message"]);
        if kind.text() != "agent_progress" {
            return;
        }
        let Some((dispatch, call)) = self.stream.dispatched(&call.text()) else { return };
        if dispatch.id.is_empty() {
            dispatch.id = agent_id.text().into_owned();
        }
        let mut blocks = inner.get("message").get("content").items();
        let in_flight = inner.get("type").text() == "user" || blocks.any(|block| block.get("input").exists());
        call.progress = Some((Moment::from(at), in_flight));
    }
}

/// What a person typed, as a title. Commands without arguments and the host's own notes name no session.
fn typed(text: &str) -> Option<String> {
    if !text.starts_with('<') {
        return Some(words::headline(text))
            .filter(|title| !title.is_empty() && !title.starts_with("Caveat: "));
    }
    let command = tagged(text, "<command-name>", "</command-name>").next()?;
    let arguments =
        tagged(text, "<command-args>", "</command-args>").find(|arguments| !arguments.is_empty())?;
    Some(words::headline(&format!("{command} {arguments}")))
}
