//! CodeBuddy's tools for agents, their results, and what team members are sent.

use crate::hosts::stream::Dialect;
use crate::json::{Index, Json};
use crate::transcript::{Answer, CallStatus, Origin, Task, ToolRequest, Turns, tagged};

pub static DIALECT: Dialect =
    Dialect { call, answer, user_text: |turns, text, at| user_text(turns, text, None, at) };

pub fn call(turns: &mut Turns<'_>, tool: &str, id: &str, input: Json<'_>, at: &Origin<'_>) {
    let (tool, input) = match tool {
        "DeferExecuteTool" => (input.get("toolName").text(), input.get("params")),
        _ => (tool.into(), input),
    };
    let request = match &*tool {
        "SendMessage" => Some(ToolRequest::Message {
            to: input.get("recipient").text().into(),
            text: input.get("content").text(),
            may_be_work: matches!(&*input.get("type").text(), "" | "message"),
        }),
        "TaskStop" => Some(ToolRequest::Stop(input.get("task_id").text().into())),
        "TaskOutput" => Some(ToolRequest::Poll(input.get("task_id").text().into())),
        "TeamDelete" => Some(ToolRequest::StopAll),
        _ => turns.settings.protocol.is_dispatch_tool(&tool).then(|| {
            let agent_id = input.get("resume").text();
            ToolRequest::Dispatch(Task {
                is_resume: !agent_id.is_empty(),
                agent_id,
                ..Task::from_input(input)
            })
        }),
    };
    turns.call(&tool, id, request, at);
}

pub fn answer(text: &str, is_error: bool) -> Answer {
    // The fields come first. What follows them may quote anything.
    let field =
        |name: &str| text.lines().take(8).find_map(|line| line.strip_prefix(name)).unwrap_or_default().trim();
    if text.starts_with("Spawned successfully") {
        let (agent_id, address) = (field("task_id:").to_owned(), field("name:").to_owned());
        return Answer { status: CallStatus::Running, agent_id, address };
    }
    let agent_id = text.trim_end().strip_suffix(']').and_then(|text| text.rsplit_once("[Agent ID: "));
    let status = match field("Status:") {
        _ if agent_id.is_some() => CallStatus::Done,
        _ if is_error || text.starts_with("Error: ") || text.starts_with("{\"success\":false") => {
            CallStatus::Failed
        }
        "running" | "pending" => CallStatus::Running,
        "cancelled" | "killed" => CallStatus::Cancelled,
        _ => CallStatus::Done,
    };
    Answer { agent_id: agent_id.map_or("", |(_, id)| id).to_owned(), ..status.into() }
}

pub fn user_text(turns: &mut Turns<'_>, text: &str, cwd: Option<&str>, at: &Origin<'_>) {
    if !text.trim_start().starts_with("<teammate-message ") {
        return turns.prompt(text, cwd, at);
    }
    for message in tagged(text, "<teammate-message ", "</teammate-message>") {
        let (attributes, body) = message.split_once("\">").unwrap_or((message, ""));
        let attribute = |opening| tagged(attributes, opening, "\"").next().unwrap_or_default();
        let (sender, mut index) = (attribute("teammate_id=\""), Index::default());
        let [kind, approve] = index.read(body.trim()).get_many(["type", "approve"]);
        if sender == "system" {
            match attribute("summary=\"").split_once(':').and_then(|(head, _)| head.rsplit_once(' ')) {
                Some((name, "completed" | "failed")) => turns.notice_of_return(name, at),
                Some((name, "cancelled" | "killed")) => turns.was_stopped(name, at),
                _ => {}
            }
        } else if kind.text() == "shutdown_response" && approve.is_true() {
            turns.was_stopped(sender, at);
        } else if !turns.log.is_root() && !kind.exists() {
            turns.prompt(body, None, at);
        }
    }
}
