//! `Turns`: one agent's prompts, words and tool calls, as the events of its `AgentLog`.
//!
//! A host's reader only says which of these each record is. `merge_turns` then joins the agents of a session.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::agent_log::{AgentLog, DispatchState, LineTime, OWN, Phase, digest};
use super::marker_events::{self, Origin};
use super::merge::{ParsedFile, merge_files};
use super::tool_call::{Answer, CallStatus, Task, ToolRequest};
use crate::base::text;
use crate::json::Json;
use crate::model::{AgentRef, Dispatch, EventKind, Evidence, Identity, Settings, Transcript};

pub struct Turns<'a> {
    pub log: AgentLog,
    pub settings: &'a Settings,
    /// Some models count their call ids from zero in every reply, so a time has to tell the calls apart.
    pub dates_calls: bool,
    first_prompt: Option<String>,
    pending: FxHashMap<String, Pending>,
    awaited: Vec<String>,
    background: Vec<String>,
    /// By address: the agent's id.
    addresses: FxHashMap<String, String>,
    /// The position of each notice's event, and the agent that it is about.
    notices: Vec<(usize, String)>,
}

/// A call whose answer is still to come.
enum Pending {
    Dispatch(String),
    Message(usize),
    Stop(String),
    Poll(String),
    StopAll,
}

impl<'a> Turns<'a> {
    pub fn root(path: &Arc<Path>, settings: &'a Settings) -> Self {
        Self::new(AgentLog::new(path, AgentRef::Root), settings)
    }

    /// An agent whose records are all here, so that a missing return means that it did not return.
    pub fn agent(path: &Arc<Path>, identity: Identity, settings: &'a Settings) -> Self {
        let mut log = AgentLog::new(path, OWN);
        (log.identity, log.has_own_file, log.read_without_parent) = (identity, true, true);
        Self::new(log, settings)
    }

    pub fn new(log: AgentLog, settings: &'a Settings) -> Self {
        Self {
            log,
            settings,
            dates_calls: false,
            first_prompt: None,
            pending: FxHashMap::default(),
            awaited: Vec::new(),
            background: Vec::new(),
            addresses: FxHashMap::default(),
            notices: Vec::new(),
        }
    }

    /// The user, or the agent's parent, gives it something to do.
    pub fn prompt(&mut self, text: &str, cwd: Option<&str>, at: &Origin<'_>) {
        let text = text.trim();
        self.log.resume(at);
        if self.log.is_root() {
            self.log.extend(marker_events::lead_command(text, at, cwd, &self.settings.protocol));
            // Hosts put their own context in tags, and that names no session.
            if self.first_prompt.is_none() && !text.is_empty() && !text.starts_with('<') {
                self.first_prompt = Some(text::first_line(text));
            }
        } else {
            self.log.match_key.get_or_insert_with(|| digest(text));
        }
    }

    /// A reply of the model's begins, so the agent is waiting in none of its earlier calls.
    pub fn begin_reply(&mut self, at: &Origin<'_>) {
        if matches!(self.log.phase, Phase::Stopped) {
            self.log.resume(at);
        }
        self.log.phase = Phase::Working;
        for call in std::mem::take(&mut self.awaited) {
            if let Some((dispatch, _)) = self.log.dispatched(&call) {
                dispatch.is_awaited = false;
            }
        }
    }

    pub fn say(&mut self, text: &str, at: &Origin<'_>) {
        self.log.add_words(text, at, self.settings);
    }

    /// It has returned, or failed, unless a call follows.
    pub fn end_turn(&mut self, at: &Origin<'_>) {
        if matches!(self.log.phase, Phase::Working) {
            self.log.phase = Phase::Idle(LineTime::from(at));
        }
    }

    pub fn stop(&mut self, at: &Origin<'_>) {
        self.log.stop(LineTime::from(at));
    }

