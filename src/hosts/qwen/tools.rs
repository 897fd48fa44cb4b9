//! Qwen Code's tools for agents, their results, and its notices of background agents.

use crate::hosts::stream::Dialect;
use crate::json::Json;
use crate::transcript::{Answer, CallStatus, Origin, Task, ToolRequest, Turns, content, tagged};

pub const DISPATCH_TOOLS: &[&str] = &["agent", "task"];

pub static DIALECT: Dialect =
    Dialect { call, answer, user_text: |turns, text, at| user_text(turns, text, None, at) };

pub fn call(turns: &mut Turns<'_>, tool: &str, id: &str, input: Json<'_>, at: &Origin<'_>) {
    let (tool, input) = match tool {
        "tool_call" => (input.get("name").text(), input.get("arguments")),
        _ => (tool.into(), input),
    };
    let target = || input.first_of(["task_id", "to"]).text().into_owned();
    let request = match &*tool {
        "send_message" => Some(ToolRequest::Message {
            to: target(),
            text: input.get("message").text(),
            may_be_work: matches!(&*input.get("type").text(), "" | "message"),
        }),
        "task_stop" => Some(ToolRequest::Stop(target())),
        "team_delete" => Some(ToolRequest::StopAll),
        tool => (DISPATCH_TOOLS.contains(&tool) || turns.settings.protocol.is_dispatch_tool(tool))
            .then(|| ToolRequest::Dispatch(Task::from_input(input))),
    };
    turns.call(&tool, id, request, at);
}

pub fn answer(text: &str, is_error: bool) -> Answer {
    if text.starts_with("Background agent launched") {
        let id = text.lines().find_map(|line| line.strip_prefix("task_id:")?.split_whitespace().next());
        return Answer { agent_id: id.unwrap_or_default().to_owned(), ..CallStatus::Running.into() };
    }
    if is_error { CallStatus::Failed } else { CallStatus::Done }.into()
}

pub fn user_text(turns: &mut Turns<'_>, text: &str, cwd: Option<&str>, at: &Origin<'_>) {
    if !text.trim_start().starts_with("<task-notification>") {
        return turns.prompt(text, cwd, at);
    }
    for notice in tagged(text, "<task-notification>", "</task-notification>") {
        // The agent's report comes after these fields, and may quote anything.
        let fields = content::split(notice, "<result>").map_or(notice, |(fields, _)| fields);
        let agent = tagged(fields, "<task-id>", "</task-id>").next().unwrap_or_default();
        match tagged(fields, "<status>", "</status>").next() {
            Some("completed" | "failed") => turns.notice_of_return(agent, at),
            Some("cancelled") => turns.was_stopped(agent, at),
            _ => {}
        }
    }
}
