//! Messages with a role and content, and tool calls in the OpenAI or the Anthropic form.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::buffer::{EventBuffer, is_yes};
use crate::base::text;
use crate::input::LineFinder;
use crate::json::{Index, Json};
use crate::messages::Quoted;
use crate::model::{AgentRef, Dispatch, Event, EventKind, Evidence, Settings};
use crate::protocol::name;
use crate::transcript::agent_log::{call_text, digest};
use crate::transcript::budget::Budget;
use crate::transcript::content;
use crate::transcript::marker_events::{self, Origin, extract_markers};
use crate::transcript::plain_text::Dialogue;

/// The keys by which a message is known among other records. `name` is a key of too much else.
pub const SENDER_KEYS: [&str; 6] = ["role", "agent", "speaker", "sender", "from", "who"];

pub struct ChatMessage<'a> {
    json: Json<'a>,
    role: Json<'a>,
    speaker: Json<'a>,
    content: Json<'a>,
    calls: Json<'a>,
}

impl<'a> ChatMessage<'a> {
    pub fn from_json(record: Json<'a>) -> Option<Self> {
        let inner = Some(record.get("message")).filter(|inner| inner.is_object());
        let either = |of: fn(Json<'a>) -> Json<'a>| of(record).or(inner.map(of).unwrap_or_default());
        let mut message = Self {
            json: record,
            role: either(|json| json.get("role")),
            speaker: either(|json| {
                json.first_of(["agent", "agent_id", "name", "speaker", "sender", "from", "who"])
            }),
            content: inner.unwrap_or(record).first_of(["content", "text", "message", "parts"]),
            calls: either(|json| json.first_of(["tool_calls", "function_call"])),
        };
        let [kind, session, answered, from, value] =
            record.get_many(["type", "sessionId", "tool_call_id", "from", "value"]);
        // ShareGPT's form. Beside any other key, `value` is a setting or a measurement.
        if from.is_string() && value.is_string() {
            message.content = message.content.or(value);
        }
        if !message.role.is_string() {
            // With a type and a session, it is a host's bookkeeping record.
            if !message.speaker.is_string() || (kind.exists() && session.exists()) {
                return None;
            }
            if is_tool(&kind.text()) || ["user", "human", "system", "thinking"].contains(&&*kind.text()) {
                message.role = kind;
            }
        }
        message.content.or(message.calls).or(answered).exists().then_some(message)
    }

    /// Whether a record is a message that says who sent it.
    pub fn has_sender(record: Json<'a>) -> bool {
        record.first_of(SENDER_KEYS).is_string() && Self::from_json(record).is_some()
    }
}

fn is_tool(role: &str) -> bool {
    ["tool", "function", "tool_result", "toolResult", "observation"]
        .iter()
        .any(|tool| role.eq_ignore_ascii_case(tool))
}

pub struct Chat<'a> {
    settings: &'a Settings,
    pub first_prompt: Option<String>,
    /// The words read as text, until a tool call shows that dispatches are recorded as calls.
    dialogue: Option<Dialogue<'a>>,
    /// The positions of the marker events, which are dropped if `dialogue` is used instead.
    extracted: Vec<usize>,
    /// By call id: the position of each dispatch that has no result yet.
    open: FxHashMap<String, usize>,
    /// By speaker: the positions of its dispatches since it last spoke.
    awaited: FxHashMap<AgentRef, Vec<usize>>,
    /// Who made each call that has no result yet. The root's are not kept.
    callers: FxHashMap<u64, AgentRef>,
    budgets: FxHashMap<AgentRef, Budget>,
    seen: FxHashSet<u64>,
    /// The file keeps results inside their calls. Tools that condense a session like that also drop some results.
    is_condensed: bool,
}

impl<'a> Chat<'a> {
    pub fn new(path: &'a Arc<Path>, settings: &'a Settings) -> Self {
        let (extracted, open, awaited, callers, budgets, seen) = Default::default();
        let dialogue = Some(Dialogue::new(path, settings));
        Self {
            settings,
            first_prompt: None,
            dialogue,
            extracted,
            open,
            awaited,
            callers,
            budgets,
            seen,
            is_condensed: false,
        }
    }

    /// How many events it holds besides those in the buffer.
    pub fn held(&self) -> usize {
        self.callers.len() + self.dialogue.as_ref().map_or(0, Dialogue::event_count)
    }

