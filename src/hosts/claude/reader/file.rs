//! `FileReader`: sorts one file's records into the logs of the agents that wrote them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::agent::AgentReader;
use super::clues;
use super::workflows::Workflow;
use crate::base::paths;
use crate::hosts::claude::meta::{FORKED_SKILL, Meta};
use crate::hosts::claude::teammate::Teammate;
use crate::input::JsonRecord;
use crate::json::Json;
use crate::messages::FormatName;
use crate::model::{AgentRef, Identity, Settings, Transcript};
use crate::transcript::{AgentLog, OWN, Origin, ParsedFile, Provenance, SessionFile, content, digest};

pub const STREAM_JSON_NAME: FormatName = FormatName::Proper { name: "Claude Code stream-json" };

pub struct FileReader<'a> {
    file: &'a SessionFile,
    pub settings: &'a Settings,
    /// The first is the file's own agent, or the root.
    pub agents: Vec<AgentReader<'a>>,
    /// Which inline agent an agent id, a call or a record's uuid belongs to.
    inline: FxHashMap<u64, usize>,
    /// In stream-json: which agent made each call, and which call started each task.
    pub callers: FxHashMap<String, usize>,
    pub tasks: FxHashMap<String, String>,
    seen: FxHashSet<u64>,
    session_ids: Vec<String>,
    cwd: Option<String>,
    events: usize,
    has_ended: bool,
    is_stopped: bool,
    is_forked_skill: bool,
}

const KEYS: [&str; 11] = [
    "type",
    "uuid",
    "timestamp",
    "message",
    "isSidechain",
    "sessionId",
    "cwd",
    "toolUseResult",
    "isMeta",
    "isCompactSummary",
    "isApiErrorMessage",
];

impl<'a> FileReader<'a> {
    pub fn new(file: &'a SessionFile, settings: &'a Settings) -> Self {
        let mut log = AgentLog::new(file.path(), if file.is_agent { OWN } else { AgentRef::Root });
        let meta = if file.is_agent { Meta::beside(file.path()) } else { Meta::default() };
        log.has_own_file = file.is_agent;
        log.is_background = meta.is_background;
        log.read_without_parent = !(meta.call.is_empty() && meta.identity.description.is_empty());
        // A teammate in a pane has no meta file. It is linked by its name, since its id is used again with the name.
        let teammate = file
            .header::<Teammate>()
            .filter(|_| file.is_agent)
            .map(|teammate| Identity { name: teammate.name.clone(), ..Identity::default() });

        log.identity = teammate.unwrap_or(meta.identity);
        (log.call, log.worktree) = (meta.call, meta.worktree);
        Self {
            file,
            settings,
            agents: vec![AgentReader::new(log, settings)],
            inline: FxHashMap::default(),
            callers: FxHashMap::default(),
            tasks: FxHashMap::default(),
            seen: FxHashSet::default(),
            session_ids: Vec::new(),
            cwd: None,
            events: 0,
            has_ended: false,
            is_stopped: meta.is_stopped,
            is_forked_skill: meta.is_forked_skill,
        }
    }

