//! The tools that start, address and stop agents, and their results.

use super::notices::{change_of, teammate};
use super::turns::{INTERRUPTED, Turns};
use crate::json::{Index, Json};
use crate::transcript::content::{self, tagged};
use crate::transcript::event::{Dispatch, Evidence, Kind, Who};
use crate::transcript::speech::{self, Origin};
use crate::transcript::stream::{Call, Moment, digest};
use crate::words;

pub enum Pending {
    Dispatch,
    /// With the place of its event, and when it was sent.
    Message(Option<usize>, Moment),
    Stop(String),
    Output(String),
    TeamDelete,
}

/// How a result without structure says that the agent runs on.
const LAUNCHED: [&str; 3] = ["Async agent launched", "Spawned successfully", "Fork started"];

impl Turns<'_> {
    pub fn call(&mut self, tool: &str, id: Json<'_>, input: Json<'_>, at: &Origin<'_>) {
        let task = || teammate(&input.any(["task_id", "agentId", "agent_id", "shell_id"]).text()).to_owned();
        let Some(id) = id.word() else { return };
        let pending = match tool {
            "SendMessage" => self.send(input, &Origin { id: Some(&id), ..*at }),
            "TaskStop" | "KillShell" => Pending::Stop(task()),
            "TaskOutput" | "AgentOutputTool" => Pending::Output(task()),
            "TeamDelete" => Pending::TeamDelete,
            _ if self.settings.protocol.is_dispatch_tool(tool) && !self.stream.calls.contains_key(&*id) => {
                self.dispatch(tool, &id, input, at);
                Pending::Dispatch
            }
            _ => return,
        };
        self.pending.insert(id.into_owned(), pending);
    }

    fn dispatch(&mut self, tool: &str, id: &str, input: Json<'_>, at: &Origin<'_>) {
        let [description, kind, prompt, resume, background] =
            input.pick(["description", "subagent_type", "prompt", "resume", "run_in_background"]);
        let prompt = prompt.text();
        let dispatch = Dispatch {
            call: id.to_owned(),
            id: resume.text().into_owned(),
            name: words::headline(
                &input.any(["name", "agent_id", "agent", "agent_name", "task_name"]).text(),
            ),
            kind: words::headline(&kind.text()),
            description: words::headline(&description.text()),
            prompt: words::headline(&prompt),
            is_background: background.is_true(),
            is_awaited: !background.is_true(),
            evidence: Evidence::Partial,
            ..Dispatch::default()
        };
        let call =
            Call { clue: Some(digest(prompt.trim())), is_resume: !dispatch.id.is_empty(), ..Call::default() };
        self.names.insert(digest(dispatch.name.as_str()));
        self.stream.dispatch(tool, at, dispatch, call);
        self.awaited.push(id.to_owned());
    }

    fn send(&mut self, input: Json<'_>, at: &Origin<'_>) -> Pending {
        let (to, body) = (input.any(["to", "recipient"]).text(), input.any(["message", "content"]));
        let text = body.text();
        let is_plain = matches!(&*input.get("type").text(), "" | "message" | "broadcast") && body.is_string();
        let is_work =
            is_plain && !text.contains("shutdown_request") && speech::is_work(&text, &self.settings.protocol);
        let event = Some(teammate(&to)).filter(|to| !to.is_empty()).map(|to| {
            let mark = self.stream.mark(at, &format!("SendMessage({to}) {}", words::headline(&text)));
            self.stream.push(mark, Kind::Message { to: Who::Id(to.to_owned()), is_work })
        });
        self.stream.hear(&text, at, self.settings);
        Pending::Message(event, Moment::from(at))
    }

    pub fn result(
        &mut self,
        call: &str,
        content: Json<'_>,
        structured: Json<'_>,
        is_error: bool,
        at: &Origin<'_>,
    ) {
        let Some(pending) = self.pending.remove(call) else { return };
        let (text, mut index) = (content::joined(content), Index::default());
        let is_dispatch = matches!(pending, Pending::Dispatch);
        // An agent's own file keeps no structured result, but these tools answer in JSON.
        let structured = if structured.is_object() || is_dispatch { structured } else { index.read(&text) };
        let has_failed = is_error || structured.get("success").is_false();
        match pending {
            Pending::Dispatch => self.dispatch_result(call, &text, structured, is_error, at),
            Pending::Message(Some(event), _) if has_failed => self.stream.events[event] = None,
            _ if has_failed => {}
            Pending::Message(_, Moment { line, time }) => {
                let sent = Origin { line, time, id: Some(call), ..*at };
                self.stream.tell(&sent, "resumed", &structured.get("resumedAgentId").text(), Kind::Resumed);
            }
            Pending::Stop(asked) => {
                let stopped = structured.get("task_id").owned().filter(|id| *id != asked).unwrap_or_default();
                self.stream.tell(at, "TaskStop", &asked, Kind::Stopped);
                self.stream.tell(at, "TaskStop", &stopped, Kind::Stopped);
            }
            Pending::Output(task) => {
                let agent = structured.get("agents").get(&task);
                let status = structured.get("task").or(agent).or(structured).get("status").word();
                let status = status.as_deref().or_else(|| tagged(&text, "<status>", "</status>").next());
                if let Some(change) = status.and_then(change_of) {
                    self.stream.tell(at, "TaskOutput", &task, change);
                }
            }
            Pending::TeamDelete => {
                for call in std::mem::take(&mut self.teammates) {
                    self.stream.tell(at, "TeamDelete", &call, Kind::Stopped);
                }
            }
        }
    }

    fn dispatch_result(
        &mut self,
        id: &str,
        text: &str,
        structured: Json<'_>,
        is_error: bool,
        at: &Origin<'_>,
    ) {
        let Some((dispatch, call)) = self.stream.dispatched(id) else { return };
        let [status, name, tokens] = structured.pick(["status", "name", "totalTokens"]);
        let (status, opening) = (status.text(), text.trim_start());
        call.is_teammate =
            status == "teammate_spawned" || (status.is_empty() && opening.starts_with(LAUNCHED[1]));
        let is_launch = match &*status {
            _ if is_error => false,
            "" => dispatch.is_background || LAUNCHED.iter().any(|words| opening.starts_with(words)),
            status => call.is_teammate || status.ends_with("_launched"),
        };
        let agent_id = structured.any(["agentId", "teammate_id", "agent_id"]).owned();
        if let Some(agent_id) = agent_id.or_else(|| id_in(text, is_launch).filter(|_| !structured.exists())) {
            dispatch.id = agent_id;
        }
        if let Some(name) = name.owned().filter(|_| call.is_teammate) {
            dispatch.name = name;
        }
        dispatch.is_awaited = false;
        dispatch.is_background = is_launch;
        dispatch.tokens = tokens.number();
        if status == "remote_launched" {
            dispatch.evidence = Evidence::None;
        }
        if is_launch {
            self.teammates.extend(call.is_teammate.then(|| id.to_owned()));
            return;
        }
        call.is_doubtful = is_error && call.progress.is_none() && (dispatch.id.is_empty() || call.is_resume);
        call.ended = at.time;
        let is_interrupted = opening.starts_with(INTERRUPTED)
            || (is_error && opening.starts_with("The user doesn't want"))
            || matches!(&*status, "killed" | "stopped");
        self.stream.tell(at, "result", id, if is_interrupted { Kind::Stopped } else { Kind::Returned });
    }
}

/// The id on a line of its own: near the start of a launch, and after the agent's report otherwise.
fn id_in(text: &str, is_launch: bool) -> Option<String> {
    let mut ids = text.lines().filter_map(|line| {
        line.strip_prefix("agentId: ").or_else(|| line.strip_prefix("agent_id: "))?.split_whitespace().next()
    });
    if is_launch { ids.next() } else { ids.next_back() }.map(str::to_owned)
}
