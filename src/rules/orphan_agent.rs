//! A registered agent that the session never dispatched.

use rustc_hash::FxHashMap;

use super::{Raised, Rule, reclaim};
use crate::outcome::State;
use crate::roster::{Project, Session};
use crate::{paths, words};

pub fn check(project: &Project<'_>) -> Vec<Raised> {
    let mut strays = project
        .members
        .iter()
        .enumerate()
        .filter(|(_, member)| member.record.is_some() && !member.is_in_a_transcript)
        .peekable();
    if strays.peek().is_none() {
        return Vec::new();
    }
    let witnesses = project.sessions.iter().filter(|session| can_testify(session));
    let by_id: FxHashMap<String, &Session> = witnesses
        .clone()
        .flat_map(|session| session.ids().into_iter().map(move |id| (id, session)))
        .collect();
    let latest = witnesses
        .filter(|session| session.agents.iter().any(|agent| agent.is_dispatched))
        .max_by_key(|session| session.last_word());
    let findings = strays.filter_map(|(id, member)| {
        let (_, record) = member.record?;
        let dispatched = record.dispatched?;
        let witness = match &record.session_id {
            Some(session_id) => by_id.get(session_id).copied()?,
            None => latest.filter(|session| session.last_word() >= Some(dispatched))?,
        };
        let path = paths::show(&witness.transcript.path);
        let message =
            format!("{} is registered, and {} never dispatched it", member.title(), words::inert(&path));
        let finding = Raised::at_record(Rule::OrphanAgent, record, message)
            .about(id)
            .label("in no transcript")
            .help(format!(
                "if no session is running it, reclaim it with\n{}",
                reclaim::cleanup_command(project, member, "orphan_reap")
            ));
        Some(finding.fix(reclaim::fix(project, &[id], "orphan_reap")))
    });
    findings.collect()
}

/// A host registers an agent before the transcript shows its id, so an open call with no id may be that agent.
fn can_testify(session: &Session) -> bool {
    let has_ids = !session.transcript.session_ids.is_empty();
    let awaits_id = session.agents.iter().any(|agent| {
        has_ids && agent.is_dispatched && agent.state == State::Running && agent.brief.id.is_empty()
    });
    session.is_selected && session.transcript.problems.is_empty() && !awaits_id
}
