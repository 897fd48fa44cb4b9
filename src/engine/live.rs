//! The same roster and rules, for the registry commands and the hooks.

use std::path::Path;

use super::case::{Case, date_state_files};
use super::harvest::is_open;
use super::reading::Job;
use crate::config::Settings;
use crate::data::Snapshot;
use crate::discover::{self, Pairing};
use crate::finding::Fix;
use crate::roster::{Expiry, Project, Session};
use crate::rules::{Raised, reclaim};
use crate::time::Time;
use crate::transcript;

pub struct Standing {
    pub record: usize,
    pub last_activity: Option<Time>,
    pub is_stale: bool,
}

/// A case that has heard every transcript that could show an agent at work.
fn heard<'a>(snapshot: &mut Snapshot, settings: &'a Settings) -> Case<'a> {
    date_state_files(snapshot);
    let mut case = Case::empty(true, settings);
    case.hear_named_transcripts(snapshot);
    if case
        .project(Some(snapshot))
        .members
        .iter()
        .any(|member| member.has_remains() && member.expiry.is_some())
    {
        case.hear_the_project(&snapshot.dir);
    }
    case
}

/// Each record that stands for an agent, in the registry's order.
pub fn standing(snapshot: &mut Snapshot, settings: &Settings) -> Vec<Standing> {
    let case = heard(snapshot, settings);
    let project = case.project(Some(snapshot));
    let standings = project.members.iter().filter_map(|member| {
        Some(Standing {
            record: member.record?.0,
            last_activity: member.activity.latest,
            is_stale: member.expiry.is_some(),
        })
    });
    let mut standings: Vec<Standing> = standings.collect();
    standings.sort_by_key(|standing| standing.record);
    standings
}

/// A fix for each agent that has expired or whose session has ended, whichever rules are switched on.
pub fn reapable(snapshot: &mut Snapshot, settings: &Settings) -> Vec<Fix> {
    let case = heard(snapshot, settings);
    let project = case.project(Some(snapshot));
    let fixes = project.members.iter().enumerate().filter(|(_, member)| member.has_remains()).filter_map(
        |(id, member)| {
            let reason = match (member.record, member.expiry) {
                (Some((_, record)), _) if record.is_host_gone => "host_gone",
                (Some(_), Some(expiry)) => expiry.reason(),
                (None, Some(Expiry::Idle(_))) => "orphan_reap",
                _ => return None,
            };
            Some(reclaim::fix(&project, &[id], reason))
        },
    );
    fixes.collect()
}

/// One session with its agents' files. `last_words` are the root's, which the file may not hold yet.
pub fn read_session(path: &Path, settings: &Settings, last_words: Option<&str>) -> Option<Session> {
    let path = crate::paths::resolve(path);
    let families = transcript::group(discover::session_files(&path)).families;
    let family = families.into_iter().find(|family| family.files().any(|file| *file.source.path == path))?;
    Job::new(family, &mut Pairing::new(settings)).session_ending_in(last_words, settings)
}

/// Judges one session with its data directory, reading nothing more. Settled findings are left out.
pub fn judge_session<T>(
    session: &Session,
    snapshot: Option<&Snapshot>,
    settings: &Settings,
    conclude: impl FnOnce(&Project<'_>, Vec<Raised>) -> T,
) -> T {
    let project = Project::join(std::slice::from_ref(session), snapshot, settings);
    let mut raised = crate::rules::check_all(&project);
    raised.retain(|raised| is_open(&project, raised));
    conclude(&project, raised)
}
