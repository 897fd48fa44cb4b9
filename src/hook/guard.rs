//! Denies a dispatch that breaks `recursive-dispatch`, before it is made.

use super::agents::declared_level;
use super::context::HookContext;
use crate::engine;
use crate::hosts::Reply;
use crate::messages::{HookMessage, Title};
use crate::model::{Identity, Rule};
use crate::roster::{ROOT, Rank};

pub fn before_dispatch(hook: &HookContext) -> Reply {
    let (child, ancestors) = (&hook.event.child, hook.ancestors());
    // An agent whose record is missing could be of any level.
    let is_unknown = |agent: &Identity| {
        agent.name.is_empty() && agent.description.is_empty() && declared_level(agent).is_none()
    };
    if hook.event.is_resume
        || hook.settings.severity(Rule::RecursiveDispatch).is_none()
        || ancestors.first().is_some_and(is_unknown)
    {
        return Reply::None;
    }
    let under = |is_director: bool| {
        let caller = ancestors
            .iter()
            .rev()
            .fold(Rank::root(is_director), |parent, agent| parent.child(declared_level(agent)));
        caller.breach(declared_level(child), hook.settings.max_depth)
    };
    let leads_a_p9 = declared_level(ancestors.last().unwrap_or(child)) == Some(9);
    let why = match (under(false), under(true)) {
        (Some(_), None) if leads_a_p9 || ancestors.iter().any(is_unknown) || may_have_a_director(hook) => {
            None
        }
        (as_lead, as_director) => as_lead.map(|why| as_director.unwrap_or(why)),
    };
    let Some(why) = why else { return Reply::None };
    let (caller, child) = (ancestors.first().map_or(Title::Lead, title), title(child));
    match hook.enforces(Rule::RecursiveDispatch) {
        true => Reply::Deny(HookMessage::DispatchDenied { caller, child, breach: why }.to_string()),
        false => Reply::TellUser(HookMessage::DispatchNotAllowed { caller, child, breach: why }.to_string()),
    }
}

/// Only the transcript shows that the root is a P10, so it is read only if the denial depends on that.
fn may_have_a_director(hook: &HookContext) -> bool {
    let root = hook.host.hooks.root_file(&hook.event);
    let session = root.and_then(|root| engine::read_session(&root, &hook.settings, None));
    session.is_some_and(|session| session.agents[ROOT].rank == Rank::root(true))
}

fn title(agent: &Identity) -> Title {
    let known = [&agent.name, &agent.description].into_iter().find(|text| !text.is_empty());
    known.map_or(Title::Unknown, |text| Title::Described { description: text.into() })
}
