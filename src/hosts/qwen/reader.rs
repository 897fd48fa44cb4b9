//! Reads Qwen Code's records. Each file holds one agent.

use super::layout::INFO;
use super::meta::Meta;
use super::tools;
use crate::base::parallel;
use crate::hosts::stream;
use crate::json::Json;
use crate::messages::FormatName;
use crate::model::Settings;
use crate::transcript::{
    CallStatus, FileFacts, FileTurns, Format, Origin, SessionFile, Turns, content, merge_turns,
};

pub static SESSION: Format = Format {
    name: FormatName::HostSession { host: INFO.title },
    has_reliable_times: true,
    read: |files, settings| Some(merge_turns(parallel::map_files(files, |file| parse_file(file, settings)))),
};

pub static STREAM_JSON: Format = Format {
    name: FormatName::Proper { name: "Qwen Code stream-json" },
    has_reliable_times: false,
    read: |files, settings| Some(stream::read(&files[0], &tools::DIALECT, settings)),
};

fn parse_file<'a>(file: &SessionFile, settings: &'a Settings) -> FileTurns<'a> {
    let (path, mut facts) = (file.path(), FileFacts::default());
    let meta = if file.is_agent { Meta::beside(path) } else { Meta::default() };
    let mut turns =
        if file.is_agent { Turns::agent(path, meta.identity, settings) } else { Turns::root(path, settings) };
    (turns.log.call, turns.log.is_background) = (meta.call, meta.is_background);
    let transcript = file.read(|record| {
        let keys = ["type", "uuid", "timestamp", "message", "sessionId", "cwd"];
        let [kind, uuid, time, message, session, cwd] = record.json.get_many(keys);
        let (uuid, parts) = (uuid.non_blank(), message.get("parts"));
        let at =
            Origin { path, line: record.line, time: settings.zone.parse(&time.text()), id: uuid.as_deref() };
        facts.note(session, cwd);
        turns.log.note_record(&at);
        match &*kind.text() {
            "user" => tools::user_text(&mut turns, &content::joined(parts), cwd.non_blank().as_deref(), &at),
            "assistant" => reply(&mut turns, parts, record.json.get("usageMetadata"), &at),
            "tool_result" => {
                results(&mut turns, parts, record.json.get("toolCallResult").get("resultDisplay"), &at)
            }
            // Telemetry, which repeats every reply.
            "system" => {}
            kind => facts.note_unknown(kind, &at),
        }
        turns.log.events.len()
    });
    // An agent that fails or is cancelled writes no last record.
    let (last, updated) = (turns.log.last, settings.zone.parse(&meta.updated));
    let end = Origin { path, line: last.line, time: last.time.max(updated), id: None };
    match &*meta.status {
        // It has been given more work since.
        _ if updated.is_some() && updated < last.time => {}
        "completed" | "failed" => turns.end_turn(&end),
        "cancelled" => turns.stop(&end),
        _ => {}
    }
    FileTurns { transcript: facts.add_to(transcript), agents: vec![turns] }
}

fn reply(turns: &mut Turns<'_>, parts: Json<'_>, usage: Json<'_>, at: &Origin<'_>) {
    turns.begin_reply(at);
    turns.add_tokens([usage.get("totalTokenCount").number()]);
    let text = content::joined(parts);
    if !text.is_empty() {
        turns.say(&text, at);
        turns.end_turn(at);
    }
    for call in parts.items().map(|part| part.get("functionCall")).filter(|call| call.is_object()) {
        let [tool, id, input] = call.get_many(["name", "id", "args"]);
        tools::call(turns, &tool.text(), &id.text(), input, at);
    }
}

fn results(turns: &mut Turns<'_>, parts: Json<'_>, display: Json<'_>, at: &Origin<'_>) {
    for result in parts.items().map(|part| part.get("functionResponse")).filter(|result| result.is_object()) {
        let [id, response] = result.get_many(["id", "response"]);
        let (id, [output, error]) = (id.text(), response.get_many(["output", "error"]));
        turns.count_result(&id, output, at);
        if turns.is_pending(&id) {
            let mut answer = tools::answer(&output.text(), error.exists());
            match &*display.get("status").text() {
                "background" => answer.status = CallStatus::Running,
                "cancelled" => answer.status = CallStatus::Cancelled,
                _ => {}
            }
            turns.answer(&id, answer, at);
        }
    }
}