    /// The user has undone everything from this position on.
    pub fn take_back(&mut self, from: usize) {
        let (events, calls) = (&mut self.log.events, &mut self.log.calls);
        for event in events.drain(from.min(events.len())..).flatten() {
            if let EventKind::Dispatch(dispatch) = event.kind {
                calls.remove(&dispatch.call);
            }
        }
        self.pending.clear();
        self.notices.clear();
    }

    pub fn add_tokens(&mut self, counts: impl IntoIterator<Item = Option<u64>>) {
        self.log.tokens = counts.into_iter().chain([self.log.tokens]).flatten().reduce(u64::saturating_add);
    }

    /// `request` is None for a tool that has nothing to do with agents.
    pub fn call(&mut self, tool: &str, id: &str, request: Option<ToolRequest<'_>>, at: &Origin<'_>) {
        self.log.phase = Phase::Working;
        let pending = match request.filter(|_| !id.is_empty()) {
            None => return,
            Some(ToolRequest::Dispatch(task)) => Pending::Dispatch(self.dispatch(tool, id, &task, at)),
            Some(ToolRequest::Message { to, text, may_be_work }) => {
                let is_work = may_be_work && marker_events::is_work(&text, &self.settings.protocol);
                let (at, written) =
                    (Origin { id: Some(id), ..*at }, format!("{tool}({to}) {}", text::first_line(&text)));
                let site = self.log.site(&at, &written, &written);
                let event =
                    self.log.push(site, EventKind::Message { to: AgentRef::Id(self.id_of(&to)), is_work });
                self.say(&text, &at);
                Pending::Message(event)
            }
            Some(ToolRequest::Stop(agent)) => Pending::Stop(self.id_of(&agent)),
            Some(ToolRequest::Poll(agent)) => Pending::Poll(self.id_of(&agent)),
            Some(ToolRequest::StopAll) => Pending::StopAll,
        };
        self.pending.insert(id.to_owned(), pending);
    }

    /// Returns the id that the dispatch goes by.
    fn dispatch(&mut self, tool: &str, id: &str, task: &Task<'_>, at: &Origin<'_>) -> String {
        let call = match at.time.filter(|_| self.dates_calls) {
            Some(time) => format!("{id}@{}", time.as_millisecond()),
            None => id.to_owned(),
        };
        if self.log.calls.contains_key(&call) {
            return call;
        }
        let dispatch = Dispatch {
            call: call.clone(),
            id: task.agent_id.to_string(),
            name: text::first_line(&task.name),
            kind: text::first_line(&task.kind),
            description: text::first_line(&task.description),
            prompt: text::first_line(&task.prompt),
            briefing: self.settings.protocol.briefing(&task.prompt),
            is_background: task.is_background,
            is_awaited: !task.is_background,
            evidence: Evidence::Partial,
            ..Dispatch::default()
        };
        let match_key = Some(digest(task.prompt.trim()));
        let state = DispatchState { match_key, is_resume: task.is_resume, ..DispatchState::default() };
        self.log.dispatch(tool, at, dispatch, state);
        self.awaited.push(call.clone());
        call
    }

    pub fn is_pending(&self, id: &str) -> bool {
        self.pending.contains_key(id)
    }

    /// Counts a result of any tool against the budgets.
    pub fn count_result(&mut self, id: &str, result: Json<'_>, at: &Origin<'_>) {
        self.log.count_result(result, &Origin { id: Some(id), ..*at }, self.settings);
    }

