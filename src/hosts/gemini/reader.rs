//! Reads Gemini CLI's chats. Each file holds one agent, and repeats a message whole each time that it changes.

use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::{self, INFO};
use crate::base::{parallel, paths};
use crate::input::JsonRecord;
use crate::json::Json;
use crate::messages::FormatName;
use crate::model::{Identity, Settings, Transcript};
use crate::transcript::{
    Answer, CallStatus, FileFacts, FileTurns, Format, JsonLayout, Origin, SessionFile, Task, ToolRequest,
    Turns, content, digest, merge_turns,
};

pub static SESSION: Format =
    Format { name: FormatName::HostSession { host: INFO.title }, has_reliable_times: true, read };

/// The id in a file's header. An agent has one of its own.
pub struct SessionId(pub String);

fn read(files: &[SessionFile], settings: &Settings) -> Option<Transcript> {
    // Resuming a document copies it into lines.
    let has_lines = files.iter().any(|file| !file.is_agent && file.layout == JsonLayout::Lines);
    let files: Vec<_> =
        files.iter().filter(|file| !has_lines || file.is_agent || file.layout == JsonLayout::Lines).collect();
    let mut transcript = merge_turns(parallel::map_files(&files, |file| parse_file(file, settings)));
    transcript.cwd = layout::chats_folder(&transcript.path)
        .and_then(|chats| layout::project_root(paths::folder_of(chats)));
    Some(transcript)
}

/// There is no description, so a label is in the agent's type or in the prompt's first line.
pub fn request<'a>(tool: &str, input: Json<'a>, settings: &Settings) -> Option<ToolRequest<'a>> {
    (tool == "invoke_agent" || settings.protocol.is_dispatch_tool(tool)).then(|| {
        let [kind, prompt] = input.get_many(["agent_name", "prompt"]).map(Json::text);
        ToolRequest::Dispatch(Task { kind, description: prompt.clone(), prompt, ..Task::default() })
    })
}

fn parse_file<'a>(file: &'a SessionFile, settings: &'a Settings) -> FileTurns<'a> {
    let (path, id) = (file.path(), file.header::<SessionId>().map(|id| id.0.clone()).unwrap_or_default());
    let identity = Identity { id: id.clone(), ..Identity::default() };
    let turns =
        if file.is_agent { Turns::agent(path, identity, settings) } else { Turns::root(path, settings) };
    let mut reader = Reader {
        file,
        turns,
        facts: FileFacts::default(),
        starts: FxHashMap::default(),
        taken: FxHashSet::default(),
    };
    let transcript = file.read(|record| {
        reader.take(record);
        reader.turns.log.events.len()
    });
    let mut transcript = reader.facts.add_to(transcript);
    transcript.session_ids.extend((!file.is_agent).then_some(id));
    FileTurns { transcript, agents: vec![reader.turns] }
}

struct Reader<'a> {
    file: &'a SessionFile,
    turns: Turns<'a>,
    facts: FileFacts,
    /// By message: the position of its first event.
    starts: FxHashMap<u64, usize>,
    /// The parts of messages and calls that an earlier copy gave.
    taken: FxHashSet<u64>,
}

impl Reader<'_> {
    fn take(&mut self, record: JsonRecord<'_>) {
        let [kind, set, rewind, listed] = record.json.get_many(["type", "$set", "$rewindTo", "messages"]);
        if kind.exists() {
            self.message(record.json, record.line);
        }
        set.get("messages").or(listed).items().for_each(|message| self.message(message, record.line));
        if let Some(&start) = rewind.non_blank().and_then(|id| self.starts.get(&digest(&*id))) {
            self.turns.take_back(start);
        }
    }

    fn is_new(&mut self, part: &str, id: &str) -> bool {
        self.taken.insert(digest((part, id)))
    }

    fn message(&mut self, message: Json<'_>, line: u32) {
        let [kind, id, time, content, tokens, calls] =
            message.get_many(["type", "id", "timestamp", "content", "tokens", "toolCalls"]);
        let (id, time) = (id.text(), self.turns.settings.zone.parse(&time.text()));
        let at = Origin { path: self.file.path(), line, time, id: Some(&id) };
        let is_first = self.is_new("message", &id);
        if is_first {
            self.starts.insert(digest(&*id), self.turns.log.events.len());
            self.turns.log.note_record(&at);
        }
        match &*kind.text() {
            "user" if is_first => self.user(content, &at),
            "gemini" => {
                // An agent returns by a call, and never by ending its turn with words.
                if is_first {
                    self.turns.begin_reply(&at);
                }
                let words = content::joined(content);
                if !words.is_empty() && self.is_new("words", &id) {
                    self.turns.say(&words, &at);
                }
                if tokens.exists() && self.is_new("tokens", &id) {
                    self.turns.add_tokens([tokens.get("total").number()]);
                }
                calls.items().for_each(|call| self.call(call, &at));
            }
            "user" | "info" | "warning" | "error" => {}
            kind => self.facts.note_unknown(kind, &at),
        }
    }

    /// A response here to a call that is still open means that it was refused, or that a resumed session gave it up.
    fn user(&mut self, content: Json<'_>, at: &Origin<'_>) {
        for part in content.items() {
            self.turns.answer(
                &part.get("functionResponse").get("id").text(),
                CallStatus::Cancelled.into(),
                at,
            );
        }
        content::texts(content).for_each(|text| self.turns.prompt(&text.text(), None, at));
    }

    fn call(&mut self, call: Json<'_>, at: &Origin<'_>) {
        let [id, tool, input, status, time] = call.get_many(["id", "name", "args", "status", "timestamp"]);
        let (id, tool, settings) = (id.text(), tool.text(), self.turns.settings);
        if self.is_new("call", &id) {
            self.turns.call(&tool, &id, request(&tool, input, settings), at);
        }
        let status = match &*status.text() {
            "success" if call.get("resultDisplay").get("terminateReason").text() == "ABORTED" => {
                CallStatus::Cancelled
            }
            "success" => CallStatus::Done,
            "error" => CallStatus::Failed,
            "cancelled" => CallStatus::Cancelled,
            _ => return,
        };
        if !self.is_new("result", &id) {
            return;
        }
        let at = Origin { time: settings.zone.parse(&time.text()).or(at.time), id: Some(&id), ..*at };
        self.turns.log.note_record(&at);
        for part in call.get("result").items() {
            self.turns.count_result(&id, part.get("functionResponse").get("response").get("output"), &at);
        }
        self.turns.answer(&id, Answer { agent_id: call.get("agentId").text().into(), ..status.into() }, &at);
        if tool == "complete_task" && status == CallStatus::Done {
            let result = input.get("result");
            self.turns.say(&result.get("response").or(result).text(), &at);
            self.turns.end_turn(&at);
        }
    }
}
