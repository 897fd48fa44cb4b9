//! The tools that start, address and stop agents, and their results.

use std::path::PathBuf;

use super::agent::{AgentReader, INTERRUPTED, PendingCall};
use super::notices::{change_of, teammate};
use super::workflows::Workflow;
use crate::base::text;
use crate::hosts::claude::meta::FORKED_SKILL;
use crate::json::{Index, Json};
use crate::model::{AgentRef, Dispatch, EventKind, Evidence};
use crate::transcript::{DispatchState, LineTime, Origin, Phase, content, digest, marker_events, tagged};

/// How a result without structure says that the agent runs on.
const LAUNCHED: [&str; 3] = ["Async agent launched", "Spawned successfully", "Fork started"];

impl AgentReader<'_> {
    pub fn call(&mut self, tool: &str, id: Json<'_>, input: Json<'_>, at: &Origin<'_>) {
        let task =
            || teammate(&input.first_of(["task_id", "agentId", "agent_id", "shell_id"]).text()).to_owned();
        let Some(id) = id.non_blank() else { return };
        let pending = match tool {
            "SendMessage" => self.send(input, &Origin { id: Some(&id), ..*at }),
            "TaskStop" | "KillShell" => PendingCall::Stop(task()),
            "TaskOutput" | "AgentOutputTool" => PendingCall::Output(task()),
            "TeamCreate" => PendingCall::TeamCreate(LineTime::from(at)),
            "TeamDelete" => PendingCall::TeamDelete,
            "Bash" | "PowerShell"
                if self.records_shell_ends == Some(true) && input.get("run_in_background").is_true() =>
            {
                PendingCall::Shell(text::first_line(&input.get("command").text()), LineTime::from(at))
            }
            "Workflow" => PendingCall::Workflow(LineTime::from(at)),
            "SubagentHandback" | "StructuredOutput" => PendingCall::Handback,
            "Skill" if !self.log.calls.contains_key(&*id) => self.skill(&id, input, at),
            _ if self.settings.protocol.is_dispatch_tool(tool) && !self.log.calls.contains_key(&*id) => {
                self.dispatch(tool, &id, input, at);
                PendingCall::Dispatch
            }
            _ => return,
        };
        self.pending.insert(id.into_owned(), pending);
    }

    fn dispatch(&mut self, tool: &str, id: &str, input: Json<'_>, at: &Origin<'_>) {
        let [description, kind, prompt, resume, background] =
            input.get_many(["description", "subagent_type", "prompt", "resume", "run_in_background"]);
        let prompt = prompt.text();
        let dispatch = Dispatch {
            call: id.to_owned(),
            id: resume.text().into_owned(),
            name: text::first_line(
                &input.first_of(["name", "agent_id", "agent", "agent_name", "task_name"]).text(),
            ),
            kind: text::first_line(&kind.text()),
            description: text::first_line(&description.text()),
            prompt: text::first_line(&prompt),
            briefing: self.settings.protocol.briefing(&prompt),
            is_background: background.is_true(),
            is_awaited: !background.is_true(),
            evidence: Evidence::Partial,
            ..Dispatch::default()
        };
        let call = DispatchState {
            match_key: Some(digest(prompt.trim())),
            is_resume: !dispatch.id.is_empty(),
            ..DispatchState::default()
        };
        self.names.insert(digest(dispatch.name.as_str()));
        self.log.dispatch(tool, at, dispatch, call);
        self.awaited.push(id.to_owned());
    }

    fn skill(&mut self, id: &str, input: Json<'_>, at: &Origin<'_>) -> PendingCall {
        let dispatch = Dispatch {
            call: id.to_owned(),
            description: format!("/{}", text::first_line(&input.get("skill").text())),
            is_awaited: true,
            evidence: Evidence::Partial,
            ..Dispatch::default()
        };
        let state = DispatchState {
            match_key: Some(digest(FORKED_SKILL)),
            is_unconfirmed: true,
            ..DispatchState::default()
        };
        self.log.dispatch("Skill", at, dispatch, state);
        self.awaited.push(id.to_owned());
        PendingCall::Skill
    }

    fn send(&mut self, input: Json<'_>, at: &Origin<'_>) -> PendingCall {
        let (to, body) = (input.first_of(["to", "recipient"]).text(), input.first_of(["message", "content"]));
        let request = if body.is_object() { body } else { input };
        let approves = request.get("type").text() == "shutdown_response" && request.get("approve").is_true();
        // A lead that approves one by mistake is resumed later, and goes on.
        if approves && !self.log.is_root() {
            return PendingCall::ApproveShutdown;
        }
        let text = body.text();
        let is_plain = matches!(&*input.get("type").text(), "" | "message" | "broadcast") && body.is_string();
        let is_work = is_plain
            && !text.contains("shutdown_request")
            && marker_events::is_work(&text, &self.settings.protocol);
        let event = Some(teammate(&to)).filter(|to| !to.is_empty()).map(|to| {
            let written = format!("SendMessage({to}) {}", text::first_line(&text));
            let site = self.log.site(at, &written, &written);
            self.log.push(site, EventKind::Message { to: AgentRef::Id(to.to_owned()), is_work })
        });
        if request.get("type").text() == "shutdown_request" || text.contains("shutdown_request") {
            self.shutdown_asked(teammate(&to), at);
        }
        self.log.add_words(&text, at, self.settings);
        PendingCall::Message(event, LineTime::from(at))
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
        let is_dispatch = matches!(pending, PendingCall::Dispatch);
        // An agent's own file keeps no structured result, but these tools answer in JSON.
        let structured = if structured.is_object() || is_dispatch { structured } else { index.read(&text) };
        let has_failed = is_error || structured.get("success").is_false();
        match pending {
            PendingCall::Dispatch => self.dispatch_result(call, &text, structured, is_error, at),
            PendingCall::Skill if structured.get("status").text() == "forked" => {
                self.dispatch_result(call, &text, structured, is_error, at)
            }
            PendingCall::Skill => {
                self.log.dispatched(call).into_iter().for_each(|(_, state)| state.ended = at.time)
            }
            PendingCall::Message(Some(event), _) if has_failed => self.log.events[event] = None,
            PendingCall::TeamDelete if has_failed => self.deletion_refused(&text, at),
            // A command that cannot be stopped has ended already.
            PendingCall::Stop(task) if has_failed => self.task_ended(&task, at),
            _ if has_failed => {}
            PendingCall::Shell(command, LineTime { line, time }) => {
                self.shell_started(command, &text, &Origin { line, time, id: Some(call), ..*at })
            }
            PendingCall::Message(_, LineTime { line, time }) => {
                let sent = Origin { line, time, id: Some(call), ..*at };
                self.log.push_state_change(
                    &sent,
                    "resumed",
                    &structured.get("resumedAgentId").text(),
                    EventKind::Resumed,
                );
            }
            PendingCall::Workflow(called) => {
                self.workflows.extend(Workflow::launched(called, &text, structured))
            }
            PendingCall::Handback => self.log.phase = Phase::Idle(LineTime::from(at)),
            PendingCall::ApproveShutdown => {
                self.has_shut_down = true;
                self.log.close(LineTime::from(at));
            }
            PendingCall::Stop(asked) => {
                let stopped = structured
                    .get("task_id")
                    .non_blank_string()
                    .filter(|id| *id != asked)
                    .unwrap_or_default();
                self.task_ended(&asked, at);
                self.log.push_state_change(at, "TaskStop", &asked, EventKind::Stopped);
                self.log.push_state_change(at, "TaskStop", &stopped, EventKind::Stopped);
            }
            PendingCall::Output(task) => {
                let agent = structured.get("agents").get(&task);
                let status = structured.get("task").or(agent).or(structured).get("status").non_blank();
                let status = status.as_deref().or_else(|| tagged(&text, "<status>", "</status>").next());
                if let Some(change) = status.and_then(change_of) {
                    self.log.push_state_change(at, "TaskOutput", &task, change);
                    self.task_ended(&task, at);
                }
            }
            PendingCall::TeamCreate(LineTime { line, time }) => {
                let site =
                    self.log.site(&Origin { line, time, id: Some(call), ..*at }, "TeamCreate", "TeamCreate");
                self.log.push(site, EventKind::TeamCreated);
            }
            PendingCall::TeamDelete => {
                for call in std::mem::take(&mut self.teammates) {
                    self.log.push_state_change(at, "TeamDelete", &call, EventKind::Closed);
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
        let Some((dispatch, call)) = self.log.dispatched(id) else { return };
        let [status, name, tokens] = structured.get_many(["status", "name", "totalTokens"]);
        let (status, opening) = (status.text(), text.trim_start());
        call.is_teammate =
            status == "teammate_spawned" || (status.is_empty() && opening.starts_with(LAUNCHED[1]));
        let is_launch = match &*status {
            _ if is_error => false,
            "" => dispatch.is_background || LAUNCHED.iter().any(|words| opening.starts_with(words)),
            "forked" => structured.get("background").is_true(),
            status => call.is_teammate || status.ends_with("_launched"),
        };
        let agent_id = structured.first_of(["agentId", "teammate_id", "agent_id"]).non_blank_string();
        if let Some(agent_id) = agent_id.or_else(|| id_in(text, is_launch).filter(|_| !structured.exists())) {
            dispatch.id = agent_id;
        }
        if let Some(name) = name.non_blank_string().filter(|_| call.is_teammate) {
            dispatch.name = name;
        }
        dispatch.is_awaited = false;
        dispatch.is_background = is_launch;
        dispatch.tokens = tokens.number();
        dispatch.close_tool = call.is_teammate.then_some("SendMessage");
        dispatch.worktree = structured.get("worktreePath").non_blank_string().map(PathBuf::from);
        if status == "remote_launched" {
            dispatch.evidence = Evidence::None;
        }
        if is_launch {
            call.is_unconfirmed = false;
            self.teammates.extend(call.is_teammate.then(|| id.to_owned()));
            self.in_process
                .extend((structured.get("tmux_pane_id").text() == "in-process").then(|| id.to_owned()));
            // The queue is written at once and the conversation later, so a notice can lie above its dispatch.
            if let Some((time, change)) = self.early_notices.remove(&dispatch.id).filter(|_| !call.is_resume)
            {
                self.log.push_state_change(&Origin { time, ..*at }, "notification", id, change);
            }
            return;
        }
        call.is_unconfirmed =
            is_error && call.progress.is_none() && (dispatch.id.is_empty() || call.is_resume);
        call.ended = at.time;
        let is_interrupted = opening.starts_with(INTERRUPTED)
            || (is_error && opening.starts_with("The user doesn't want"))
            || matches!(&*status, "killed" | "stopped");
        self.log.push_state_change(
            at,
            "result",
            id,
            if is_interrupted { EventKind::Stopped } else { EventKind::Returned },
        );
        self.told(
            id,
            if is_error {
                "failed"
            } else if status.is_empty() {
                "completed"
            } else {
                &status
            },
            text,
            at,
        );
    }
}

/// The id on a line of its own: near the start of a launch, and after the agent's report otherwise.
fn id_in(text: &str, is_launch: bool) -> Option<String> {
    let mut ids = text.lines().filter_map(|line| {
        line.strip_prefix("agentId: ").or_else(|| line.strip_prefix("agent_id: "))?.split_whitespace().next()
    });
    if is_launch { ids.next() } else { ids.next_back() }.map(str::to_owned)
}
