//! Reads CodeBuddy's records. Each file holds one agent.

use super::layout::INFO;
use super::tools;
use crate::base::time::Time;
use crate::base::{parallel, paths};
use crate::hosts::stream;
use crate::input::JsonRecord;
use crate::json::{Index, Json};
use crate::messages::FormatName;
use crate::model::{Identity, Settings};
use crate::transcript::{
    Answer, FileFacts, FileTurns, Format, LineTime, Origin, SessionFile, Turns, content, digest, merge_turns,
};

pub static SESSION: Format = Format {
    name: FormatName::HostSession { host: INFO.title },
    has_reliable_times: true,
    read: |files, settings| Some(merge_turns(parallel::map_files(files, |file| parse_file(file, settings)))),
};

pub static STREAM_JSON: Format = Format {
    name: FormatName::Proper { name: "CodeBuddy Code stream-json" },
    has_reliable_times: false,
    read: |files, settings| Some(stream::read(&files[0], &tools::DIALECT, settings)),
};

/// The records that say nothing of agents.
const OTHER_RECORDS: &[&str] = &[
    "file-history-snapshot",
    "summary",
    "topic",
    "ai-title",
    "custom-title",
    "turn-metrics",
    "goal-result",
    "goal-progress",
    "resend-fork-notice",
];

fn parse_file<'a>(file: &'a SessionFile, settings: &'a Settings) -> FileTurns<'a> {
    let path = file.path();
    let identity = || Identity { id: paths::stem_and_extension(path).0, ..Identity::default() };
    let mut turns =
        if file.is_agent { Turns::agent(path, identity(), settings) } else { Turns::root(path, settings) };
    turns.dates_calls = true;
    let mut reader = Reader { file, turns, facts: FileFacts::default(), reply: None, answers: Vec::new() };
    let transcript = file.read(|record| {
        reader.take(record);
        reader.turns.log.events.len() + reader.answers.len()
    });
    reader.flush_answers(None);
    FileTurns { transcript: reader.facts.add_to(transcript), agents: vec![reader.turns] }
}

struct Reader<'a> {
    file: &'a SessionFile,
    turns: Turns<'a>,
    facts: FileFacts,
    /// A reply's text and its calls are several records with one id.
    reply: Option<u64>,
    /// A result is stamped with its call's time, so it waits for the next record's.
    answers: Vec<(String, Answer, LineTime)>,
}

impl Reader<'_> {
    fn take(&mut self, record: JsonRecord<'_>) {
        let keys = ["type", "id", "timestamp", "role", "providerData", "sessionId", "cwd", "message"];
        let [kind, id, time, role, provider, session, cwd, message] = record.json.get_many(keys);
        let (kind, id, path) = (kind.text(), id.non_blank(), self.file.path());
        let time = time.non_blank().and_then(|time| self.turns.settings.zone.parse(&time));
        let at = Origin { path, line: record.line, time, id: id.as_deref() };
        self.facts.note(if self.file.is_agent { Json::default() } else { session }, cwd);
        self.turns.log.note_record(&at);
        if kind != "function_call_result" {
            self.flush_answers(time);
        }
        if self.file.is_agent && self.turns.log.identity.kind.is_empty() {
            self.turns.log.identity.kind = provider.get("agent").text().into();
        }
        self.turns
            .add_tokens(message.get("usage").get_many(["input_tokens", "output_tokens"]).map(Json::number));
        let flags = provider.get_many(["isMeta", "isCompactInternal", "isCompacted", "isSummary"]);
        match (&*kind, &*role.text()) {
            ("message", _)
                if flags.into_iter().any(Json::is_true) || provider.get("agent").text() == "compact" => {}
            ("message", "assistant") => self.assistant(record.json, provider.get("error"), &at),
            ("message", "user") => {
                let text = content::joined(record.json.get("content"));
                tools::user_text(&mut self.turns, &text, cwd.non_blank().as_deref(), &at);
            }
            ("reasoning", _) => self.continue_reply(&at),
            ("function_call", _) => {
                self.continue_reply(&at);
                let [tool, call, arguments] = record.json.get_many(["name", "callId", "arguments"]);
                let (text, mut index) = (arguments.text(), Index::default());
                tools::call(
                    &mut self.turns,
                    &tool.text(),
                    &call.text(),
                    index.read(&text).or(arguments),
                    &at,
                );
            }
            ("function_call_result", _) => self.result(record.json, provider.get("toolResult"), &at),
            (kind, _) if kind == "message" || OTHER_RECORDS.contains(&kind) => {}
            (kind, _) => self.facts.note_unknown(kind, &at),
        }
    }

    fn continue_reply(&mut self, at: &Origin<'_>) {
        let id = at.id.map(digest);
        if id.is_none() || std::mem::replace(&mut self.reply, id) != id {
            self.turns.begin_reply(at);
        }
    }

    /// With an error, the message's text is the error's and not the agent's.
    fn assistant(&mut self, record: Json<'_>, error: Json<'_>, at: &Origin<'_>) {
        if error.get("message").text().starts_with("Interrupted by user") {
            return self.turns.stop(at);
        }
        self.continue_reply(at);
        if !error.exists() {
            self.turns.say(&content::joined(record.get("content")), at);
        }
        self.turns.end_turn(at);
    }

    fn result(&mut self, record: Json<'_>, details: Json<'_>, at: &Origin<'_>) {
        let [call, output] = record.get_many(["callId", "output"]);
        let call = call.text();
        self.turns.count_result(&call, output.get("text").or(output), at);
        if self.turns.is_pending(&call) {
            let mut answer = tools::answer(&content::joined(output), details.get("error").exists());
            answer.agent_id =
                details.get("subAgent").get("sessionId").non_blank_string().unwrap_or(answer.agent_id);
            self.answers.push((call.into(), answer, LineTime::from(at)));
        }
    }

    fn flush_answers(&mut self, next: Option<Time>) {
        for (call, answer, LineTime { line, .. }) in std::mem::take(&mut self.answers) {
            self.turns.answer(
                &call,
                answer,
                &Origin { path: self.file.path(), line, time: next, id: Some(&call) },
            );
        }
    }
}
