//! Sorts one file's records into the streams of the agents that wrote them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::meta::Meta;
use super::turns::Turns;
use crate::config::Settings;
use crate::input::{Record, Standing};
use crate::json::Json;
use crate::transcript::event::Who;
use crate::transcript::member::Member;
use crate::transcript::session::{Format, Transcript};
use crate::transcript::speech::Origin;
use crate::transcript::stream::{OWN, Stream, digest};
use crate::transcript::weave::Part;

pub struct File<'a> {
    member: &'a Member,
    settings: &'a Settings,
    /// The first is the file's own agent, or the root.
    pub agents: Vec<Turns<'a>>,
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
}

const KEYS: [&str; 10] = [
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
];

impl<'a> File<'a> {
    pub fn new(member: &'a Member, settings: &'a Settings) -> Self {
        let mut stream = Stream::new(member.path(), if member.is_agent { OWN } else { Who::Root });
        let meta = if member.is_agent { Meta::beside(member.path()) } else { Meta::default() };
        stream.has_own_file = member.is_agent;
        stream.is_background = meta.is_background;
        stream.stands_alone = !(meta.call.is_empty() && meta.identity.description.is_empty());
        stream.identity = meta.identity;
        stream.call = meta.call;
        Self {
            member,
            settings,
            agents: vec![Turns::new(stream, settings)],
            inline: FxHashMap::default(),
            callers: FxHashMap::default(),
            tasks: FxHashMap::default(),
            seen: FxHashSet::default(),
            session_ids: Vec::new(),
            cwd: None,
            events: 0,
            has_ended: false,
            is_stopped: meta.is_stopped,
        }
    }

    /// Returns how many events and agents the file has given.
    pub fn take(&mut self, record: Record<'_>) -> usize {
        let json = record.json;
        let [kind, uuid, mut time, message, sidechain, mut session, cwd, mut result, meta, summary] =
            json.pick(KEYS);
        let (kind, uuid) = (kind.text(), uuid.word());
        let is_message = matches!(&*kind, "user" | "assistant");
        let mut parent_call = Json::default();
        if self.member.format == Format::ClaudeStream {
            let written;
            [session, result, parent_call, written] =
                json.pick(["session_id", "tool_use_result", "parent_tool_use_id", "written_at"]);
            time = time.or(written);
            self.has_ended = kind == "result" || (self.has_ended && !is_message && kind != "system");
        }
        if is_message && uuid.is_some() && !self.seen.insert(digest((&uuid, time.raw(), message.raw().len())))
        {
            return self.events;
        }
        self.note_session(session, cwd);
        let time = time.word().and_then(|time| self.settings.zone.parse(&time));
        let at = Origin { path: self.member.path(), line: record.line, time, id: uuid.as_deref() };
        let index = match parent_call.word() {
            Some(call) => self.agent_of_call(&call),
            None if sidechain.is_true() && !self.member.is_agent => self.agent_of_sidechain(json, &at),
            None => 0,
        };
        let agent = &mut self.agents[index];
        if self.member.is_agent && agent.stream.identity.id.is_empty() {
            agent.stream.identity.id = json.get("agentId").text().into_owned();
        }
        let before = agent.stream.events.len();
        agent.stream.touch(&at);
        agent.stream.has_turns |= is_message && !meta.is_true();
        match &*kind {
            "user" | "assistant" if summary.is_true() => {}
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
        self.events += agent.stream.events.len() - before;
        if self.member.format == Format::ClaudeStream {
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
            self.cwd = cwd.owned();
        }
    }

    fn add_agent(&mut self) -> usize {
        self.agents.push(Turns::new(Stream::new(self.member.path(), OWN), self.settings));
        self.events += 1;
        self.agents.len() - 1
    }

    pub fn agent_of_call(&mut self, call: &str) -> usize {
        self.inline.get(&digest(call)).copied().unwrap_or_else(|| {
            let index = self.add_agent();
            self.agents[index].stream.call = call.to_owned();
            self.inline.insert(digest(call), index);
            index
        })
    }

    fn agent_of_sidechain(&mut self, record: Json<'_>, at: &Origin<'_>) -> usize {
        let [agent_id, parent, before_compaction] =
            record.pick(["agentId", "parentUuid", "logicalParentUuid"]);
        let known = agent_id.or(parent).or(before_compaction).word();
        let index = known.and_then(|key| self.inline.get(&digest(&*key)).copied()).unwrap_or_else(|| {
            let index = self.add_agent();
            self.agents[index].stream.identity.id = agent_id.text().into_owned();
            index
        });
        self.inline.extend(agent_id.word().as_deref().or(at.id).map(|key| (digest(key), index)));
        index
    }

    pub fn finish(mut self, mut transcript: Transcript) -> Part {
        transcript.session_ids = self.session_ids;
        transcript.cwd = self.cwd.map(Into::into);
        transcript.first_prompt = self.agents[0].first_prompt.take();
        transcript.has_ended = self.has_ended;
        let mut streams: Vec<Stream> = self.agents.into_iter().map(|agent| agent.stream).collect();
        let own = &mut streams[0];
        own.stands_alone |= self.member.candidate.standing == Standing::Named
            && !own.events.is_empty()
            && !own.identity.id.contains("compact");
        if self.is_stopped {
            own.stop(own.last);
        }
        streams.iter_mut().for_each(Stream::finish);
        Part { transcript, streams }
    }
}
