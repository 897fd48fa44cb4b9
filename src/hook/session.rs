//! A session's start, which reaps what crashed ones left, and its end, which is audited.

use super::context::HookContext;
use super::reconcile;
use crate::base::{paths, shell, text};
use crate::engine;
use crate::fix::{AgentIndex, ChangeBuilder};
use crate::hosts::Reply;
use crate::messages::{Count, Error, HookMessage, Noun, Result};
use crate::model::Finding;
use crate::roster::Session;
use crate::store::{Parts, RegistryRecord, Snapshot};
use crate::sys::user_state::OnceFlag;

const MAX_REPORTED: usize = 10;

pub fn started(hook: &HookContext) -> Result<()> {
    OnceFlag::remove_old();
    if !hook.dir.is_dir() {
        return Ok(());
    }
    hook.update_with(|snapshot| {
        // Where no host process is on record, only time can tell that its session is over.
        let expired = engine::expired(snapshot, &hook.settings, |record| {
            record.session_id.is_some() && !record.has_host
        });
        let (mut builder, index) =
            (ChangeBuilder::new(snapshot, hook.settings.clock.again()), AgentIndex::new(snapshot));
        release(&mut builder, &index, positions(snapshot, |record| record.is_host_gone), "host_gone");
        release(&mut builder, &index, expired, "orphan_reap");
        builder.finish()
    })
}

pub fn ended(hook: &HookContext, print_error: &dyn Fn(&Error)) -> Reply {
    // A session that is closed before its first prompt has no transcript.
    let mut session = hook.read_session(&|_| {});
    session.iter_mut().for_each(|session| session.transcript.has_ended = true);
    let released = hook.update(|snapshot, builder| {
        session.iter().for_each(|session| reconcile::with_transcript(hook, session, snapshot, builder));
        release(
            builder,
            &AgentIndex::new(snapshot),
            positions(snapshot, |record| hook.owns(record)),
            "session_ended",
        );
    });
    if let Err(error) = released {
        print_error(&error);
    }
    session.map_or(Reply::None, |session| audit(hook, &session))
}

fn positions(snapshot: &Snapshot, is_meant: impl Fn(&RegistryRecord) -> bool) -> Vec<usize> {
    let records = snapshot.registry.records.iter().enumerate();
    records.filter(|(_, record)| is_meant(record)).map(|(position, _)| position).collect()
}

fn release(builder: &mut ChangeBuilder<'_>, index: &AgentIndex<'_>, records: Vec<usize>, reason: &str) {
    for reclaim in records.into_iter().filter_map(|record| index.reclaim_record(record, reason)) {
        if builder.records_of(&reclaim.agent).last() == reclaim.record.as_ref() {
            builder.reclaim(&reclaim);
        }
    }
}

fn audit(hook: &HookContext, session: &Session) -> Reply {
    let faults: Vec<Finding> =
        engine::check_session(session, Some(&hook.load(Parts::WITH_LOG)), &hook.settings, |_, found| {
            found.into_iter().filter(|found| found.is_in_transcript).map(|found| found.finding).collect()
        });
    if faults.is_empty() {
        return Reply::None;
    }
    let line = |Finding { rule, message, .. }: &Finding| {
        format!("  [{}] {}\n", rule.name(), text::escape_controls(&message.to_string()))
    };
    let path = paths::show(&session.transcript.path);
    let report = HookMessage::SessionEnded {
        faults: Count(faults.len(), Noun::Fault),
        lines: faults.iter().take(MAX_REPORTED).map(line).collect(),
        word: text::escape_controls(&shell::quote(&path)).into_owned(),
    };
    Reply::Audit(report.to_string())
}
