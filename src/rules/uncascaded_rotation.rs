//! R2: a P9 that was rotated out without its team.

use rustc_hash::{FxHashMap, FxHashSet};

use super::rule_finding::RuleFinding;
use crate::base::fingerprint::Fingerprint;
use crate::base::text;
use crate::base::time::Time;
use crate::fix::reclaim;
use crate::messages::{List, Title, TranscriptAdvice, TranscriptFinding, TranscriptLabel};
use crate::model::Rule;
use crate::protocol::{SignalKind, name, normalise};
use crate::roster::{Context, Rotation, Session, TrackedId, Tree};
use crate::store::{Release, Snapshot};

pub fn check(context: &Context<'_>) -> Vec<RuleFinding> {
    let rotations: Vec<_> = context
        .each_session()
        .flat_map(|(session, root)| session.rotations.iter().map(move |rotation| (session, root, rotation)))
        .collect();
    let logged: Vec<&Release> = context
        .usable_data()
        .iter()
        .flat_map(|data| &data.log.releases)
        .filter(|line| is_of_a_lead(line))
        .collect();
    if rotations.is_empty() && logged.is_empty() {
        return Vec::new();
    }
    let mut teams = RecordedTeams::new(context);
    let mut found: Vec<_> = rotations
        .into_iter()
        .filter_map(|(session, root, rotation)| in_transcript(context, session, root, rotation, &mut teams))
        .collect();
    found.extend(logged.into_iter().filter_map(|line| in_log(context, context.data?, line, &mut teams)));
    found
}

fn is_of_a_lead(line: &Release) -> bool {
    line.name.as_deref().and_then(name::declared_level).or_else(|| name::declared_level(&line.agent))
        == Some(9)
}

fn in_transcript(
    context: &Context<'_>,
    session: &Session,
    root: TrackedId,
    rotation: &Rotation,
    teams: &mut RecordedTeams<'_, '_>,
) -> Option<RuleFinding> {
    let mut survivors: Vec<TrackedId> = rotation.survivors.iter().map(|agent| root + agent).collect();
    if survivors.is_empty() {
        if rotation.shows_team || !rotation.is_announced_only {
            return None;
        }
        survivors = rotation
            .site
            .time
            .or(session.last_timestamp())
            .map_or(Vec::new(), |time| teams.take(&[&rotation.name], time, true));
    }
    if session.is_selected {
        teams.claimed.extend(&survivors);
    }
    let site = rotation.cascade.as_ref().unwrap_or(&rotation.site);
    let lead = if rotation.name == "p9-current" {
        Title::CurrentP9
    } else {
        Title::Named { name: (&rotation.name).into() }
    };
    let message = match (survivors.is_empty(), &rotation.cascade) {
        (true, _) => TranscriptFinding::NoCascade { lead },
        (false, Some(_)) => {
            TranscriptFinding::CascadeLeavesOut { lead, survivors: titles(context, &survivors) }
        }
        (false, None) => {
            TranscriptFinding::RotatedWithoutTeam { lead, survivors: titles(context, &survivors) }
        }
    };
    let anchor = session.anchor(&rotation.site).and(normalise(&rotation.name));
    let finding = RuleFinding::in_transcript(Rule::UncascadedRotation, &site.location, anchor, message)
        .about(root + rotation.outgoing)
        .label(if rotation.cascade.is_some() {
            TranscriptLabel::IncompleteCascade
        } else {
            TranscriptLabel::RotatedOut
        })
        .related([(&rotation.site.location, TranscriptLabel::RotatedOut)]);
    Some(finish(finding, context, &rotation.name, &survivors))
}

