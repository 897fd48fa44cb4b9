//! Hook payloads in, decisions out, on the same roster, rules and store as a check.

mod agents;
mod dispatch;
mod heartbeat;
mod payload;
mod reply;
mod session;
mod square;
mod stop;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

pub use payload::Payload;
pub use reply::Reply;

use crate::config::{self, Flags, HookMode, Settings};
use crate::data::{Change, Parts, Record, Snapshot, store};
use crate::discover::{self, Host};
use crate::error::{Error, Result};
use crate::finding::Severity;
use crate::fix::Draft;
use crate::input::View;
use crate::roster::Session;
use crate::rules::Rule;
use crate::transcript::{self, Identity, Pedigree};
use crate::{engine, paths};

/// Inside the second that Codex gives a session's end. Whatever is missed, a later event makes up for.
const PATIENCE_AT_THE_END: Duration = Duration::from_millis(400);
const PATIENCE: Duration = Duration::from_secs(2);

/// One run of a hook.
struct Call {
    host: Host,
    payload: Payload,
    settings: Settings,
    dir: Arc<Path>,
}

/// `complain` hears of the faults that leave the reply standing.
pub fn answer(host: Host, payload: Payload, flags: &Flags, complain: &dyn Fn(&Error)) -> Result<Reply> {
    // The payload's folder follows the agent's `cd`, and the registry must not.
    let project =
        std::env::var_os("CLAUDE_PROJECT_DIR").filter(|dir| host == Host::Claude && !dir.is_empty());
    let project =
        project.map(PathBuf::from).or(payload.cwd.clone()).unwrap_or_else(|| paths::working_dir().into());
    let settings = config::load(flags, &project)?;
    let dir = discover::registry_dir(&settings, &project, true).into();
    let call = Call { host, payload, settings, dir };
    let go_on = |()| Reply::GoOn;
    match call.payload.event.as_str() {
        "PreToolUse" if call.is_dispatch() => Ok(dispatch::guard(&call)),
        "PostToolUse" => {
            if !call.payload.child.id.is_empty() && call.is_dispatch() {
                agents::dispatched(&call)?;
            }
            heartbeat::beat(&call)
        }
        "SubagentStart" => agents::started(&call).map(go_on),
        "SubagentStop" => agents::stopped(&call).map(go_on),
        "Stop" => Ok(stop::judge(&call, complain)),
        "SessionStart" => session::started(&call).map(go_on),
        "SessionEnd" => Ok(session::ended(&call, complain)),
        _ => Ok(Reply::GoOn),
    }
}

impl Call {
    fn is_dispatch(&self) -> bool {
        // Codex puts a tool's namespace before its name, with nothing in between.
        let tool = &self.payload.tool;
        let is_codex_spawn = self.host == Host::Codex && tool.ends_with("spawn_agent");
        is_codex_spawn || self.settings.protocol.is_dispatch_tool(tool)
    }

    /// The agent that the event is of, and then its ancestors. For the root, nobody.
    fn lineage(&self) -> Vec<Identity> {
        let Payload { agent_id, agent_type, transcript, agent_transcript, .. } = &self.payload;
        let pedigree = match self.host {
            _ if agent_id.is_empty() => return Vec::new(),
            Host::Claude => transcript.as_deref().map(|session| Pedigree::Claude { session, agent_id }),
            Host::Codex => agent_transcript
                .as_deref()
                .or(transcript.as_deref())
                .map(|rollout| Pedigree::Codex { rollout }),
        };
        let mut lineage = pedigree.map(transcript::lineage).unwrap_or_default();
        if lineage.first().is_none_or(|first| first.id != *agent_id) {
            lineage = vec![Identity { id: agent_id.clone(), ..Identity::default() }];
        }
        if lineage[0].kind.is_empty() {
            lineage[0].kind.clone_from(agent_type);
        }
        lineage
    }

    fn owns(&self, record: &Record) -> bool {
        record.session_id.as_ref() == Some(&self.payload.session_id)
    }

    /// Whether a breach of the rule is prevented, and not only mentioned.
    fn enforces(&self, rule: Rule) -> bool {
        self.settings.hook_mode == HookMode::Block && self.settings.level(rule) == Some(Severity::Error)
    }

    fn look(&self, parts: Parts) -> Snapshot {
        Snapshot::load(&self.dir, &View::default(), &self.settings, parts)
    }

    fn read_session(&self, complain: &dyn Fn(&Error)) -> Option<Session> {
        let path = self.payload.transcript.as_deref()?;
        if let Err(cause) = path.metadata() {
            complain(&Error::io("read", path, &cause));
        }
        engine::read_session(path, &self.settings, self.payload.last_words.as_deref())
    }

    /// Writes what `decide` drafts. Where that is nothing, no directory is made.
    fn update(&self, mut decide: impl FnMut(&Snapshot, &mut Draft<'_>)) -> Result<()> {
        self.update_with(|snapshot| {
            let mut draft = Draft::new(snapshot, self.settings.clock.again());
            decide(snapshot, &mut draft);
            draft.finish()
        })
    }

    fn update_with(&self, mut decide: impl FnMut(&mut Snapshot) -> Change) -> Result<()> {
        let patience = if self.payload.event == "SessionEnd" { PATIENCE_AT_THE_END } else { PATIENCE };
        store::update_within(patience, &self.dir, &self.settings, Parts::WITH_LOG, |snapshot, _| {
            snapshot.ensure_usable()?;
            Ok((decide(snapshot), ()))
        })
    }
}
