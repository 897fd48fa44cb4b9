//! A registered agent that the session never dispatched.

use rustc_hash::FxHashMap;

use super::commands;
use super::rule_finding::RuleFinding;
use crate::base::{paths, text};
use crate::fix::reclaim;
use crate::messages::{DataAdvice, DataFinding, DataLabel};
use crate::model::{AgentState, Rule};
use crate::roster::{Context, Session};
use crate::store::ORPHAN_REAP;

pub fn check(context: &Context<'_>) -> Vec<RuleFinding> {
    let mut unmatched = context
        .tracked_agents
        .iter()
        .enumerate()
        .filter(|(_, tracked)| tracked.record.is_some() && !tracked.is_in_a_transcript)
        .peekable();
    if unmatched.peek().is_none() {
        return Vec::new();
    }
    let complete = context.sessions.iter().filter(|session| is_complete(session));
    let by_id: FxHashMap<String, &Session> =
        complete.clone().flat_map(|session| session.ids().into_iter().map(move |id| (id, session))).collect();
    let latest = complete
        .filter(|session| session.agents.iter().any(|agent| agent.is_dispatched))
        .max_by_key(|session| session.last_timestamp());
    let findings = unmatched.filter_map(|(id, tracked)| {
        let (_, record) = tracked.record?;
        let dispatched = record.dispatched?;
        let session = match &record.session_id {
            Some(session_id) => by_id.get(session_id).copied()?,
            None => latest.filter(|session| session.last_timestamp() >= Some(dispatched))?,
        };
        let path = paths::show(&session.transcript.path);
        let message = DataFinding::Orphan {
            agent: tracked.title(),
            transcript: text::escape_controls(&path).into_owned(),
        };
        let finding = RuleFinding::at_record(Rule::OrphanAgent, record, message)
            .about(id)
            .label(DataLabel::InNoTranscript)
            .help(DataAdvice::ReclaimIfIdle)
            .exact(commands::cleanup(context, tracked, ORPHAN_REAP));
        Some(finding.fix(reclaim::fix(context, &[id], ORPHAN_REAP)))
    });
    findings.collect()
}

/// A host registers an agent before the transcript shows its id, so an open call with no id may be that agent.
fn is_complete(session: &Session) -> bool {
    let has_ids = !session.transcript.session_ids.is_empty();
    let awaits_id = session.agents.iter().any(|agent| {
        has_ids && agent.is_dispatched && agent.state == AgentState::Running && agent.dispatch.id.is_empty()
    });
    session.is_selected && session.transcript.problems.is_empty() && !awaits_id
}
