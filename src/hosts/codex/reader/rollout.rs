//! One agent's rollout: its words, its turns, and what it is told of its children.

use rustc_hash::{FxHashMap, FxHashSet};

use super::collab::{collaboration, report_status};
use super::inherited::ParentRecords;
use crate::base::text;
use crate::base::time::Time;
use crate::hosts::codex::header::{Header, last_segment};
use crate::input::JsonRecord;
use crate::json::{Index, Json};
use crate::model::{AgentRef, EventKind, Settings, Transcript};
use crate::transcript::{
    AgentLog, LineTime, OWN, Origin, ParsedFile, Phase, SessionFile, content, digest, marker_events, tagged,
};

pub enum PendingCall {
    Spawn,
    Wait,
    /// The position of an event that is taken back if the call fails.
    Attempt(Option<usize>),
    Resume(String, Option<usize>),
}

pub struct RolloutReader<'a> {
    file: &'a SessionFile,
    pub header: Header,
    pub settings: &'a Settings,
    pub log: AgentLog,
    /// Calls of the agent tools whose outputs are still to come.
    pub pending: FxHashMap<String, PendingCall>,
    /// The latest dispatch under each of its children's names.
    pub children: FxHashMap<String, String>,
    /// Set until the agent's first record of its own.
    parent_records: Option<&'a ParentRecords>,
    began: Option<Time>,
    seen: FxHashSet<u64>,
    first_prompt: Option<String>,
    /// Older rollouts do not record where a turn starts and ends.
    marks_turns: bool,
    /// Some rollouts do not record that a child has completed.
    marks_returns: bool,
}

impl<'a> RolloutReader<'a> {
    pub fn new(
        file: &'a SessionFile,
        parent_records: Option<&'a ParentRecords>,
        settings: &'a Settings,
    ) -> Self {
        let header = file.header::<Header>().cloned().unwrap_or_default();
        let mut log = AgentLog::new(file.path(), if file.is_agent { OWN } else { AgentRef::Root });
        log.identity = header.identity.clone();
        log.match_key =
            header.is_spawned.then(|| digest((&*header.parent, last_segment(&header.agent_path))));
        log.read_without_parent = header.is_spawned;
        log.has_own_file = file.is_agent;
        log.keeps_times = false;
        Self {
            file,
            header,
            settings,
            log,
            pending: FxHashMap::default(),
            children: FxHashMap::default(),
            parent_records,
            began: None,
            seen: FxHashSet::default(),
            first_prompt: None,
            marks_turns: false,
            marks_returns: false,
        }
    }

    /// Returns how many events the file has given.
    pub fn take(&mut self, record: JsonRecord<'_>) -> usize {
        let [envelope, payload, time, ordinal] =
            record.json.get_many(["type", "payload", "timestamp", "ordinal"]);
        let time = time.non_blank().and_then(|time| self.settings.zone.parse(&time));
        let (envelope, item) = if payload.is_object() {
            (envelope.text(), payload)
        } else {
            ("response_item".into(), record.json)
        };
        let [kind, id, call] = item.get_many(["type", "id", "call_id"]);
        let id = call.or(id).non_blank();
        let at = Origin { path: self.file.path(), line: record.line, time, id: id.as_deref() };
        self.log.note_record(&at);
        self.began = self.began.or(time);
        let ordinal = ordinal.number().unwrap_or(u64::from(record.line.saturating_sub(1)));
        let is_inherited = (self.file.is_agent
            && self.header.first_own_ordinal.is_some_and(|first| ordinal < first))
            || self.parent_records.is_some_and(|parent_records| parent_records.had(item, self.began));
        match &*envelope {
            _ if is_inherited => {}
            "response_item" => self.response(&kind.text(), item, &at),
            "event_msg" => self.event(&kind.text(), item, &at),
            "token_usage_record" => self.count_tokens(item.get("thread_token_usage")),
            _ => {}
        }
        self.log.events.len()
    }

    fn count_tokens(&mut self, usage: Json<'_>) {
        self.log.tokens = usage.get("total_tokens").number().or(self.log.tokens);
    }

