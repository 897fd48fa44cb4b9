//! The stream-json that several hosts print in Claude Code's envelope, each with tools of its own.

use rustc_hash::FxHashMap;

use crate::json::Json;
use crate::model::{Settings, Transcript};
use crate::transcript::{AgentLog, Answer, FileTurns, OWN, Origin, SessionFile, Turns, content, merge_turns};

/// How a host words its tools.
pub struct Dialect {
    pub call: fn(turns: &mut Turns<'_>, tool: &str, id: &str, input: Json<'_>, at: &Origin<'_>),
    pub answer: fn(text: &str, is_error: bool) -> Answer,
    /// Reads a user message, which may hold the host's notices.
    pub user_text: fn(turns: &mut Turns<'_>, text: &str, at: &Origin<'_>),
}

pub fn read(file: &SessionFile, dialect: &Dialect, settings: &Settings) -> Transcript {
    let (path, mut by_call) = (file.path(), FxHashMap::default());
    let mut agents = vec![Turns::root(path, settings)];
    let (mut session, mut cwd, mut has_ended, mut events) = (None, None, false, 0);
    let mut transcript = file.read(|record| {
        let [kind, uuid, message, parent] =
            record.json.get_many(["type", "uuid", "message", "parent_tool_use_id"]);
        session = session.take().or_else(|| record.json.get("session_id").non_blank_string());
        cwd = cwd.take().or_else(|| record.json.get("cwd").non_blank_string());
        let kind = kind.text();
        if !matches!(&*kind, "user" | "assistant") {
            has_ended |= kind == "result";
            return events;
        }
        has_ended = false;
        let index = parent.non_blank_string().map_or(0, |call| {
            *by_call.entry(call).or_insert_with_key(|call| {
                let mut log = AgentLog::new(path, OWN);
                log.call.clone_from(call);
                agents.push(Turns::new(log, settings));
                agents.len() - 1
            })
        });
        let time = record.json.first_of(["timestamp", "__timestamp"]).non_blank();
        let (time, uuid) = (time.and_then(|time| settings.zone.parse(&time)), uuid.non_blank());
        let (turns, at) = (&mut agents[index], Origin { path, line: record.line, time, id: uuid.as_deref() });
        let before = turns.log.events.len();
        turns.log.note_record(&at);
        match &*kind {
            "assistant" => reply(turns, message, dialect, &at),
            _ => user(turns, message.get("content"), dialect, &at),
        }
        events += turns.log.events.len() - before;
        events + agents.len()
    });
    transcript.session_ids.extend(session);
    (transcript.cwd, transcript.has_ended) = (cwd.map(Into::into), has_ended);
    merge_turns(vec![FileTurns { transcript, agents }])
}

fn reply(turns: &mut Turns<'_>, message: Json<'_>, dialect: &Dialect, at: &Origin<'_>) {
    let content = message.get("content");
    turns.begin_reply(at);
    for text in content::texts(content) {
        turns.say(&text.text(), at);
        turns.end_turn(at);
    }
    for block in content.items().filter(|block| block.get("type").text() == "tool_use") {
        let [tool, id, input] = block.get_many(["name", "id", "input"]);
        (dialect.call)(turns, &tool.text(), &id.text(), input, at);
    }
}

fn user(turns: &mut Turns<'_>, content: Json<'_>, dialect: &Dialect, at: &Origin<'_>) {
    for block in content.items().filter(|block| block.get("type").text() == "tool_result") {
        let [id, result, is_error] = block.get_many(["tool_use_id", "content", "is_error"]);
        let id = id.text();
        turns.count_result(&id, result, at);
        if turns.is_pending(&id) {
            turns.answer(&id, (dialect.answer)(&content::joined(result), is_error.is_true()), at);
        }
    }
    content::texts(content).for_each(|text| (dialect.user_text)(turns, &text.text(), at));
}
