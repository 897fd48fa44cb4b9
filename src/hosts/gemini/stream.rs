//! Reads Gemini CLI's stream-json, which holds only the root's records.

use super::reader::request;
use crate::json::Json;
use crate::messages::FormatName;
use crate::model::{Settings, Transcript};
use crate::transcript::{
    CallStatus, FileFacts, FileTurns, Format, LineTime, Origin, SessionFile, Turns, merge_turns,
};

pub static STREAM_JSON: Format = Format {
    name: FormatName::Proper { name: "Gemini CLI stream-json" },
    has_reliable_times: true,
    read: |files, settings| Some(read(&files[0], settings)),
};

fn read(file: &SessionFile, settings: &Settings) -> Transcript {
    let (path, mut facts, mut has_ended) = (file.path(), FileFacts::default(), false);
    let mut turns = Turns::root(path, settings);
    // A reply comes in pieces, which may be cut inside a marker.
    let mut reply: Option<(LineTime, String)> = None;
    let say = |turns: &mut Turns<'_>, reply: Option<(LineTime, String)>| {
        let Some((LineTime { line, time }, words)) = reply else { return };
        turns.say(&words, &Origin { path, line, time, id: None });
    };
    let transcript = file.read(|record| {
        let keys = ["type", "timestamp", "role", "content", "tool_id", "status"];
        let [kind, time, role, content, call, status] = record.json.get_many(keys).map(Json::text);
        let at = Origin { path, line: record.line, time: settings.zone.parse(&time), id: None };
        turns.log.note_record(&at);
        has_ended = kind == "result";
        if role != "assistant" {
            say(&mut turns, reply.take());
        }
        match &*kind {
            "init" => facts.note(record.json.get("session_id"), Json::default()),
            "message" if role == "assistant" => {
                turns.begin_reply(&at);
                reply.get_or_insert_with(|| (LineTime::from(&at), String::new())).1.push_str(&content);
            }
            "message" => turns.prompt(&content, None, &at),
            "tool_use" => {
                let tool = record.json.get("tool_name").text();
                turns.call(&tool, &call, request(&tool, record.json.get("parameters"), settings), &at);
            }
            "tool_result" => {
                turns.count_result(&call, record.json.get("output"), &at);
                turns.answer(
                    &call,
                    if status == "success" { CallStatus::Done } else { CallStatus::Failed }.into(),
                    &at,
                );
            }
            "result" | "error" => {}
            kind => facts.note_unknown(kind, &at),
        }
        turns.log.events.len()
    });
    say(&mut turns, reply);
    merge_turns(vec![FileTurns {
        transcript: Transcript { has_ended, ..facts.add_to(transcript) },
        agents: vec![turns],
    }])
}
