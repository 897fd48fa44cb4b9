//! Answers a host's hook events, with the same roster, rules and store as a check.
//!
//! The host decodes its payload into a `HookEvent`. `answer` hands the event to the file that deals with it, and
//! returns a `Reply` for the host to encode. `HookContext` is what those files share.

mod agents;
mod context;
mod guard;
mod heartbeat;
mod payload;
mod reconcile;
mod session;
mod stop;

pub use self::payload::read_event;

use self::context::HookContext;
use crate::base::paths;
use crate::config::{self, Flags};
use crate::discover;
use crate::hosts::{HookEvent, HookHost, HookKind, Reply};
use crate::messages::{Error, Result};

/// `print_error` is told of the errors that leave the reply standing.
pub fn answer(
    host: HookHost,
    event: HookEvent,
    flags: &Flags,
    print_error: &dyn Fn(&Error),
) -> Result<Reply> {
    let project = event.project.clone().unwrap_or_else(|| paths::working_dir().into());
    let settings = config::load(flags, &project)?;
    let dir = discover::registry_dir(&settings, &project, true).into();
    let hook = HookContext { host, event, settings, dir, project };
    let no_reply = |()| Reply::None;
    match hook.event.kind {
        HookKind::BeforeTool if hook.is_dispatch() => Ok(guard::before_dispatch(&hook)),
        HookKind::AfterTool => {
            if !hook.event.child.id.is_empty() && hook.is_dispatch() {
                agents::dispatched(&hook)?;
            }
            if let Some(target) = &hook.event.resumed {
                agents::resumed(&hook, target)?;
            }
            heartbeat::beat(&hook)
        }
        HookKind::AgentStart => agents::started(&hook).map(no_reply),
        HookKind::AgentStop => agents::stopped(&hook).map(no_reply),
        HookKind::Stop => Ok(stop::on_stop(&hook, print_error)),
        HookKind::SessionStart => session::started(&hook).map(no_reply),
        HookKind::SessionEnd => Ok(session::ended(&hook, print_error)),
        HookKind::BeforeTool | HookKind::Other => Ok(Reply::None),
    }
}
