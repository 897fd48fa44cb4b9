//! `HookContext`: one run of a hook, with its event, settings and data directory.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use crate::engine;
use crate::fix::ChangeBuilder;
use crate::hosts::{HookEvent, HookHost, HookKind};
use crate::input::Overlay;
use crate::messages::{Action, Error, Result};
use crate::model::{HookMode, Identity, Rule, Settings, Severity};
use crate::roster::Session;
use crate::store::{self, Change, Parts, RegistryRecord, Snapshot};

/// Some hosts give a session's end only one second. A later event makes up for whatever is missed.
const LOCK_TIMEOUT_AT_SESSION_END: Duration = Duration::from_millis(400);
const LOCK_TIMEOUT: Duration = Duration::from_secs(2);

pub struct HookContext {
    pub host: HookHost,
    pub event: HookEvent,
    pub settings: Settings,
    pub dir: Arc<Path>,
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
        match ancestors.first_mut().filter(|first| first.id == agent.id) {
            Some(first) if first.kind.is_empty() => first.kind.clone_from(&agent.kind),
            Some(_) => {}
            None => ancestors = vec![agent.clone()],
        }
        ancestors
    }

    pub fn owns(&self, record: &RegistryRecord) -> bool {
        record.session_id.is_some() && record.session_id == self.event.session_id
    }

    /// Whether a breach of the rule is prevented, and not only mentioned.
    pub fn enforces(&self, rule: Rule) -> bool {
        self.settings.hook_mode == HookMode::Block && self.settings.severity(rule) == Some(Severity::Error)
    }

    pub fn load(&self, parts: Parts) -> Snapshot {
        Snapshot::load(&self.dir, &Overlay::default(), &self.settings, parts)
    }

    pub fn read_session(&self, print_error: &dyn Fn(&Error)) -> Option<Session> {
        let path = self.event.transcript.as_deref()?;
        if let Err(cause) = path.metadata() {
            print_error(&Error::io(Action::Read, path, cause));
        }
        engine::read_session(path, &self.settings, self.event.last_message.as_deref())
    }

    /// Writes what `decide` drafts. Where that is nothing, no directory is made.
    pub fn update(&self, mut decide: impl FnMut(&Snapshot, &mut ChangeBuilder<'_>)) -> Result<()> {
        self.update_with(|snapshot| {
            let mut builder = ChangeBuilder::new(snapshot, self.settings.clock.again());
            decide(snapshot, &mut builder);
            builder.finish()
        })
    }

    pub fn update_with(&self, mut decide: impl FnMut(&mut Snapshot) -> Change) -> Result<()> {
        let timeout =
            if self.event.kind == HookKind::SessionEnd { LOCK_TIMEOUT_AT_SESSION_END } else { LOCK_TIMEOUT };
        store::update_within(timeout, &self.dir, &self.settings, Parts::WITH_LOG, |snapshot, _| {
            snapshot.ensure_usable()?;
            Ok((decide(snapshot), ()))
        })
    }
}