    pub fn take(
        &mut self,
        message: &ChatMessage<'_>,
        lines: &LineFinder<'_>,
        at: &Origin<'_>,
        buffer: &mut EventBuffer<'_>,
    ) {
        // A repeat can be recognised only by its id or time. Without either, the same words may be a new message.
        let is_identified = at.time.is_some() || message.json.first_of(["id", "uuid"]).exists();
        if is_identified && !self.seen.insert(digest(message.json.raw())) {
            return;
        }
        let at_part = |part: Json<'_>| Origin { line: lines.line_of(part), ..*at };
        let (role, name) =
            (message.role.text(), message.speaker.non_blank().map(|name| text::first_line(&name)));
        let title = if role.is_empty() { name.as_deref().unwrap_or_default() } else { &role };
        if is_tool(title) {
            let call = message.json.first_of(["tool_call_id", "tool_use_id", "call_id"]);
            return self.result(
                &call.text(),
                message.content,
                message.json,
                &at_part(message.content),
                buffer,
            );
        }
        let is_system = ["system", "developer"].iter().any(|host| title.eq_ignore_ascii_case(host));
        let is_thinking = title.eq_ignore_ascii_case("thinking");
        let is_own = !is_system && !is_thinking && !self.settings.protocol.is_user_role(title);

        let name = name.or_else(|| name::declared_level(&role).map(|_| text::first_line(&role)));
        let speaker = name
            .filter(|name| is_own && !name.eq_ignore_ascii_case("assistant"))
            .map_or(AgentRef::Root, AgentRef::Named);
        if let AgentRef::Named(name) = &speaker {
            // The agent speaks again, so its earlier calls are over, even if the file leaves their results out.
            buffer.open_calls.remove(name);
            buffer.see(name, at);
        }
        let alone = (!message.content.is_array()).then_some(message.content);
        for block in message.content.items().chain(alone) {
            let [kind, id, tool, input, result_of, result] =
                block.get_many(["type", "id", "name", "input", "tool_use_id", "content"]);
            match &*kind.text() {
                "tool_use" if is_own => {
                    self.call(&speaker, [id, tool, input], &at_part(block), buffer);
                    if let Some(inner) = Some(block.get("result")).filter(|inner| inner.is_object()) {
                        self.is_condensed = true;
                        self.result(&id.text(), inner.get("output"), inner, &at_part(block), buffer);
                    }
                }
                "tool_result" => self.result(&result_of.text(), result, block, &at_part(block), buffer),
                _ => {
                    for text in content::texts(block) {
                        match is_own {
                            true => self.say(&speaker, &text.text(), &at_part(text), buffer),
                            false if is_thinking => {}
                            false if is_system => self.request(&text.text(), &at_part(text), buffer),
                            false => self.prompt(&text.text(), &at_part(text), buffer),
                        }
                    }
                }
            }
        }
        for call in message.calls.items().chain(message.calls.is_object().then_some(message.calls)) {
            let function = call.get("function").or(call);
            let parts =
                [call.get("id"), function.get("name"), function.first_of(["arguments", "args", "input"])];
            self.call(&speaker, parts, &at_part(call), buffer);
        }
    }

    fn say(&mut self, speaker: &AgentRef, text: &str, at: &Origin<'_>, buffer: &mut EventBuffer<'_>) {
        if let Some(dialogue) = &mut self.dialogue {
            dialogue.message(text, speaker, at);
        }
        for event in self.awaited.remove(speaker).unwrap_or_default() {
            if let Some(Event { kind: EventKind::Dispatch(dispatch), .. }) = &mut buffer.events[event] {
                dispatch.is_awaited = false;
            }
        }
        let mut events = Vec::new();
        extract_markers(text, speaker, at, &self.settings.protocol, &mut events);
        self.extracted.extend(events.into_iter().map(|event| buffer.adopt(event)));
    }

    fn prompt(&mut self, text: &str, at: &Origin<'_>, buffer: &mut EventBuffer<'_>) {
        self.first_prompt.get_or_insert_with(|| text::first_line(text));
        self.request(text, at, buffer);
    }

    fn request(&self, text: &str, at: &Origin<'_>, buffer: &mut EventBuffer<'_>) {
        if let Some(event) = marker_events::lead_command(text, at, None, &self.settings.protocol) {
            buffer.adopt(event);
        }
    }

