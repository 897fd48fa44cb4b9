//! One agent's rollout: its words, its turns, and what it is told of its children.

use rustc_hash::{FxHashMap, FxHashSet};

use super::header::{Header, last_segment};
use super::inherited::History;
use super::tools::{Pending, collaboration, report_status};
use crate::config::Settings;
use crate::input::Record;
use crate::json::{Index, Json};
use crate::time::Time;
use crate::transcript::content::{self, tagged};
use crate::transcript::event::{Kind, Who};
use crate::transcript::member::Member;
use crate::transcript::session::Transcript;
use crate::transcript::speech::{self, Origin};
use crate::transcript::stream::{Moment, OWN, Phase, Stream, digest};
use crate::transcript::weave::Part;
use crate::words;

pub struct Rollout<'a> {
    member: &'a Member,
    pub header: Header,
    pub settings: &'a Settings,
    pub stream: Stream,
    /// Calls of the agent tools whose outputs are still to come.
    pub pending: FxHashMap<String, Pending>,
    /// The latest dispatch under each of its children's names.
    pub children: FxHashMap<String, String>,
    /// Until the agent's first words of its own.
    history: Option<&'a History>,
    began: Option<Time>,
    seen: FxHashSet<u64>,
    first_prompt: Option<String>,
    /// Older rollouts do not record where a turn starts and ends.
    marks_turns: bool,
    /// Nor do all record that a child has completed.
    marks_returns: bool,
}

impl<'a> Rollout<'a> {
    pub fn new(member: &'a Member, history: Option<&'a History>, settings: &'a Settings) -> Self {
        let header = member.header.as_deref().cloned().unwrap_or_default();
        let mut stream = Stream::new(member.path(), if member.is_agent { OWN } else { Who::Root });
        stream.identity = header.identity.clone();
        stream.clue = header.is_spawned.then(|| digest((&*header.parent, last_segment(&header.agent_path))));
        stream.stands_alone = header.is_spawned;
        stream.has_own_file = member.is_agent;
        stream.keeps_times = false;
        Self {
            member,
            header,
            settings,
            stream,
            pending: FxHashMap::default(),
            children: FxHashMap::default(),
            history,
            began: None,
            seen: FxHashSet::default(),
            first_prompt: None,
            marks_turns: false,
            marks_returns: false,
        }
    }

    /// Returns how many events the file has given.
    pub fn take(&mut self, record: Record<'_>) -> usize {
        let [envelope, payload, time, ordinal] =
            record.json.pick(["type", "payload", "timestamp", "ordinal"]);
        let time = time.word().and_then(|time| self.settings.zone.parse(&time));
        let (envelope, item) = if payload.is_object() {
            (envelope.text(), payload)
        } else {
            ("response_item".into(), record.json)
        };
        let [kind, id, call] = item.pick(["type", "id", "call_id"]);
        let id = call.or(id).word();
        let at = Origin { path: self.member.path(), line: record.line, time, id: id.as_deref() };
        self.stream.touch(&at);
        self.began = self.began.or(time);
        let ordinal = ordinal.number().unwrap_or(u64::from(record.line.saturating_sub(1)));
        let is_inherited = (self.member.is_agent
            && self.header.first_own_ordinal.is_some_and(|first| ordinal < first))
            || self.history.is_some_and(|history| history.had(item, self.began));
        match &*envelope {
            _ if is_inherited => {}
            "response_item" => self.response(&kind.text(), item, &at),
            "event_msg" => self.event(&kind.text(), item, &at),
            "token_usage_record" => self.count_tokens(item.get("thread_token_usage")),
            _ => {}
        }
        self.stream.events.len()
    }

    fn count_tokens(&mut self, usage: Json<'_>) {
        self.stream.tokens = usage.get("total_tokens").number().or(self.stream.tokens);
    }

    fn response(&mut self, kind: &str, item: Json<'_>, at: &Origin<'_>) {
        match kind {
            "message" => self.message(item, at),
            "function_call" | "custom_tool_call" | "local_shell_call" => {
                self.history = None;
                self.stream.has_turns = true;
                if self.marks_turns {
                    self.stream.wake(at);
                }
                self.stream.phase = Phase::Working;
                self.call(item, at);
            }
            "function_call_output" | "custom_tool_call_output" => {
                let output = item.get("output");
                let output = output.get("content").or(output);
                self.stream.spend(output, at, self.settings);
                self.output(output, at);
            }
            "agent_message" => {
                let [author, content] = item.pick(["author", "content"]);
                // This can wait in a mailbox, so it counts only where the rollout has nothing more exact.
                if !self.marks_returns && content::joined(content).starts_with("Message Type: FINAL_ANSWER") {
                    let target = self.resolve(&author.text());
                    self.stream.tell(at, "final answer", &target, Kind::Returned);
                }
            }
            _ => {}
        }
    }

