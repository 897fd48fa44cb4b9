//! A session's start, which reaps what crashed ones left, and its end, which is audited.

use rustc_hash::FxHashSet;

use super::context::{HookContext, LogScope};
use super::reconcile;
use crate::base::time::Time;
use crate::base::{paths, shell, text};
use crate::engine::{self, Leftovers};
use crate::fix::{AgentIndex, ChangeBuilder};
use crate::hosts::Reply;
use crate::messages::{Count, Error, HookMessage, Noun, Result};
use crate::model::{AgentState, Finding};
use crate::roster::Session;
use crate::store::{HOST_GONE, ORPHAN_REAP, RegistryRecord, SESSION_ENDED, Snapshot};
use crate::sys::process::ProcessState;
use crate::sys::user_state::OnceFlag;

const MAX_REPORTED: usize = 10;

pub fn started(hook: &HookContext) -> Result<()> {
    OnceFlag::remove_old();
    if !hook.dir.is_dir() {
        return Ok(());
    }
    hook.update_with(LogScope::Nothing, |snapshot| {
        // Where no host process is on record, only time can tell that its session is over.
        let expired = engine::expired(snapshot, &hook.settings, |record| {
            record.session_id.is_some() && record.host.is_none()
        });
        let is_gone = RegistryRecord::is_host_gone;
        let times = expired.iter().filter_map(|&record| snapshot.registry.records[record].dispatched);
        let since = times.fold(hook.settings.clock.now, Time::min);
        snapshot.read_recent_log(&hook.settings, since, is_gone);
        let (mut builder, index) =
            (ChangeBuilder::new(snapshot, hook.settings.clock.again()), AgentIndex::new(snapshot));
        reclaim_records(&mut builder, &index, positions(snapshot, is_gone), HOST_GONE);
        reclaim_records(&mut builder, &index, expired, ORPHAN_REAP);
        builder.finish()
    })
}

pub fn ended(hook: &HookContext, print_error: &dyn Fn(&Error)) -> Reply {
    // One session can be open in two terminals, and only this process's agents end with it.
    let own_process = hook.host_process();
    let lives_elsewhere =
        |record: &RegistryRecord| record.host_state == ProcessState::Alive && record.host != own_process;
    let is_shared = hook
        .load(LogScope::Nothing)
        .registry
        .records
        .iter()
        .any(|record| hook.owns(record) && lives_elsewhere(record));
    // A session that is closed before its first prompt has no transcript. A teammate's is its lead's to audit.
    let mut session = hook.event.agent.is_none().then(|| hook.read_session(&|_| {})).flatten();
    if let Some(session) = &mut session {
        session.transcript.has_ended = !is_shared && !hook.event.is_switching_session;
    }
    let agents = session.iter().flat_map(Session::known_agents);
    let done: FxHashSet<String> =
        agents.filter(|(_, agent)| agent.state != AgentState::Running).map(|(_, agent)| agent.id()).collect();
    let goes_on = |record: &RegistryRecord| {
        let is_done = record.id.as_ref().is_some_and(|id| done.contains(id));
        lives_elsewhere(record) || (hook.event.is_switching_session && !is_done)
    };
    let released = hook.update(LogScope::Session(session.as_ref()), |snapshot, builder| {
        session.iter().for_each(|session| reconcile::with_transcript(hook, session, snapshot, builder));
        let ending = positions(snapshot, |record| hook.owns(record) && !goes_on(record));
        reclaim_records(builder, &AgentIndex::new(snapshot), ending, SESSION_ENDED);
    });
    if let Err(error) =
        released.and(session.as_ref().map_or(Ok(()), |session| reconcile::in_plugin_dirs(hook, session)))
    {
        print_error(&error);
    }
    let Some(mut session) = session else { return Reply::None };
    Leftovers::new(&hook.project, false, &hook.settings).add_to(&mut session);
    report_at_end(hook, &session)
}

fn positions(snapshot: &Snapshot, is_meant: impl Fn(&RegistryRecord) -> bool) -> Vec<usize> {
    let records = snapshot.registry.records.iter().enumerate();
    records.filter(|(_, record)| is_meant(record)).map(|(position, _)| position).collect()
}

fn reclaim_records(
    builder: &mut ChangeBuilder<'_>,
    index: &AgentIndex<'_>,
    records: Vec<usize>,
    reason: &str,
) {
    for record in records {
        if let Some(reclaim) = index.reclaim_newest(builder, record, reason) {
            builder.reclaim(&reclaim);
        }
    }
}

fn report_at_end(hook: &HookContext, session: &Session) -> Reply {
    let faults: Vec<Finding> = engine::check_session(
        session,
        Some(&hook.load(LogScope::Session(Some(session)))),
        &hook.settings,
        |_, found| {
            found.into_iter().filter(|found| found.is_in_transcript).map(|found| found.finding).collect()
        },
    );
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
        word: text::escape_controls(&shell::word(&path)).into_owned(),
    };
    Reply::Audit(report.to_string())
}
