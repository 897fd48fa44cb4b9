//! Denies a dispatch that breaks `recursive-dispatch`, before it is made.

use super::agents::declared_level;
use super::context::HookContext;
use crate::engine;
use crate::hosts::Reply;
use crate::messages::{HookMessage, Title};
use crate::model::{Identity, Rule};
use crate::protocol::{Level, name};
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
    let breach = |root: Rank, level_of: &dyn Fn(&Identity) -> Option<Level>| {
        let caller = ancestors.iter().rev().fold(root, |parent, agent| parent.child(level_of(agent)));
        caller.breach(level_of(child), hook.settings.max_depth)
    };
    let hinted_level =
        |agent: &Identity| declared_level(agent).or_else(|| name::hinted_level(&agent.description));
    // Only the transcript shows whether the protocol runs and who is who, so it is read only if a denial may follow.
    if breach(Rank::root(false), &declared_level).or(breach(Rank::root(false), &hinted_level)).is_none() {
        return Reply::None;
    }
    let session =
        hook.host.hooks.root_file(&hook.event).and_then(|it| engine::read_session(&it, &hook.settings, None));
    let is_in_protocol = session.as_ref().is_some_and(|session| session.runs_protocol)
        || ancestors.iter().chain([child]).any(|agent| declared_level(agent).is_some_and(|level| level < 10));
    let level_of = |agent: &Identity| {
        let mut known = session.iter().flat_map(|session| &session.agents);
        let recorded =
            known.find(|it| it.rank.is_labelled && !agent.id.is_empty() && it.dispatch.id == agent.id);
        recorded.map(|it| it.rank.level).or_else(|| hinted_level(agent).filter(|_| is_in_protocol))
    };
    let is_director = session.as_ref().is_some_and(|session| session.agents[ROOT].rank.level >= 10)
        || level_of(ancestors.last().unwrap_or(child)) == Some(9)
        || ancestors.iter().any(is_unknown);
    let root = match name::declared_level(&ancestors.last().unwrap_or(child).kind) {
        Some(10) => Rank::above_director(),
        _ => Rank { is_in_protocol: is_in_protocol || is_director, ..Rank::root(is_director) },
    };
    let why = breach(root, &level_of);
    let Some(why) = why else { return Reply::None };
    let (caller, child) = (ancestors.first().map_or(Title::Lead, title), title(child));
    match hook.enforces(Rule::RecursiveDispatch) {
        true => Reply::Deny(HookMessage::DispatchDenied { caller, child, breach: why }.to_string()),
        false => Reply::TellUser(HookMessage::DispatchNotAllowed { caller, child, breach: why }.to_string()),
    }
}

fn title(agent: &Identity) -> Title {
    let known = [&agent.name, &agent.description].into_iter().find(|text| !text.is_empty());
    known.map_or(Title::Unknown, |text| Title::Described { description: text.into() })
}