    /// Returns how many events and agents the file has given.
    pub fn take(&mut self, record: JsonRecord<'_>) -> usize {
        let json = record.json;
        let [
            kind,
            uuid,
            mut time,
            message,
            sidechain,
            mut session,
            cwd,
            mut result,
            meta,
            summary,
            api_error,
        ] = json.get_many(KEYS);
        let (kind, uuid) = (kind.text(), uuid.non_blank());
        let is_message = matches!(&*kind, "user" | "assistant");
        let mut parent_call = Json::default();
        if self.file.format.name == STREAM_JSON_NAME {
            let written;
            [session, result, parent_call, written] =
                json.get_many(["session_id", "tool_use_result", "parent_tool_use_id", "written_at"]);
            time = time.or(written);
            self.has_ended = kind == "result" || (self.has_ended && !is_message && kind != "system");
        }
        if is_message && uuid.is_some() && !self.seen.insert(digest((&uuid, time.raw(), message.raw().len())))
        {
            return self.events;
        }
        self.note_session(session, cwd);
        let time = time.non_blank().and_then(|time| self.settings.zone.parse(&time));
        let at = Origin { path: self.file.path(), line: record.line, time, id: uuid.as_deref() };
        let index = match parent_call.non_blank() {
            Some(call) => self.agent_of_call(&call),
            None if sidechain.is_true() && !self.file.is_agent => self.agent_of_sidechain(json, &at),
            None => 0,
        };
        let agent = &mut self.agents[index];
        if self.file.is_agent && agent.log.identity.id.is_empty() {
            agent.log.identity.id = json.get("agentId").text().into_owned();
        }
        if !agent.log.is_root() && agent.records_shell_ends.is_none() {
            agent.records_shell_ends = Some(clues::records_shell_ends(&json.get("version").text()));
        }
        let before = agent.log.events.len();
        agent.log.note_record(&at);
        match &*kind {
            "user" | "assistant" if summary.is_true() => {}
            "assistant" if api_error.is_true() => agent.log.fail(&content::joined(message.get("content"))),
            "assistant" if meta.is_true() => {}
            "assistant" => agent.assistant(message, &at),
            "user" => {
                let is_aside = meta.is_true() && !json.get("origin").exists();
                agent.user(message.get("content"), result, is_aside, cwd, &at);
            }
            "queue-operation" => agent.queue(json, &at),
            "attachment" => agent.attachment(json.get("attachment"), &at),
            "progress" => agent.progress(json, &at),
            _ => {}
        }
        self.events += agent.log.events.len() - before;
        if self.file.format.name == STREAM_JSON_NAME {
            self.note_callers(index, before);
            self.events += usize::from(kind == "system" && self.task(json, &at));
        }
        self.events
    }

    fn note_session(&mut self, session: Json<'_>, cwd: Json<'_>) {
        let session = session.text();
        if !session.is_empty() && self.session_ids.last().is_none_or(|last| *last != session) {
            self.session_ids.push(session.into_owned());
            self.events += 1;
        }
        if self.cwd.is_none() {
            self.cwd = cwd.non_blank_string();
        }
    }

    fn add_agent(&mut self) -> usize {
        self.agents.push(AgentReader::new(AgentLog::new(self.file.path(), OWN), self.settings));
        self.events += 1;
        self.agents.len() - 1
    }

    pub fn agent_of_call(&mut self, call: &str) -> usize {
        self.inline.get(&digest(call)).copied().unwrap_or_else(|| {
            let index = self.add_agent();
            self.agents[index].log.call = call.to_owned();
            self.inline.insert(digest(call), index);
            index
        })
    }

    fn agent_of_sidechain(&mut self, record: Json<'_>, at: &Origin<'_>) -> usize {
        let [agent_id, parent, before_compaction] =
            record.get_many(["agentId", "parentUuid", "logicalParentUuid"]);
        let known = agent_id.or(parent).or(before_compaction).non_blank();
        let index = known.and_then(|key| self.inline.get(&digest(&*key)).copied()).unwrap_or_else(|| {
            let index = self.add_agent();
            self.agents[index].log.identity.id = agent_id.text().into_owned();
            index
        });
        self.inline.extend(agent_id.non_blank().as_deref().or(at.id).map(|key| (digest(key), index)));
        index
    }

    pub fn finish(mut self, mut transcript: Transcript) -> (ParsedFile, Vec<Workflow>) {
        let workflows = std::mem::take(&mut self.agents[0].workflows);
        transcript.session_ids = self.session_ids;
        transcript.cwd = self.cwd.map(Into::into);
        transcript.first_prompt = self.agents[0].first_prompt.take();
        transcript.has_ended = self.has_ended;
        let mut logs: Vec<AgentLog> = self.agents.into_iter().map(|agent| agent.log).collect();
        let own = &mut logs[0];
        own.read_without_parent |= self.file.candidate.provenance == Provenance::Named
            && !own.events.is_empty()
            && !own.identity.id.contains("compact");
        if self.file.is_agent
            && own.read_without_parent
            && own.identity.id.is_empty()
            && own.identity.name.is_empty()
        {
            own.identity.id = paths::stem_and_extension(self.file.path()).0;
        }
        if self.is_forked_skill {
            own.match_key = Some(digest(FORKED_SKILL));
        }
        if self.is_stopped {
            own.stop(own.last);
        }
        logs.iter_mut().for_each(AgentLog::finish);
        (ParsedFile { transcript, logs }, workflows)
    }
}
