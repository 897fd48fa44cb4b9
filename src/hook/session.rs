//! A session's start, which reaps what crashed ones left, and its end, which is audited.

use super::{Call, Reply, heartbeat, square};
use crate::data::{Parts, Record, Snapshot, markers};
use crate::engine;
use crate::error::{Error, Result};
use crate::finding::Finding;
use crate::fix::{Draft, Traces};
use crate::roster::Session;
use crate::{paths, words};

const MAX_REPORTED: usize = 10;

pub fn started(call: &Call) -> Result<()> {
    markers::forget_old();
    if !call.dir.is_dir() {
        return Ok(());
    }
    call.update_with(|snapshot| {
        // Where no host process is on record, only time can tell that its session is over.
        let expired =
            heartbeat::expired(call, snapshot, |record| record.session_id.is_some() && !record.has_host);
        let (mut draft, traces) = (Draft::new(snapshot, call.settings.clock.again()), Traces::new(snapshot));
        release(&mut draft, &traces, positions(snapshot, |record| record.is_host_gone), "host_gone");
        release(&mut draft, &traces, expired, "orphan_reap");
        draft.finish()
    })
}

pub fn ended(call: &Call, complain: &dyn Fn(&Error)) -> Reply {
    // A session that is closed before its first prompt has no transcript.
    let mut session = call.read_session(&|_| {});
    session.iter_mut().for_each(|session| session.transcript.has_ended = true);
    let released = call.update(|snapshot, draft| {
        session.iter().for_each(|session| square::with_transcript(call, session, snapshot, draft));
        release(
            draft,
            &Traces::new(snapshot),
            positions(snapshot, |record| call.owns(record)),
            "session_ended",
        );
    });
    if let Err(error) = released {
        complain(&error);
    }
    session.map_or(Reply::GoOn, |session| audit(call, &session))
}

fn positions(snapshot: &Snapshot, is_meant: impl Fn(&Record) -> bool) -> Vec<usize> {
    let records = snapshot.registry.records.iter().enumerate();
    records.filter(|(_, record)| is_meant(record)).map(|(position, _)| position).collect()
}

fn release(draft: &mut Draft<'_>, traces: &Traces<'_>, records: Vec<usize>, reason: &str) {
    for reclaim in records.into_iter().filter_map(|record| traces.reclaim_record(record, reason)) {
        if draft.records_of(&reclaim.agent).last() == reclaim.record.as_ref() {
            draft.reclaim(&reclaim);
        }
    }
}

fn audit(call: &Call, session: &Session) -> Reply {
    let faults: Vec<Finding> =
        engine::judge_session(session, Some(&call.look(Parts::WITH_LOG)), &call.settings, |_, raised| {
            raised.into_iter().filter(|raised| raised.is_history).map(|raised| raised.finding).collect()
        });
    if faults.is_empty() {
        return Reply::GoOn;
    }
    let line =
        |Finding { rule, message, .. }: &Finding| format!("  [{}] {}\n", rule.name(), words::inert(message));
    let path = paths::show(&session.transcript.path);
    Reply::Audit(format!(
        "teardown: this session ended with {}\n{}To see where, run: teardown check {}",
        words::count(faults.len(), "fault"),
        faults.iter().take(MAX_REPORTED).map(line).collect::<String>(),
        words::inert(&words::shell_word(&path)),
    ))
}