    fn message(&mut self, item: Json<'_>, at: &Origin<'_>) {
        let [role, content, phase] = item.pick(["role", "content", "phase"]);
        if at.id.is_some() && !self.seen.insert(digest((at.id, content.raw().len()))) {
            return;
        }
        match &*role.text() {
            "assistant" => {
                self.history = None;
                self.stream.has_turns = true;
                self.stream.hear(&content::joined(content), at, self.settings);
                let phase = phase.text();
                if phase == "final_answer" || (!self.marks_turns && phase != "commentary") {
                    self.stream.phase = Phase::Resting(Moment::from(at));
                }
            }
            "user" => content::texts(content).for_each(|text| self.prompt(text.text().trim(), at)),
            _ => {}
        }
    }

    fn prompt(&mut self, text: &str, at: &Origin<'_>) {
        let mut index = Index::default();
        for notice in tagged(text, "<subagent_notification>", "</subagent_notification>") {
            let notice = index.read(notice);
            let target = self.resolve(&notice.any(["agent_id", "agent_path"]).text());
            report_status(&mut self.stream, &target, notice.get("status"), at);
        }
        if text.starts_with('<') || text.starts_with("# AGENTS.md") {
            return;
        }
        if self.stream.is_root() {
            self.stream.extend(speech::lead_command(
                text,
                at,
                self.header.cwd.as_deref(),
                &self.settings.protocol,
            ));
            self.first_prompt.get_or_insert_with(|| words::headline(text));
        } else if !self.marks_turns {
            self.stream.wake(at);
        }
    }

    fn event(&mut self, kind: &str, event: Json<'_>, at: &Origin<'_>) {
        match kind {
            "task_started" | "turn_started" => {
                self.marks_turns = true;
                self.stream.wake(at);
            }
            "task_complete" | "turn_complete" => self.stream.phase = Phase::Resting(Moment::from(at)),
            // A fork's history ends in its parent's unfinished turn, marked as aborted.
            "turn_aborted" if self.history.is_some() && self.header.is_fork() && !self.marks_turns => return,
            "turn_aborted" => self.stream.stop(Moment::from(at)),
            "token_count" => return self.count_tokens(event.get("info").get("total_token_usage")),
            "sub_agent_activity" => return self.activity(event, at),
            "item_completed" => {
                let item = event.get("item");
                match &*item.get("type").text() {
                    "SubAgentActivity" => self.activity(item, at),
                    "CollabAgentToolCall" => self.collaborate(item, at),
                    _ => {}
                }
                return;
            }
            _ => return,
        }
        self.stream.has_turns = true;
    }

    fn activity(&mut self, item: Json<'_>, at: &Origin<'_>) {
        let (id, thread) = (item.any(["id", "event_id"]).text(), item.get("agent_thread_id").text());
        let target =
            if thread.is_empty() { self.resolve(&item.get("agent_path").text()) } else { thread.to_string() };
        let at = Origin { id: Some(&*id).filter(|id| !id.is_empty()), ..*at };
        self.marks_returns |= item.get("kind").text() == "completed";
        match &*item.get("kind").text() {
            "started" => self.started(&id, &thread),
            "completed" => _ = self.stream.tell(&at, "completed", &target, Kind::Returned),
            "interrupted" => _ = self.stream.tell(&at, "interrupted", &target, Kind::Stopped),
            _ => {}
        }
    }

    fn collaborate(&mut self, item: Json<'_>, at: &Origin<'_>) {
        let id = item.get("id").text();
        if item.get("tool").text() == "spawn_agent" {
            let child = item.get("receiver_thread_ids").items().next().unwrap_or_default();
            self.started(&id, &child.text());
        } else if !self.pending.contains_key(&*id) {
            // The tool was called from a script, so no output follows.
            collaboration(&mut self.stream, item, at);
        }
    }

    pub fn finish(mut self, mut transcript: Transcript) -> Part {
        let session = if self.member.is_agent { self.header.session } else { self.header.identity.id };
        transcript.session_ids.push(session);
        transcript.cwd = self.header.cwd.map(Into::into);
        transcript.first_prompt = self.first_prompt;
        self.stream.finish();
        Part { transcript, streams: vec![self.stream] }
    }
}
