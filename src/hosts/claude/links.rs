//! Joins the files that are of one session although they carry different session ids or lie in different folders.

use std::ffi::OsStr;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use memchr::memmem;
use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::{self, AGENT_PREFIX, SESSION_KEY};
use super::teammate::Teammate;
use crate::base::time::{self, Duration, Time};
use crate::base::{parallel, paths};
use crate::hosts::files;
use crate::input::{self, Source};
use crate::json::Index;
use crate::sys::listing;
use crate::transcript::{GroupKey, SessionFile, digest};

/// A teammate's first record comes a moment after its dispatch, or by another clock a moment before.
const SPAWN_LAG: Duration = Duration::from_mins(5);

fn session_key(file: &SessionFile) -> Option<&GroupKey> {
    file.keys.iter().rfind(|key| key.kind == SESSION_KEY)
}

pub fn link_files(files: &mut [SessionFile]) {
    let ours: Vec<usize> = (0..files.len()).filter(|&file| session_key(&files[file]).is_some()).collect();
    let (agents, roots): (Vec<usize>, Vec<usize>) = ours.into_iter().partition(|&file| files[file].is_agent);
    let (teammates, leads): (Vec<usize>, Vec<usize>) =
        roots.into_iter().partition(|&file| files[file].header::<Teammate>().is_some());
    let of_teammates = leads_of(files, &teammates, &leads);
    of_teammates.iter().for_each(|&(teammate, _)| files[teammate].is_agent = true);
    for (file, other) in [of_teammates, continued(files, &agents), moved(files, &agents, &leads)].concat() {
        let key = session_key(&files[other]).cloned();
        // At the front, so that the file's own key stays the last.
        files[file].keys.splice(..0, key);
    }
}

/// A background agent outlives `/clear`, `/branch` and `/background`, and its file goes on under the new session.
fn continued(files: &[SessionFile], agents: &[usize]) -> Vec<(usize, usize)> {
    let mut by_name = FxHashMap::<_, Vec<usize>>::default();
    for &agent in agents {
        let project = session_key(&files[agent]).map(|key| &key.folder);
        by_name.entry((project, paths::name_of(files[agent].path()))).or_default().push(agent);
    }
    let mut links = Vec::new();
    for same in by_name.into_values().filter(|same| same.len() > 1) {
        // Two agents may share a short id. A file that goes on starts in mid-conversation, or as a copy.
        let mut seen = FxHashMap::default();
        for &agent in &same {
            let first = input::find_in_opening(&files[agent].candidate.source, |record| {
                let [message, uuid, time, parent] =
                    record.get_many(["message", "uuid", "timestamp", "parentUuid"]);
                message
                    .exists()
                    .then(|| (uuid.exists().then(|| digest((uuid.raw(), time.raw()))), parent.exists()))
            });
            match first {
                Some((_, true)) => links.extend(same.iter().take(2).map(|&other| (agent, other))),
                Some((Some(record), false)) => links.push((agent, *seen.entry(record).or_insert(agent))),
                _ => {}
            }
        }
    }
    links
}

/// A session that enters a worktree moves to another project folder, and may leave its agents' files behind.
fn moved(files: &[SessionFile], agents: &[usize], roots: &[usize]) -> Vec<(usize, usize)> {
    let place =
        |file: usize| session_key(&files[file]).map(|key| (layout::main_project(&key.folder), &key.id));
    let here: FxHashSet<_> = roots.iter().map(|&root| session_key(&files[root])).collect();
    let left: Vec<usize> =
        agents.iter().copied().filter(|&agent| !here.contains(&session_key(&files[agent]))).collect();
    let roots: FxHashMap<_, _> =
        roots.iter().filter(|_| !left.is_empty()).map(|&root| (place(root), root)).collect();
    left.into_iter().filter_map(|agent| Some((agent, *roots.get(&place(agent))?))).collect()
}