    fn call(
        &mut self,
        speaker: &AgentRef,
        [id, tool, arguments]: [Json<'_>; 3],
        at: &Origin<'_>,
        buffer: &mut EventBuffer<'_>,
    ) {
        self.dialogue = None;
        let (id, tool) = (id.non_blank_string().unwrap_or_default(), tool.text());
        if let (AgentRef::Named(name), false) = (speaker, id.is_empty()) {
            self.callers.insert(digest(id.as_str()), speaker.clone());
            *buffer.open_calls.entry(name.clone()).or_default() += 1;
        }
        let is_message = matches!(&*tool, "SendMessage" | "send_message" | "send_input");
        if !(is_message || self.settings.protocol.is_dispatch_tool(&tool)) || self.open.contains_key(&id) {
            return;
        }
        let (encoded, mut index) = (arguments.text(), Index::default());
        let arguments = if arguments.is_object() { arguments } else { index.read(&encoded) };
        let short = |value: Json<'_>| text::first_line(&value.non_blank().unwrap_or_default());
        if is_message {
            let (to, body) = (
                short(arguments.first_of(["to", "recipient", "target"])),
                arguments.first_of(["message", "content"]),
            );
            let is_work = body.is_string() && marker_events::is_work(&body.text(), &self.settings.protocol);
            let written = format!("{tool}({to})");
            buffer.push(
                speaker,
                at,
                &written,
                &written,
                EventKind::Message { to: AgentRef::Id(to), is_work },
            );
            return self.say(speaker, &body.text(), at, buffer);
        }
        let is_background = is_yes(arguments.first_of(["background", "run_in_background"]));
        let prompt = arguments.first_of(["prompt", "task", "message"]);
        let is_answered = !is_background && !id.is_empty();
        let dispatch = Dispatch {
            call: id.clone(),
            name: short(arguments.first_of(["agent_id", "name", "agent", "agent_name", "task_name"])),
            kind: short(arguments.first_of(["subagent_type", "agent_type"])),
            description: short(arguments.get("description")),
            prompt: short(prompt),
            briefing: self.settings.protocol.briefing(&prompt.text()),
            is_background,
            is_awaited: is_answered,
            evidence: if is_answered { Evidence::Full } else { Evidence::None },
            ..Dispatch::default()
        };
        let written = call_text(&tool, &dispatch);
        let event = buffer.push(speaker, at, &written, &written, EventKind::Dispatch(Box::new(dispatch)));
        if !id.is_empty() {
            self.open.insert(id, event);
            self.awaited.entry(speaker.clone()).or_default().push(event);
        }
    }

    fn result(
        &mut self,
        call: &str,
        content: Json<'_>,
        holder: Json<'_>,
        at: &Origin<'_>,
        buffer: &mut EventBuffer<'_>,
    ) {
        let caller = self.callers.remove(&digest(call)).unwrap_or(AgentRef::Root);
        if let AgentRef::Named(name) = &caller {
            buffer.see(name, at);
            buffer.open_calls.entry(name.clone()).and_modify(|open| *open = open.saturating_sub(1));
        }
        for kind in self.budgets.entry(caller.clone()).or_default().count_result(content, self.settings) {
            buffer.push(&caller, at, "tool result", &Quoted::ToolResult.to_string(), kind);
        }
        let Some(slot) = self.open.remove(call).map(|event| &mut buffer.events[event]) else { return };
        let Some(Event { speaker, kind: EventKind::Dispatch(dispatch), .. }) = slot else { return };
        dispatch.is_awaited = false;
        let has_failed = holder.get("is_error").is_true() || holder.get("status").text() == "error";
        if has_failed && !buffer.last_seen.contains_key(&dispatch.name) {
            *slot = None;
        } else if has_failed || !dispatch.is_background {
            let speaker = speaker.clone();
            buffer.push(&speaker, at, "result", "result", EventKind::Returned(AgentRef::Id(call.to_owned())));
        }
    }

    /// The events of the words, if they are to be read as text.
    pub fn finish(self, buffer: &mut EventBuffer<'_>) -> Vec<Event> {
        for event in self.open.into_values().filter(|_| self.is_condensed) {
            if let Some(Event { kind: EventKind::Dispatch(dispatch), .. }) = &mut buffer.events[event] {
                dispatch.evidence = Evidence::None;
            }
        }
        let Some(dialogue) = self.dialogue else { return Vec::new() };
        self.extracted.into_iter().for_each(|event| buffer.events[event] = None);
        dialogue.finish()
    }
}
