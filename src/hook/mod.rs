//! Answers a host's hook events, with the same roster, rules and store as a check.
//!
//! The host decodes its payload into a `HookEvent`. `answer` hands the event to the file that deals with it, and
//! returns a `Reply` for the host to encode. `HookContext` is what those files share.

mod agents;
mod budget;
mod context;
mod guard;
mod heartbeat;
mod payload;
mod reconcile;
mod session;
mod stop;

pub use self::payload::read_event;

use self::context::HookContext;
use crate::base::{paths, text};
use crate::config::{self, Flags};
use crate::discover;
use crate::hosts::{HookEvent, HookHost, HookKind, Reply};
use crate::messages::{Error, HookMessage, Result};
use crate::sys::user_state::OnceFlag;

/// Never fails, since some hosts take a failure for a denial. `print_error` is told of every fault, and the user of
/// the first in each session that leaves the hook with no answer.
pub fn answer(host: HookHost, event: HookEvent, flags: &Flags, print_error: &dyn Fn(&Error)) -> Reply {
    if event.kind == HookKind::Other {
        return Reply::None;
    }
    let (session, is_start) =
        (event.session_id.clone().unwrap_or_default(), event.kind == HookKind::SessionStart);
    try_answer(host, event, flags, print_error).unwrap_or_else(|error| {
        print_error(&error);
        // If the flag cannot be written, tell the user only at the session's start, which comes once.
        let is_news = OnceFlag::new(&["fault", &session]).set().is_ok() || is_start;
        if is_news { Reply::TellUser(text::printable(HookMessage::Fault { error })) } else { Reply::None }
    })
}

fn try_answer(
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
        HookKind::BeforeTool if hook.is_dispatch() => match guard::before_dispatch(&hook) {
            Reply::None => budget::before_dispatch(&hook),
            reply => Ok(reply),
        },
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