    fn response(&mut self, kind: &str, item: Json<'_>, at: &Origin<'_>) {
        match kind {
            "message" => self.message(item, at),
            "function_call" | "custom_tool_call" | "local_shell_call" => {
                self.parent_records = None;
                if self.marks_turns {
                    self.log.resume(at);
                }
                self.log.phase = Phase::Working;
                self.call(item, at);
            }
            "function_call_output" | "custom_tool_call_output" => {
                let output = item.get("output");
                let output = output.get("content").or(output);
                self.log.count_result(output, at, self.settings);
                self.output(output, at);
            }
            "agent_message" => {
                let [author, content] = item.get_many(["author", "content"]);
                // This can wait in a mailbox, so it counts only where the rollout has nothing more exact.
                if !self.marks_returns && content::joined(content).starts_with("Message Type: FINAL_ANSWER") {
                    let target = self.resolve(&author.text());
                    self.log.push_state_change(at, "final answer", &target, EventKind::Returned);
                }
            }
            _ => {}
        }
    }

    fn message(&mut self, item: Json<'_>, at: &Origin<'_>) {
        let [role, content, phase] = item.get_many(["role", "content", "phase"]);
        if at.id.is_some() && !self.seen.insert(digest((at.id, content.raw().len()))) {
            return;
        }
        match &*role.text() {
            "assistant" => {
                self.parent_records = None;
                self.log.add_words(&content::joined(content), at, self.settings);
                let phase = phase.text();
                if phase == "final_answer" || (!self.marks_turns && phase != "commentary") {
                    self.log.phase = Phase::Idle(LineTime::from(at));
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
            let target = self.resolve(&notice.first_of(["agent_id", "agent_path"]).text());
            report_status(&mut self.log, &target, notice.get("status"), at);
        }
        if text.starts_with('<') || text.starts_with("# AGENTS.md") {
            return;
        }
        if self.log.is_root() {
            self.log.extend(marker_events::lead_command(
                text,
                at,
                self.header.cwd.as_deref(),
                &self.settings.protocol,
            ));
            self.first_prompt.get_or_insert_with(|| text::first_line(text));
        } else if !self.marks_turns {
            self.log.resume(at);
        }
    }

    fn event(&mut self, kind: &str, event: Json<'_>, at: &Origin<'_>) {
        match kind {
            "task_started" | "turn_started" => {
                self.marks_turns = true;
                self.log.resume(at);
            }
            "task_complete" | "turn_complete" => self.log.phase = Phase::Idle(LineTime::from(at)),
            // A fork's history ends in its parent's unfinished turn, marked as aborted.
            "turn_aborted" if self.parent_records.is_some() && self.header.is_fork() && !self.marks_turns => {
            }
            "turn_aborted" => self.log.stop(LineTime::from(at)),
            "token_count" => self.count_tokens(event.get("info").get("total_token_usage")),
            "sub_agent_activity" => self.activity(event, at),
            "item_completed" => {
                let item = event.get("item");
                match &*item.get("type").text() {
                    "SubAgentActivity" => self.activity(item, at),
                    "CollabAgentToolCall" => self.collaborate(item, at),
                    _ => {}
                }
            }
            _ => (),
        }
    }

    fn activity(&mut self, item: Json<'_>, at: &Origin<'_>) {
        let (id, thread) = (item.first_of(["id", "event_id"]).text(), item.get("agent_thread_id").text());
        let target =
            if thread.is_empty() { self.resolve(&item.get("agent_path").text()) } else { thread.to_string() };
        let at = Origin { id: Some(&*id).filter(|id| !id.is_empty()), ..*at };
        self.marks_returns |= item.get("kind").text() == "completed";
        match &*item.get("kind").text() {
            "started" => self.started(&id, &thread),
            "completed" => _ = self.log.push_state_change(&at, "completed", &target, EventKind::Returned),
            "interrupted" => _ = self.log.push_state_change(&at, "interrupted", &target, EventKind::Stopped),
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
            collaboration(&mut self.log, item, at);
        }
    }

    pub fn finish(mut self, mut transcript: Transcript) -> ParsedFile {
        let session = if self.file.is_agent { self.header.session } else { self.header.identity.id };
        transcript.session_ids.push(session);
        transcript.cwd = self.header.cwd.map(Into::into);
        transcript.first_prompt = self.first_prompt;
        // A close that never finished closes nothing.
        for call in self.pending.into_values() {
            if let PendingCall::Attempt(Some(event)) = call {
                self.log.events[event].take_if(|event| matches!(event.kind, EventKind::Closed(_)));
            }
        }
        self.log.finish();
        ParsedFile { transcript, logs: vec![self.log] }
    }
}
