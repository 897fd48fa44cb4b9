//! `PartReader`: turns one session's messages and their parts into events.

use super::session::time_in;
use crate::base::time::Time;
use crate::json::Json;
use crate::transcript::{Answer, CallStatus, FileFacts, LineTime, Origin, Task, ToolRequest, Turns, tagged};

/// The parts that say nothing of agents.
const OTHER_PARTS: &[&str] = &[
    "reasoning",
    "step-start",
    "step-finish",
    "file",
    "patch",
    "snapshot",
    "agent",
    "retry",
    "compaction",
    "subtask",
];

pub struct PartReader<'a> {
    pub turns: Turns<'a>,
    pub facts: FileFacts,
    message: Message,
    /// A call and its result are one part. The calls of a message run together, so the results come after them all.
    answers: Vec<(String, Answer, LineTime)>,
}

#[derive(Default)]
struct Message {
    /// It stands in for an id, because a fork changes those and keeps this.
    created: Option<Time>,
    role: Role,
    ending: Option<(Ending, LineTime)>,
}

#[derive(Default, Clone, Copy, PartialEq)]
enum Role {
    User,
    #[default]
    Assistant,
    /// A compaction's summary, which retells what was said.
    Summary,
}

enum Ending {
    Returned,
    Aborted,
}

impl<'a> PartReader<'a> {
    pub fn new(mut turns: Turns<'a>) -> Self {
        turns.dates_calls = true;
        Self { turns, facts: FileFacts::default(), message: Message::default(), answers: Vec::new() }
    }

    pub fn message(&mut self, info: Json<'_>, at: &Origin<'_>) {
        self.end_message();
        let [role, summary, finish, error, tokens] =
            info.get_many(["role", "summary", "finish", "error", "tokens"]);
        let (created, completed) = (time_in(info, "created"), time_in(info, "completed"));
        let role = match &*role.text() {
            "user" => Role::User,
            _ if summary.is_true() => Role::Summary,
            _ => Role::Assistant,
        };
        self.turns.log.note_record(&Origin { time: created, ..*at });
        self.message = Message { created, role, ending: None };
        if role == Role::User {
            return;
        }
        self.turns.log.note_record(&Origin { time: completed.or(at.time), ..*at });
        self.turns.begin_reply(&Origin { time: created, ..*at });
        let own = tokens.get_many(["input", "output", "reasoning"]);
        self.turns.add_tokens(
            own.into_iter().chain(tokens.get("cache").get_many(["read", "write"])).map(Json::number),
        );
        let has_finished =
            role == Role::Assistant && !matches!(&*finish.text(), "" | "tool-calls" | "unknown");
        let ending = match &*error.get("name").text() {
            "MessageAbortedError" => Some(Ending::Aborted),
            error => (has_finished || !error.is_empty()).then_some(Ending::Returned),
        };
        self.message.ending =
            ending.map(|ending| (ending, LineTime { line: at.line, time: completed.or(created) }));
    }

    /// `at` has the time of the part's last change, where the store keeps one.
    pub fn part(&mut self, part: Json<'_>, at: &Origin<'_>) {
        let [kind, text, synthetic, state] = part.get_many(["type", "text", "synthetic", "state"]);
        let time = time_in(part, "start").or(time_in(state, "start")).or(self.message.created).or(at.time);
        let id = time.map(|time| time.as_millisecond().to_string());
        // A fork's rows are all stamped with the time of the fork, so that counts only while a part is unfinished.
        let ended = time_in(part, "end").or(time_in(state, "end"));
        let is_open = self.message.role != Role::User
            && self.message.ending.is_none()
            && (state.exists() || text.exists());
        self.turns.log.note_record(&Origin { time: ended.or(at.time.filter(|_| is_open)).or(time), ..*at });
        let at = Origin { time, id: id.as_deref(), ..*at };
        match (&*kind.text(), self.message.role) {
            ("text", Role::Assistant) if !synthetic.is_true() => self.turns.say(&text.text(), &at),
            ("text", Role::User) if synthetic.is_true() => self.notice(&text.text(), &at),
            ("text", Role::User) => self.turns.prompt(&text.text(), self.facts.cwd.as_deref(), &at),
            ("tool", _) => self.tool(part, state, &at),
            (kind, _) if kind == "text" || OTHER_PARTS.contains(&kind) => {}
            (kind, _) => self.facts.note_unknown(kind, &at),
        }
    }

    fn notice(&mut self, text: &str, at: &Origin<'_>) {
        if let Some((agent, "completed" | "error")) = task_tag(text) {
            self.turns.notice_of_return(agent, at);
        }
    }

    fn tool(&mut self, part: Json<'_>, state: Json<'_>, at: &Origin<'_>) {
        let [tool, call] = part.get_many(["tool", "callID"]).map(Json::text);
        let [status, input, output, error, metadata] =
            state.get_many(["status", "input", "output", "error", "metadata"]);
        self.turns.count_result(&call, output, at);
        // The input of a pending call is still being written.
        if status.text() == "pending"
            || !(tool == "task" || self.turns.settings.protocol.is_dispatch_tool(&tool))
        {
            return;
        }
        let agent_id = metadata.get("sessionId").text();
        let is_resume = !agent_id.is_empty() && input.first_of(["task_id", "session_id"]).text() == agent_id;
        let is_background = metadata.get("background").is_true();
        let task = Task { agent_id, is_resume, is_background, ..Task::from_input(input) };
        self.turns.call(&tool, &call, Some(ToolRequest::Dispatch(task)), at);
        let status = match &*status.text() {
            "completed" if task_tag(&output.text()).is_some_and(|(_, state)| state == "running") => {
                CallStatus::Running
            }
            "completed" => CallStatus::Done,
            "error" if matches!(&*error.text(), "Task cancelled" | "Tool execution aborted") => {
                CallStatus::Cancelled
            }
            "error" => CallStatus::Failed,
            _ => return,
        };
        self.answers.push((
            call.into(),
            status.into(),
            LineTime { line: at.line, time: time_in(state, "end") },
        ));
    }

    pub fn end_message(&mut self) {
        let path = self.turns.log.path.clone();
        let origin = |LineTime { line, time }| Origin { path: &path, line, time, id: None };
        self.answers.sort_by_key(|(_, _, ended)| ended.time);
        for (call, answer, ended) in self.answers.drain(..) {
            self.turns.answer(&call, answer, &Origin { id: Some(&call), ..origin(ended) });
        }
        match self.message.ending.take() {
            Some((Ending::Returned, moment)) => self.turns.end_turn(&origin(moment)),
            Some((Ending::Aborted, moment)) => self.turns.stop(&origin(moment)),
            None => {}
        }
    }
}

/// The id and the state in a text that opens `<task id="…" state="…">`.
fn task_tag(text: &str) -> Option<(&str, &str)> {
    let tag = text.strip_prefix("<task ")?.split('>').next()?;
    tagged(tag, "id=\"", "\"").next().zip(tagged(tag, "state=\"", "\"").next())
}
