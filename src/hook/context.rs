//! `HookContext`: one run of a hook, with its event, settings and data directory.

use std::path::Path;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::base::time::Time;
use crate::fix::ChangeBuilder;
use crate::hosts::{HookEvent, HookHost, HookKind};
use crate::input::Overlay;
use crate::messages::{Action, Error, Result, StoreFault};
use crate::model::{Dispatch, HookMode, Identity, Rule, Settings, Severity};
use crate::roster::Session;
use crate::store::{self, Change, Parts, RegistryRecord, Snapshot};
use crate::sys::process::{self, ProcessId};
use crate::{discover, engine};

/// Some hosts give a session's end only one second. A later event makes up for whatever is missed.
const LOCK_TIMEOUT_AT_SESSION_END: Duration = Duration::from_millis(400);
const LOCK_TIMEOUT: Duration = Duration::from_secs(2);

/// What a hook needs the log to tell of. Only so much is read, so a hook's cost does not grow with the log.
#[derive(Clone, Copy)]
pub enum LogScope<'a> {
    Nothing,
    Agent(&'a str),
    Session(Option<&'a Session>),
}

pub struct HookContext {
    pub host: HookHost,
    pub event: HookEvent,
    pub settings: Settings,
    pub dir: Arc<Path>,
    pub project: PathBuf,
}

impl HookContext {
    pub fn is_dispatch(&self) -> bool {
        let dispatches = |tool: &str| {
            self.host.hooks.is_dispatch_tool(tool) || self.settings.protocol.is_dispatch_tool(tool)
        };
        self.event.tool.as_deref().is_some_and(dispatches)
    }

    /// Empty where the payload has none.
    pub fn session_id(&self) -> &str {
        self.event.session_id.as_deref().unwrap_or_default()
    }

    /// The agent in which the event happens, and then its ancestors. Empty for the root.
    pub fn ancestors(&self) -> Vec<Identity> {
        let Some(agent) = &self.event.agent else { return Vec::new() };
        let mut ancestors = self.host.hooks.ancestors(&self.event, &agent.id);
        if ancestors.is_empty() {
            ancestors = self.ancestors_in_transcript(&agent.id).unwrap_or_default();
        }
        match ancestors.first_mut().filter(|first| first.id == agent.id) {
            Some(first) if first.kind.is_empty() => first.kind.clone_from(&agent.kind),
            Some(_) => {}
            None => ancestors = vec![agent.clone()],
        }
        ancestors
    }

    fn ancestors_in_transcript(&self, id: &str) -> Option<Vec<Identity>> {
        let session = engine::read_session(&self.host.hooks.root_file(&self.event)?, &self.settings, None)?;
        let (agent, _) = session.known_agents().find(|(_, agent)| agent.dispatch.id == id)?;
        let identity = |agent: usize| {
            let Dispatch { id, name, kind, description, .. } = session.agents[agent].dispatch.clone();
            Identity { id, name, kind, description }
        };
        Some(std::iter::once(agent).chain(session.ancestors(agent)).map(identity).collect())
    }

    pub fn owns(&self, record: &RegistryRecord) -> bool {
        record.session_id.is_some() && record.session_id == self.event.session_id
    }

    /// Whether a breach of the rule is prevented, and not only mentioned.
    pub fn enforces(&self, rule: Rule) -> bool {
        self.settings.hook_mode == HookMode::Block && self.settings.severity(rule) == Some(Severity::Error)
    }

    /// The host process that runs this hook, if it can be found.
    pub fn host_process(&self) -> Option<ProcessId> {
        process::find_ancestor(|path| self.host.hooks.is_program(path))
    }

    pub fn load(&self, scope: LogScope<'_>) -> Snapshot {
        let mut snapshot = Snapshot::load(&self.dir, &Overlay::default(), &self.settings, Parts::REGISTRY);
        self.read_log(&mut snapshot, scope);
        snapshot
    }

    fn read_log(&self, snapshot: &mut Snapshot, scope: LogScope<'_>) {
        let (settings, now) = (&self.settings, self.settings.clock.now);
        match scope {
            LogScope::Nothing => {}
            LogScope::Agent(id) => {
                snapshot.read_recent_log(settings, now, |record| record.id.as_deref() == Some(id))
            }
            LogScope::Session(session) => {
                // A transcript with no time stamps could be of any age.
                let started = session.map_or(now, |session| session.transcript.started.unwrap_or(Time::MIN));
                snapshot.read_recent_log(settings, started, |record| self.owns(record));
            }
        }
    }

    pub fn read_session(&self, print_error: &dyn Fn(&Error)) -> Option<Session> {
        let path = self.event.transcript.as_deref()?;
        if let Err(cause) = path.metadata() {
            print_error(&Error::io(Action::Read, path, cause));
        }
        engine::read_session(path, &self.settings, self.event.last_message.as_deref())
    }

    /// Writes what `decide` drafts. Where that is nothing, no directory is made.
    pub fn update(
        &self,
        scope: LogScope<'_>,
        mut decide: impl FnMut(&Snapshot, &mut ChangeBuilder<'_>),
    ) -> Result<()> {
        self.update_with(scope, |snapshot| {
            let mut builder = ChangeBuilder::new(snapshot, self.settings.clock.again());
            decide(snapshot, &mut builder);
            builder.finish()
        })
    }

    pub fn update_with(
        &self,
        scope: LogScope<'_>,
        decide: impl FnMut(&mut Snapshot) -> Change,
    ) -> Result<()> {
        self.update_in(&self.dir, scope, decide)
    }

    pub fn update_in(
        &self,
        dir: &Arc<Path>,
        scope: LogScope<'_>,
        mut decide: impl FnMut(&mut Snapshot) -> Change,
    ) -> Result<()> {
        let timeout =
            if self.event.kind == HookKind::SessionEnd { LOCK_TIMEOUT_AT_SESSION_END } else { LOCK_TIMEOUT };
        if discover::is_foreign(dir, &self.project, &self.settings) {
            return Err(Error::at(dir, StoreFault::ForeignFolder));
        }
        store::update_within(timeout, dir, &self.settings, Parts::REGISTRY, |snapshot, _| {
            self.read_log(snapshot, scope);
            snapshot.ensure_usable()?;
            Ok((decide(snapshot), ()))
        })
    }
}
