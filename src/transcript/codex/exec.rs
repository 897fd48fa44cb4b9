//! `codex exec --json`, which shows the root only, and not every return.

use super::tools::{collaboration, send};
use crate::config::Settings;
use crate::json::Json;
use crate::transcript::event::{Dispatch, Who};
use crate::transcript::member::Member;
use crate::transcript::session::Transcript;
use crate::transcript::speech::Origin;
use crate::transcript::stream::{Call, Stream};
use crate::transcript::weave::{Part, weave};
use crate::words;

pub fn read_exec(member: &Member, settings: &Settings) -> Transcript {
    let (mut stream, mut threads) = (Stream::new(member.path(), Who::Root), Vec::new());
    let mut transcript = member.read(|record| {
        let [kind, thread, item] = record.json.pick(["type", "thread_id", "item"]);
        // Items are numbered from 0 in every run, so their ids tell nothing apart.
        let at = Origin { path: member.path(), line: record.line, time: None, id: None };
        match &*kind.text() {
            "thread.started" => threads.extend(thread.owned()),
            "item.completed" => take_item(&mut stream, item, &at, settings),
            _ => {}
        }
        stream.events.len() + threads.len()
    });
    transcript.session_ids = threads;
    weave(vec![Part { transcript, streams: vec![stream] }])
}

fn take_item(stream: &mut Stream, item: Json<'_>, at: &Origin<'_>, settings: &Settings) {
    match &*item.any(["type", "item_type"]).text() {
        "agent_message" | "assistant_message" => stream.hear(&item.get("text").text(), at, settings),
        "command_execution" => stream.spend(item.get("aggregated_output"), at, settings),
        "mcp_tool_call" => stream.spend(item.get("result").get("content"), at, settings),
        "collab_tool_call" if item.get("status").text() != "failed" => {
            let [tool, prompt] = item.pick(["tool", "prompt"]).map(Json::text);
            for id in item.get("receiver_thread_ids").items().filter_map(Json::owned) {
                match &*tool {
                    "spawn_agent" => {
                        let prompt = words::headline(&prompt);
                        let dispatch = Dispatch { call: id.clone(), id, prompt, ..Dispatch::default() };
                        stream.dispatch(&tool, at, dispatch, Call::default());
                    }
                    "send_input" | "followup_task" => _ = send(stream, &tool, &id, &prompt, at, settings),
                    _ => {}
                }
            }
            collaboration(stream, item, at);
        }
        _ => {}
    }
}