/// The lead of each teammate in a pane: the session that spawned its id last before it started.
fn leads_of(files: &[SessionFile], teammates: &[usize], leads: &[usize]) -> Vec<(usize, usize)> {
    let project = |file: usize| session_key(&files[file]).map(|key| layout::main_project(&key.folder));
    // A team that has no name of its own is named after its lead, and then no file need be searched.
    let own_team = |lead: usize| Some(format!("session-{}", session_key(&files[lead])?.id.get(..8)?));
    let by_team: FxHashMap<_, _> =
        leads.iter().filter(|_| !teammates.is_empty()).map(|&lead| (own_team(lead), lead)).collect();
    let (mut links, mut open) = (Vec::new(), Vec::new());
    for (file, teammate) in
        teammates.iter().filter_map(|&file| Some((file, files[file].header::<Teammate>()?)))
    {
        match by_team.get(&Some(teammate.team.clone())) {
            Some(&lead) => links.push((file, lead)),
            None => open.push((file, teammate)),
        }
    }
    let projects: FxHashSet<_> = open.iter().map(|&(file, _)| project(file)).collect();
    let searched: Vec<usize> =
        leads.iter().copied().filter(|&lead| !open.is_empty() && projects.contains(&project(lead))).collect();
    let mut spawns = FxHashMap::<_, Vec<(Option<Time>, usize)>>::default();
    for (&lead, found) in searched.iter().zip(parallel::map_files(&searched, |&lead| spawns_in(&files[lead])))
    {
        found
            .into_iter()
            .for_each(|(id, time)| spawns.entry((project(lead), id)).or_default().push((time, lead)));
    }
    links.extend(open.into_iter().filter_map(|(file, teammate)| {
        let distance = |time: Option<Time>| {
            teammate.started.zip(time).map(|(started, time)| started.duration_since(time))
        };
        let earlier = spawns
            .get(&(project(file), teammate.id()))?
            .iter()
            .filter(|(time, _)| distance(*time).is_none_or(|lag| lag > -SPAWN_LAG));
        Some((file, earlier.min_by_key(|(time, _)| distance(*time).map(Duration::abs))?.1))
    }));
    links
}

/// The id of each teammate that a file spawns, and when.
fn spawns_in(file: &SessionFile) -> Vec<(String, Option<Time>)> {
    let (mut found, mut index, spawned) =
        (Vec::new(), Index::default(), memmem::Finder::new("teammate_spawned"));
    // A pipe can be read only once, and a file that cannot be read is reported when it is checked.
    let opened = Some(&file.candidate.source)
        .filter(|source| source.path.is_absolute())
        .and_then(|source| source.open().ok());
    opened.map(|opened| {
        input::each_line(opened, |_, line| {
            if let Some(text) = spawned.find(line).and_then(|_| str::from_utf8(line).ok()) {
                let [result, time] = index.read(text).get_many(["toolUseResult", "timestamp"]);
                found.extend(
                    result
                        .first_of(["teammate_id", "agent_id"])
                        .non_blank_string()
                        .map(|id| (id, time.text().parse().ok())),
                );
            }
            ControlFlow::Continue(())
        })
    });
    found
}

/// The sessions of this one's project that may be linked to it, with their agents' files: those that were written to
/// while it ran, and those that have an agent of the same id.
pub fn neighbours(session: &Path) -> Vec<PathBuf> {
    let own = layout::agent_files(&layout::session_folder(session));
    let own: FxHashSet<&OsStr> = own.iter().map(|path| paths::name_of(path)).collect();
    let started = input::find_in_opening(&Source::disk(session), |record| {
        record.get("timestamp").text().parse::<Time>().ok()
    });
    let overlaps = |file: &Path| {
        let modified =
            file.metadata().and_then(|metadata| metadata.modified()).ok().and_then(time::from_system);
        started.zip(modified).is_some_and(|(started, modified)| started.duration_since(modified) < SPAWN_LAG)
    };
    let project = paths::folder_of(session);
    let mut found = Vec::new();
    for folder in [project.to_owned()].into_iter().chain(layout::worktree_projects(project)) {
        let with_agents: FxHashSet<PathBuf> = listing::folders(&folder).into_iter().collect();
        found.extend(layout::agent_files(&folder.join(paths::name_of(&layout::session_folder(session)))));
        for other in files::session_files_in(&folder, "").into_iter().filter(|other| other != session) {
            let is_near = overlaps(&other) || files::has_prefix(paths::name_of(&other), AGENT_PREFIX);
            let folder = Some(layout::session_folder(&other))
                .filter(|folder| (is_near || !own.is_empty()) && with_agents.contains(folder));
            let agents = folder.map(|folder| layout::agent_files(&folder)).unwrap_or_default();
            if is_near || agents.iter().any(|agent| own.contains(paths::name_of(agent))) {
                found.extend(agents.into_iter().chain([other]));
            }
        }
    }
    found
}
