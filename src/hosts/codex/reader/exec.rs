//! `codex exec --json`, which shows the root only, and not every return.

use super::collab::{collaboration, send};
use crate::base::text;
use crate::json::Json;
use crate::model::{AgentRef, Dispatch, Settings, Transcript};
use crate::transcript::{AgentLog, DispatchState, Origin, ParsedFile, SessionFile, merge_files};

pub fn read_exec(file: &SessionFile, settings: &Settings) -> Transcript {
    let (mut log, mut threads) = (AgentLog::new(file.path(), AgentRef::Root), Vec::new());
    let mut transcript = file.read(|record| {
        let [kind, thread, item] = record.json.get_many(["type", "thread_id", "item"]);
        // Items are numbered from 0 in every run, so their ids tell nothing apart.
        let at = Origin { path: file.path(), line: record.line, time: None, id: None };
        match &*kind.text() {
            "thread.started" => threads.extend(thread.non_blank_string()),
            "item.completed" => take_item(&mut log, item, &at, settings),
            _ => {}
        }
        log.events.len() + threads.len()
    });
    transcript.session_ids = threads;
    merge_files(vec![ParsedFile { transcript, logs: vec![log] }])
}

fn take_item(log: &mut AgentLog, item: Json<'_>, at: &Origin<'_>, settings: &Settings) {
    match &*item.first_of(["type", "item_type"]).text() {
        "agent_message" | "assistant_message" => log.add_words(&item.get("text").text(), at, settings),
        "command_execution" => log.count_result(item.get("aggregated_output"), at, settings),
        "mcp_tool_call" => log.count_result(item.get("result").get("content"), at, settings),
        "collab_tool_call" if item.get("status").text() != "failed" => {
            let [tool, prompt] = item.get_many(["tool", "prompt"]).map(Json::text);
            for id in item.get("receiver_thread_ids").items().filter_map(Json::non_blank_string) {
                match &*tool {
                    "spawn_agent" => {
                        let prompt = text::first_line(&prompt);
                        let dispatch = Dispatch { call: id.clone(), id, prompt, ..Dispatch::default() };
                        log.dispatch(&tool, at, dispatch, DispatchState::default());
                    }
                    "send_input" | "followup_task" => _ = send(log, &tool, &id, &prompt, at, settings),
                    _ => {}
                }
            }
            collaboration(log, item, at);
        }
        _ => {}
    }
}
