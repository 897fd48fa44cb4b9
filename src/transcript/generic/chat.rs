//! Messages with a role and content, and tool calls in the OpenAI or the Anthropic form.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Log, is_yes};
use crate::config::Settings;
use crate::input::LineFinder;
use crate::json::{Index, Json};
use crate::marker::name;
use crate::transcript::content::{self, Budget};
use crate::transcript::event::{Dispatch, Event, Evidence, Kind, Who};
use crate::transcript::speech::{self, Origin};
use crate::transcript::stream::{digest, quote_of};
use crate::transcript::text::Dialogue;
use crate::words;

pub struct Message<'a> {
    json: Json<'a>,
    role: Json<'a>,
    speaker: Json<'a>,
    content: Json<'a>,
    calls: Json<'a>,
}

impl<'a> Message<'a> {
    pub fn of(record: Json<'a>) -> Option<Self> {
        let inner = Some(record.get("message")).filter(|inner| inner.is_object());
        let either = |of: fn(Json<'a>) -> Json<'a>| of(record).or(inner.map(of).unwrap_or_default());
        let mut message = Self {
            json: record,
            role: either(|json| json.get("role")),
            speaker: either(|json| json.any(["agent", "agent_id", "name", "speaker"])),
            content: inner.unwrap_or(record).any(["content", "text", "message", "parts"]),
            calls: either(|json| json.any(["tool_calls", "function_call"])),
        };
        let [kind, session, answered] = record.pick(["type", "sessionId", "tool_call_id"]);
        if !message.role.is_string() {
            // With a type and a session, it is one of Claude Code's many other records.
            if !message.speaker.is_string() || (kind.exists() && session.exists()) {
                return None;
            }
            if is_tool(&kind.text()) || ["user", "human", "system", "thinking"].contains(&&*kind.text()) {
                message.role = kind;
            }
        }
        message.content.or(message.calls).or(answered).exists().then_some(message)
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
    /// The places of the events that `dialogue` stands in for.
    heard: Vec<usize>,
    /// The place of each dispatch whose result is still to come, by its call.
    open: FxHashMap<String, usize>,
    /// The places of the dispatches that each speaker has said nothing since.
    awaited: FxHashMap<Who, Vec<usize>>,
    /// Who made each call that has no result yet. The root's are not kept.
    callers: FxHashMap<u64, Who>,
    budgets: FxHashMap<Who, Budget>,
    seen: FxHashSet<u64>,
    /// Results are inside their calls. Tools that condense a session in that way drop some.
    is_condensed: bool,
}

impl<'a> Chat<'a> {
    pub fn new(path: &'a Arc<Path>, settings: &'a Settings) -> Self {
        let (heard, open, awaited, callers, budgets, seen) = Default::default();
        let dialogue = Some(Dialogue::new(path, settings));
        Self {
            settings,
            first_prompt: None,
            dialogue,
            heard,
            open,
            awaited,
            callers,
            budgets,
            seen,
            is_condensed: false,
        }
    }

    /// How many events it holds beyond those of the log.
    pub fn held(&self) -> usize {
        self.callers.len() + self.dialogue.as_ref().map_or(0, Dialogue::event_count)
    }

    pub fn take(
        &mut self,
        message: &Message<'_>,
        lines: &LineFinder<'_>,
        at: &Origin<'_>,
        log: &mut Log<'_>,
    ) {
        // With no id and no time, the same words may well be said again.
        let is_identified = at.time.is_some() || message.json.any(["id", "uuid"]).exists();
        if is_identified && !self.seen.insert(digest(message.json.raw())) {
            return;
        }
        let at_part = |part: Json<'_>| Origin { line: lines.line_of(part), ..*at };
        let (role, name) = (message.role.text(), message.speaker.word().map(|name| words::headline(&name)));
        let title = if role.is_empty() { name.as_deref().unwrap_or_default() } else { &role };
        if is_tool(title) {
            let call = message.json.any(["tool_call_id", "tool_use_id", "call_id"]);
            return self.result(&call.text(), message.content, message.json, &at_part(message.content), log);
        }
        let is_host = ["system", "developer", "thinking"].iter().any(|host| title.eq_ignore_ascii_case(host));
        let is_own = !is_host && !self.settings.protocol.is_user_role(title);

        let name = name.or_else(|| name::label(&role).map(|_| words::headline(&role)));
        let speaker = name
            .filter(|name| is_own && !name.eq_ignore_ascii_case("assistant"))
            .map_or(Who::Root, Who::Named);
        if let Who::Named(name) = &speaker {
            // It speaks again, so any earlier call is over, though the log may leave results out.
            log.open_calls.remove(name);
            log.see(name, at);
        }
        let alone = (!message.content.is_array()).then_some(message.content);
        for block in message.content.items().chain(alone) {
            let [kind, id, tool, input, result_of, result] =
                block.pick(["type", "id", "name", "input", "tool_use_id", "content"]);
            match &*kind.text() {
                "tool_use" if is_own => {
                    self.call(&speaker, [id, tool, input], &at_part(block), log);
                    if let Some(inner) = Some(block.get("result")).filter(|inner| inner.is_object()) {
                        self.is_condensed = true;
                        self.result(&id.text(), inner.get("output"), inner, &at_part(block), log);
                    }
                }
                "tool_result" => self.result(&result_of.text(), result, block, &at_part(block), log),
                _ => {
                    for text in content::texts(block) {
                        match is_own {
                            true => self.say(&speaker, &text.text(), &at_part(text), log),
                            false if is_host => {}
                            false => self.prompt(&text.text(), &at_part(text), log),
                        }
                    }
                }
            }
        }
        for call in message.calls.items().chain(message.calls.is_object().then_some(message.calls)) {
            let function = call.get("function").or(call);
            let parts = [call.get("id"), function.get("name"), function.any(["arguments", "args", "input"])];
            self.call(&speaker, parts, &at_part(call), log);
        }
    }

    fn say(&mut self, speaker: &Who, text: &str, at: &Origin<'_>, log: &mut Log<'_>) {
        if let Some(dialogue) = &mut self.dialogue {
            dialogue.message(text, speaker, at);
        }
        for event in self.awaited.remove(speaker).unwrap_or_default() {
            if let Some(Event { kind: Kind::Dispatch(dispatch), .. }) = &mut log.events[event] {
                dispatch.is_awaited = false;
            }
        }
        let mut events = Vec::new();
        speech::hear(text, speaker, at, &self.settings.protocol, &mut events);
        self.heard.extend(events.into_iter().map(|event| log.adopt(event)));
    }

    fn prompt(&mut self, text: &str, at: &Origin<'_>, log: &mut Log<'_>) {
        self.first_prompt.get_or_insert_with(|| words::headline(text));
        if let Some(event) = speech::lead_command(text, at, None, &self.settings.protocol) {
            log.adopt(event);
        }
    }

    fn call(
        &mut self,
        speaker: &Who,
        [id, tool, arguments]: [Json<'_>; 3],
        at: &Origin<'_>,
        log: &mut Log<'_>,
    ) {
        self.dialogue = None;
        let (id, tool) = (id.owned().unwrap_or_default(), tool.text());
        if let (Who::Named(name), false) = (speaker, id.is_empty()) {
            self.callers.insert(digest(id.as_str()), speaker.clone());
            *log.open_calls.entry(name.clone()).or_default() += 1;
        }
        let is_message = matches!(&*tool, "SendMessage" | "send_message" | "send_input");
        if !(is_message || self.settings.protocol.is_dispatch_tool(&tool)) || self.open.contains_key(&id) {
            return;
        }
        let (encoded, mut index) = (arguments.text(), Index::default());
        let arguments = if arguments.is_object() { arguments } else { index.read(&encoded) };
        let short = |value: Json<'_>| words::headline(&value.word().unwrap_or_default());
        if is_message {
            let (to, body) =
                (short(arguments.any(["to", "recipient", "target"])), arguments.any(["message", "content"]));
            let is_work = body.is_string() && speech::is_work(&body.text(), &self.settings.protocol);
            log.push(speaker, at, &format!("{tool}({to})"), Kind::Message { to: Who::Id(to), is_work });
            return self.say(speaker, &body.text(), at, log);
        }
        let is_background = is_yes(arguments.any(["background", "run_in_background"]));
        let is_answered = !is_background && !id.is_empty();
        let dispatch = Dispatch {
            call: id.clone(),
            name: short(arguments.any(["agent_id", "name", "agent", "agent_name", "task_name"])),
            kind: short(arguments.any(["subagent_type", "agent_type"])),
            description: short(arguments.get("description")),
            prompt: short(arguments.any(["prompt", "task", "message"])),
            is_background,
            is_awaited: is_answered,
            evidence: if is_answered { Evidence::Full } else { Evidence::None },
            ..Dispatch::default()
        };
        let event = log.push(speaker, at, &quote_of(&tool, &dispatch), Kind::Dispatch(Box::new(dispatch)));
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
        log: &mut Log<'_>,
    ) {
        let caller = self.callers.remove(&digest(call)).unwrap_or(Who::Root);
        if let Who::Named(name) = &caller {
            log.see(name, at);
            log.open_calls.entry(name.clone()).and_modify(|open| *open = open.saturating_sub(1));
        }
        for kind in self.budgets.entry(caller.clone()).or_default().spend(content, self.settings) {
            log.push(&caller, at, "tool result", kind);
        }
        let Some(slot) = self.open.remove(call).map(|event| &mut log.events[event]) else { return };
        let Some(Event { speaker, kind: Kind::Dispatch(dispatch), .. }) = slot else { return };
        dispatch.is_awaited = false;
        let has_failed = holder.get("is_error").is_true() || holder.get("status").text() == "error";
        if has_failed && !log.last_seen.contains_key(&dispatch.name) {
            *slot = None;
        } else if has_failed || !dispatch.is_background {
            let speaker = speaker.clone();
            log.push(&speaker, at, "result", Kind::Returned(Who::Id(call.to_owned())));
        }
    }

    /// The events of the words, if they are to be read as text.
    pub fn finish(self, log: &mut Log<'_>) -> Vec<Event> {
        for event in self.open.into_values().filter(|_| self.is_condensed) {
            if let Some(Event { kind: Kind::Dispatch(dispatch), .. }) = &mut log.events[event] {
                dispatch.evidence = Evidence::None;
            }
        }
        let Some(dialogue) = self.dialogue else { return Vec::new() };
        self.heard.into_iter().for_each(|event| log.events[event] = None);
        dialogue.finish()
    }
}
