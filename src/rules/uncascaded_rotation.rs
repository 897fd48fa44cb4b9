//! R2: a P9 that was rotated out without its team.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Raised, Rule, reclaim};
use crate::data::{Release, Snapshot};
use crate::fingerprint::Fingerprint;
use crate::marker::SignalKind;
use crate::marker::name::{self, normalise};
use crate::roster::{MemberId, Project, Rotation, Session, Tree};
use crate::time::Time;
use crate::words;

pub fn check(project: &Project<'_>) -> Vec<Raised> {
    let rotations: Vec<_> = project
        .each_session()
        .flat_map(|(session, root)| session.rotations.iter().map(move |rotation| (session, root, rotation)))
        .collect();
    let logged: Vec<&Release> = project
        .usable_data()
        .iter()
        .flat_map(|data| &data.log.releases)
        .filter(|line| is_of_a_lead(line))
        .collect();
    if rotations.is_empty() && logged.is_empty() {
        return Vec::new();
    }
    let mut teams = RecordedTeams::new(project);
    let mut raised: Vec<_> = rotations
        .into_iter()
        .filter_map(|(session, root, rotation)| in_transcript(project, session, root, rotation, &mut teams))
        .collect();
    raised.extend(logged.into_iter().filter_map(|line| in_log(project, project.data?, line, &mut teams)));
    raised
}

fn is_of_a_lead(line: &Release) -> bool {
    line.name.as_deref().and_then(name::label).or_else(|| name::label(&line.agent)) == Some(9)
}

fn in_transcript(
    project: &Project<'_>,
    session: &Session,
    root: MemberId,
    rotation: &Rotation,
    teams: &mut RecordedTeams<'_, '_>,
) -> Option<Raised> {
    let mut survivors: Vec<MemberId> = rotation.survivors.iter().map(|agent| root + agent).collect();
    if survivors.is_empty() {
        if rotation.shows_team || !rotation.is_announced_only {
            return None;
        }
        survivors = rotation
            .mark
            .time
            .or(session.last_word())
            .map_or(Vec::new(), |time| teams.take(&[&rotation.name], time, true));
    }
    if session.is_selected {
        teams.claimed.extend(&survivors);
    }
    let mark = rotation.cascade.as_ref().unwrap_or(&rotation.mark);
    let lead = if rotation.name == "p9-current" { "the P9".to_owned() } else { words::name(&rotation.name) };
    let message = match (survivors.is_empty(), &rotation.cascade) {
        (true, _) => format!("{lead} was rotated out with no [TEARDOWN-CASCADE]"),
        (false, Some(_)) => format!("the cascade of {lead} leaves out {}", titles(project, &survivors)),
        (false, None) => format!("{lead} was rotated out, and left behind {}", titles(project, &survivors)),
    };
    let anchor = session.anchor(&rotation.mark).and(normalise(&rotation.name));
    let finding = Raised::in_transcript(Rule::UncascadedRotation, &mark.place, anchor, message)
        .about(root + rotation.outgoing)
        .label(if rotation.cascade.is_some() { "this cascade is incomplete" } else { "rotated out here" })
        .related([(&rotation.mark.place, "rotated out here".to_owned())]);
    Some(finish(finding, project, &rotation.name, &survivors))
}

fn in_log(
    project: &Project<'_>,
    data: &Snapshot,
    line: &Release,
    teams: &mut RecordedTeams<'_, '_>,
) -> Option<Raised> {
    let lead = line.name.as_deref().unwrap_or(&line.agent);
    // A name may be used by the leads of two sessions, and an id may not.
    let names: &[&str] = if line.session_id.is_some() { &[&line.agent] } else { &[&line.agent, lead] };
    let survivors = teams.take(names, line.time, &*line.reason == "p9_rotation");
    if survivors.is_empty() {
        return None;
    }
    let message =
        format!("{} was released, and left behind {}", words::name(lead), titles(project, &survivors));
    let anchor = Fingerprint::of(&[normalise(&line.agent).as_bytes(), line.time.to_string().as_bytes()]);
    let finding = Raised::new(Rule::UncascadedRotation, data.log_place(line.line), anchor, message)
        .label("released here");
    Some(finish(finding, project, lead, &survivors))
}

fn titles(project: &Project<'_>, members: &[MemberId]) -> String {
    let title = |id: &MemberId| {
        project.members[*id].agent.map_or_else(|| project.members[*id].title(), |(_, agent)| agent.title())
    };
    words::list(&members.iter().map(title).collect::<Vec<_>>())
}

fn finish(finding: Raised, project: &Project<'_>, lead: &str, survivors: &[MemberId]) -> Raised {
    let members = survivors.iter().map(|id| &project.members[*id]);
    let handles: Vec<String> = members
        .clone()
        .map(|member| words::name(&member.agent.map_or_else(|| member.id(), |(_, agent)| agent.handle())))
        .collect();
    let team = if (1..=20).contains(&handles.len()) { handles.join(", ") } else { "p8-*, p7-*".to_owned() };
    Raised { survivors: survivors.to_vec(), ..finding }
        .agent(lead.to_owned())
        .related(
            members
                .filter_map(|member| Some((member.origin()?, format!("{} is still live", member.title())))),
        )
        .help(format!("say\n{}", SignalKind::Cascade.line(&words::name(lead), &team)))
        .fix(reclaim::fix(project, survivors, "p9_rotation"))
}

/// The teams that the registry shows.
struct RecordedTeams<'p, 'a> {
    project: &'p Project<'a>,
    tree: Tree,
    /// By the normalised `parent` of their records.
    by_parent: FxHashMap<String, Vec<MemberId>>,
    /// Where no record has a parent: every P8 and P7, the oldest last.
    unlinked: Vec<MemberId>,
    /// Survivors of some finding already.
    claimed: FxHashSet<MemberId>,
}

impl<'p, 'a> RecordedTeams<'p, 'a> {
    fn new(project: &'p Project<'a>) -> Self {
        let (mut by_parent, mut unlinked) = (FxHashMap::<String, Vec<MemberId>>::default(), Vec::new());
        for (id, record) in
            project.members.iter().enumerate().filter_map(|(id, member)| Some((id, member.record?.1)))
        {
            match &record.parent {
                Some(parent) => by_parent.entry(normalise(parent)).or_default().push(id),
                None if matches!(record.label(), Some(7 | 8)) && record.dispatched.is_some() => {
                    unlinked.push(id)
                }
                None => {}
            }
        }
        if !by_parent.is_empty() {
            unlinked.clear();
        }
        unlinked.sort_by_key(|id| {
            std::cmp::Reverse(project.members[*id].record.and_then(|(_, record)| record.dispatched))
        });
        Self { project, tree: project.tree(), by_parent, unlinked, claimed: FxHashSet::default() }
    }

    /// The lead's team as it was at `time`, but for those that were released or are claimed.
    fn take(&mut self, lead: &[&str], time: Time, is_rotation: bool) -> Vec<MemberId> {
        let project = self.project;
        let is_older = |id: &MemberId| {
            project.members[*id]
                .record
                .and_then(|(_, record)| record.dispatched)
                .is_some_and(|dispatched| dispatched <= time)
        };
        let children = lead
            .iter()
            .filter_map(|name| self.by_parent.get(&normalise(name)))
            .flatten()
            .copied()
            .filter(is_older);
        let mut team = self.tree.with_descendants(children);
        team.extend(std::iter::from_fn(|| self.unlinked.pop_if(|id| is_rotation && is_older(id))));
        team.retain(|id| {
            is_older(id) && project.release_of(&project.members[*id]).is_none() && self.claimed.insert(*id)
        });
        team
    }
}
