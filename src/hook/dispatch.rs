//! R5, before the dispatch is made.

use super::agents::label;
use super::{Call, Reply};
use crate::discover::Host;
use crate::roster::{ROOT, Rank};
use crate::rules::{Rule, breach};
use crate::transcript::Identity;
use crate::{engine, words};

pub fn guard(call: &Call) -> Reply {
    let (child, lineage) = (&call.payload.child, call.lineage());
    // An agent whose record is missing could be of any level.
    let is_unknown =
        |agent: &Identity| agent.name.is_empty() && agent.description.is_empty() && label(agent).is_none();
    if call.payload.is_resume
        || call.settings.level(Rule::RecursiveDispatch).is_none()
        || lineage.first().is_some_and(is_unknown)
    {
        return Reply::GoOn;
    }
    let under = |is_director: bool| {
        let caller =
            lineage.iter().rev().fold(Rank::root(is_director), |parent, agent| parent.child(label(agent)));
        breach(caller, label(child), call.settings.max_depth)
    };
    let leads_a_p9 = label(lineage.last().unwrap_or(child)) == Some(9);
    let why = match (under(false), under(true)) {
        (Some(_), None) if leads_a_p9 || lineage.iter().any(is_unknown) || may_have_a_director(call) => None,
        (as_lead, as_director) => as_lead.map(|why| as_director.unwrap_or(why)),
    };
    let Some(why) = why else { return Reply::GoOn };
    let caller = lineage.first().map_or("the lead".to_owned(), title);
    let message = format!("teardown: {caller} may not dispatch {}: {why}.", title(child));
    match call.enforces(Rule::RecursiveDispatch) {
        true => Reply::Deny(format!("{message} Do this work yourself, or hand it back to your lead.")),
        false => Reply::TellUser(message),
    }
}

/// Only the transcript shows that the root is a P10, so it is read only where a denial hangs on that.
fn may_have_a_director(call: &Call) -> bool {
    let root = match (call.host, call.payload.transcript.as_deref()) {
        (Host::Codex, Some(own)) => crate::transcript::find_rollout(own, &call.payload.session_id),
        (_, session) => session.map(Into::into),
    };
    let session = root.and_then(|root| engine::read_session(&root, &call.settings, None));
    session.is_some_and(|session| session.agents[ROOT].rank == Rank::root(true))
}

fn title(agent: &Identity) -> String {
    let known = [&agent.name, &agent.description].into_iter().find(|text| !text.is_empty());
    known.map_or("an agent".to_owned(), |text| format!("\"{}\"", words::name(text)))
}
