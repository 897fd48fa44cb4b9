//! The end of the lead's turn: each signal is carried out, and a missing one is asked for.

use std::path::PathBuf;

use super::{Call, Reply, square};
use crate::data::{Parts, markers};
use crate::error::Error;
use crate::finding::Finding;
use crate::marker::name::normalise;
use crate::roster::{Project, Session};
use crate::rules::{Raised, Rule};
use crate::{engine, words};

/// Any more wait for the next turn.
const MAX_ASKED: usize = 20;

pub fn judge(call: &Call, complain: &dyn Fn(&Error)) -> Reply {
    let Some(session) = call.read_session(complain) else { return Reply::GoOn };
    if session.agents.len() == 1 && session.markers == 0 {
        return Reply::GoOn;
    }
    if let Err(error) =
        call.update(|snapshot, draft| square::with_transcript(call, &session, snapshot, draft))
    {
        complain(&error);
    }
    if session.markers == 0 || call.payload.stop_hook_active {
        return Reply::GoOn;
    }
    let owed: Vec<Finding> = engine::judge_session(
        &session,
        Some(&call.look(Parts::WITH_LOG)),
        &call.settings,
        |project, raised| {
            let is_owed = |raised: &Raised| {
                raised.is_history
                    && matches!(raised.finding.rule, Rule::MissingRelease | Rule::UncascadedRotation)
            };
            // What cannot be remembered is not asked for, or it would be asked for at every turn.
            let is_new = |raised: &Raised| markers::create(&marker(call, &session, project, raised)).is_ok();
            raised
                .into_iter()
                .filter(is_owed)
                .filter(is_new)
                .take(MAX_ASKED)
                .map(|raised| raised.finding)
                .collect()
        },
    );
    let text = owed.iter().map(demand).collect::<Vec<_>>().join("\n\n");
    match owed.iter().any(|finding| call.enforces(finding.rule)) {
        true => Reply::Block(text),
        false if owed.is_empty() => Reply::GoOn,
        false => Reply::TellUser(text),
    }
}

fn demand(finding: &Finding) -> String {
    let help: Vec<_> = finding.help.lines().map(words::inert).collect();
    format!("teardown: {}. Before you finish, {}", words::inert(&finding.message), help.join("\n"))
}

/// A fingerprint rests on a record's id, which last words do not have yet. This rests on whose round of work
/// it is, so it is the same once the words reach the transcript, and in a fork of it.
fn marker(call: &Call, session: &Session, project: &Project<'_>, raised: &Raised) -> PathBuf {
    let Finding { rule, place, agent: name, .. } = &raised.finding;
    let name = name.as_deref().map_or_else(|| place.quote.to_string(), normalise);
    let agent = raised.member.and_then(|member| project.members[member].agent).map(|(_, agent)| agent);
    let step = agent.and_then(|agent| agent.steps.iter().find(|step| step.mark.place == *place));
    let round = agent.zip(step).map_or(0, |(agent, step)| {
        agent.steps.iter().filter(|earlier| earlier.order < step.order && earlier.is_new_work()).count()
    });
    let dispatch = agent.map(|agent| &agent.brief.call).filter(|id| !id.is_empty());
    let session_id = session.transcript.session_ids.first().unwrap_or(&call.payload.session_id);
    markers::path(&[rule.name(), dispatch.unwrap_or(session_id), &name, &round.to_string()])
}