fn in_log(
    context: &Context<'_>,
    data: &Snapshot,
    line: &Release,
    teams: &mut RecordedTeams<'_, '_>,
) -> Option<RuleFinding> {
    let lead = line.name.as_deref().unwrap_or(&line.agent);
    // A name may be used by the leads of two sessions, and an id may not.
    let names: &[&str] = if line.session_id.is_some() { &[&line.agent] } else { &[&line.agent, lead] };
    let survivors = teams.take(names, line.time, &*line.reason == "p9_rotation");
    if survivors.is_empty() {
        return None;
    }
    let message =
        TranscriptFinding::ReleasedWithoutTeam { lead: lead.into(), survivors: titles(context, &survivors) };
    let anchor = Fingerprint::new(&[normalise(&line.agent).as_bytes(), line.time.to_string().as_bytes()]);
    let finding = RuleFinding::new(Rule::UncascadedRotation, data.log_location(line.line), anchor, message)
        .label(TranscriptLabel::Released);
    Some(finish(finding, context, lead, &survivors))
}

fn titles(context: &Context<'_>, tracked_agents: &[TrackedId]) -> List<Title> {
    let title = |id: &TrackedId| {
        context.tracked_agents[*id]
            .agent
            .map_or_else(|| context.tracked_agents[*id].title(), |(_, agent)| agent.title())
    };
    tracked_agents.iter().map(title).collect()
}

fn finish(finding: RuleFinding, context: &Context<'_>, lead: &str, survivors: &[TrackedId]) -> RuleFinding {
    let tracked_agents = survivors.iter().map(|id| &context.tracked_agents[*id]);
    let handles: Vec<String> = tracked_agents
        .clone()
        .map(|tracked| {
            text::display_name(&tracked.agent.map_or_else(|| tracked.id(), |(_, agent)| agent.handle()))
        })
        .collect();
    let team = if (1..=20).contains(&handles.len()) { handles.join(", ") } else { "p8-*, p7-*".to_owned() };
    RuleFinding { survivors: survivors.to_vec(), ..finding }
        .agent(lead.to_owned())
        .related(tracked_agents.filter_map(|tracked| {
            Some((tracked.origin()?, TranscriptLabel::StillLive { agent: tracked.title() }))
        }))
        .help(TranscriptAdvice::Say)
        .exact(SignalKind::Cascade.line(&text::display_name(lead), &team))
        .fix(reclaim::fix(context, survivors, "p9_rotation"))
}

/// The teams that the registry shows.
struct RecordedTeams<'p, 'a> {
    context: &'p Context<'a>,
    tree: Tree,
    /// By the normalised `parent` of their records.
    by_parent: FxHashMap<String, Vec<TrackedId>>,
    /// Where no record has a parent: every P8 and P7, the oldest last.
    without_parent: Vec<TrackedId>,
    /// The agents that some finding has listed as survivors already.
    claimed: FxHashSet<TrackedId>,
}

impl<'p, 'a> RecordedTeams<'p, 'a> {
    fn new(context: &'p Context<'a>) -> Self {
        let (mut by_parent, mut without_parent) =
            (FxHashMap::<String, Vec<TrackedId>>::default(), Vec::new());
        for (id, record) in context
            .tracked_agents
            .iter()
            .enumerate()
            .filter_map(|(id, tracked)| Some((id, tracked.record?.1)))
        {
            match &record.parent {
                Some(parent) => by_parent.entry(normalise(parent)).or_default().push(id),
                None if matches!(record.declared_level(), Some(7 | 8)) && record.dispatched.is_some() => {
                    without_parent.push(id)
                }
                None => {}
            }
        }
        if !by_parent.is_empty() {
            without_parent.clear();
        }
        without_parent.sort_by_key(|id| {
            std::cmp::Reverse(context.tracked_agents[*id].record.and_then(|(_, record)| record.dispatched))
        });
        Self { context, tree: context.tree(), by_parent, without_parent, claimed: FxHashSet::default() }
    }

    /// The lead's team as it was at `time`, but for those that were released or are claimed.
    fn take(&mut self, lead: &[&str], time: Time, is_rotation: bool) -> Vec<TrackedId> {
        let context = self.context;
        let is_older = |id: &TrackedId| {
            context.tracked_agents[*id]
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
        team.extend(std::iter::from_fn(|| self.without_parent.pop_if(|id| is_rotation && is_older(id))));
        team.retain(|id| {
            is_older(id)
                && context.release_of(&context.tracked_agents[*id]).is_none()
                && self.claimed.insert(*id)
        });
        team
    }
}