    pub fn answer(&mut self, id: &str, answer: Answer, at: &Origin<'_>) {
        match (self.pending.remove(id), answer.status) {
            (Some(Pending::Dispatch(call)), _) => self.answer_dispatch(call, answer, at),
            (Some(Pending::Message(event)), CallStatus::Failed) => self.log.events[event] = None,
            (None | Some(Pending::Message(_)), _) | (_, CallStatus::Failed) => {}
            (Some(Pending::Poll(_)), CallStatus::Running) => {}
            (Some(Pending::Poll(agent)), CallStatus::Done) => {
                self.log.push_state_change(at, "poll", &agent, EventKind::Returned);
            }
            (Some(Pending::Stop(agent) | Pending::Poll(agent)), _) => self.was_stopped(&agent, at),
            (Some(Pending::StopAll), _) => {
                std::mem::take(&mut self.background).iter().for_each(|call| self.was_stopped(call, at));
            }
        }
    }

    fn answer_dispatch(&mut self, call: String, answer: Answer, at: &Origin<'_>) {
        let Answer { status, agent_id, address } = answer;
        let Some((dispatch, state)) = self.log.dispatched(&call) else { return };
        if !agent_id.is_empty() {
            dispatch.id = agent_id;
        }
        if !address.is_empty() && !dispatch.id.is_empty() {
            self.addresses.insert(address, dispatch.id.clone());
        }
        (dispatch.is_awaited, dispatch.is_background) = (false, status == CallStatus::Running);
        if status == CallStatus::Running {
            return self.background.push(call);
        }
        state.ended = at.time;
        state.is_unconfirmed = status != CallStatus::Done && (dispatch.id.is_empty() || state.is_resume);
        let change = if status == CallStatus::Cancelled { EventKind::Stopped } else { EventKind::Returned };
        self.log.push_state_change(at, "result", &call, change);
    }

    /// The host says that a background agent has returned, perhaps long after it did.
    pub fn notice_of_return(&mut self, agent: &str, at: &Origin<'_>) {
        let agent = self.id_of(agent);
        let event = self.log.push_state_change(at, "notice", &agent, EventKind::Returned);
        self.notices.extend(event.map(|event| (event, agent)));
    }

    pub fn was_stopped(&mut self, agent: &str, at: &Origin<'_>) {
        self.log.push_state_change(at, "stop", &self.id_of(agent), EventKind::Stopped);
    }

    fn id_of(&self, address: &str) -> String {
        self.addresses.get(address).map_or(address, String::as_str).to_owned()
    }
}

/// One file after reading. Its own agent, or the root, comes first.
pub struct FileTurns<'a> {
    pub transcript: Transcript,
    pub agents: Vec<Turns<'a>>,
}

/// Joins the files of one session. Those that come first keep the records that forks share.
pub fn merge_turns(mut files: Vec<FileTurns<'_>>) -> Transcript {
    files.sort_by_key(|file| {
        let log = &file.agents[0].log;
        (!log.is_root(), if log.is_root() { log.last.time } else { log.started })
    });
    let mut returns = FxHashMap::<String, usize>::default();
    for Turns { log, .. } in files.iter_mut().flat_map(|file| &mut file.agents) {
        log.finish();
        let own = log
            .events
            .iter()
            .flatten()
            .filter(|event| matches!(&event.kind, EventKind::Returned(who) if *who == OWN));
        returns.insert(log.identity.id.clone(), own.count());
    }
    let parts = files.into_iter().map(|FileTurns { mut transcript, mut agents }| {
        transcript.first_prompt = agents[0].first_prompt.take();
        let logs = agents.into_iter().map(|turns| without_late_notices(turns, &returns));
        ParsedFile { transcript, logs: logs.collect() }
    });
    merge_files(parts.collect())
}

/// A return that the agent's own records show needs no notice, and a late one would end its next task early.
fn without_late_notices(
    Turns { mut log, notices, .. }: Turns<'_>,
    returns: &FxHashMap<String, usize>,
) -> AgentLog {
    let mut heard = FxHashMap::<&str, usize>::default();
    for (event, agent) in &notices {
        let count = heard.entry(agent).and_modify(|count| *count += 1).or_insert(1);
        if returns.get(agent).is_some_and(|shown| *count <= *shown) {
            log.events[*event] = None;
        }
    }
    log
}
