//! Which registered agents are still at work, for the registry commands and the hooks.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::session_set::{SessionSet, date_state_files};
use crate::base::paths;
use crate::base::time::Time;
use crate::fix::reclaim;
use crate::model::{Fix, Settings};
use crate::roster::{Agent, Expiry, Session};
use crate::store::{HOST_GONE, ORPHAN_REAP, RegistryRecord, Snapshot};

pub struct AgentStatus {
    pub record: usize,
    pub last_activity: Option<Time>,
    pub is_stale: bool,
}

/// Loads every transcript that could show a registered agent at work.
fn load_for_liveness<'a>(snapshot: &mut Snapshot, settings: &'a Settings) -> SessionSet<'a> {
    date_state_files(snapshot);
    let mut set = SessionSet::empty(true, settings);
    set.may_read_history = true;
    set.load_named_transcripts(snapshot);
    if set
        .context(Some(snapshot))
        .tracked_agents
        .iter()
        .any(|tracked| tracked.has_record_or_state_file() && tracked.expiry.is_some())
    {
        set.load_project_transcripts(snapshot);
    }
    set
}

/// The status of each registered agent, in the registry's order.
pub fn agent_statuses(snapshot: &mut Snapshot, settings: &Settings) -> Vec<AgentStatus> {
    let set = load_for_liveness(snapshot, settings);
    let context = set.context(Some(snapshot));
    let statuses = context.tracked_agents.iter().filter_map(|tracked| {
        Some(AgentStatus {
            record: tracked.record?.0,
            last_activity: tracked.activity.latest,
            is_stale: tracked.expiry.is_some(),
        })
    });
    let mut statuses: Vec<AgentStatus> = statuses.collect();
    statuses.sort_by_key(|status| status.record);
    statuses
}

/// A fix for each agent that has expired or whose session has ended, whichever rules are switched on.
pub fn reapable(snapshot: &mut Snapshot, settings: &Settings) -> Vec<Fix> {
    let set = load_for_liveness(snapshot, settings);
    let context = set.context(Some(snapshot));
    let fixes = context
        .tracked_agents
        .iter()
        .enumerate()
        .filter(|(_, tracked)| tracked.has_record_or_state_file())
        .filter_map(|(id, tracked)| {
            let reason = match (tracked.record, tracked.expiry) {
                (Some((_, record)), _) if record.is_host_gone() => HOST_GONE,
                (Some(_), Some(expiry)) => expiry.reason(),
                (None, Some(Expiry::Idle(_))) => ORPHAN_REAP,
                _ => return None,
            };
            Some(reclaim::fix(&context, &[id], reason))
        });
    fixes.collect()
}

/// The positions of the wanted records that have expired. Transcripts are read only if one seems to have.
pub fn expired(
    snapshot: &mut Snapshot,
    settings: &Settings,
    is_wanted: impl Fn(&RegistryRecord) -> bool,
) -> Vec<usize> {
    let find = |set: &SessionSet<'_>, snapshot: &Snapshot| -> Vec<usize> {
        let context = set.context(Some(snapshot));
        let records = context.tracked_agents.iter().filter_map(|tracked| tracked.expiry.and(tracked.record));
        records.filter(|(_, record)| is_wanted(record)).map(|(position, _)| position).collect()
    };
    if find(&SessionSet::empty(false, settings), snapshot).is_empty() {
        return Vec::new();
    }
    find(&load_for_liveness(snapshot, settings), snapshot)
}

/// The positions of the records whose agents a session of another project shows at work.
pub fn at_work_elsewhere(snapshot: &Snapshot, settings: &Settings, project: &Path) -> FxHashSet<usize> {
    let mut set = SessionSet::empty(false, settings);
    set.may_read_history = !snapshot.registry.records.is_empty();
    set.load_project_transcripts(snapshot);
    let is_elsewhere = |(session, agent): (&Session, &Agent)| {
        agent.is_live()
            && session.transcript.cwd.as_ref().is_some_and(|cwd| !paths::resolve(cwd).starts_with(project))
    };
    let context = set.context(Some(snapshot));
    let tracked = context
        .tracked_agents
        .iter()
        .filter(|tracked| !tracked.is_lost() && tracked.agent.is_some_and(is_elsewhere));
    tracked.filter_map(|tracked| Some(tracked.record?.0)).collect()
}
