//! R5: a dispatch that the parent's level does not allow.

use super::{Raised, Rule, reclaim};
use crate::marker::name::{self, Level};
use crate::roster::{MemberId, Project, ROOT, Rank};
use crate::words;

/// What is wrong with a dispatch, as the end of a sentence, if anything is.
pub fn breach(parent: Rank, child_label: Option<Level>, max_depth: Option<u32>) -> Option<String> {
    if parent.may_dispatch(child_label, max_depth) {
        return None;
    }
    let child = parent.child(child_label);
    Some(match max_depth {
        Some(limit) if !parent.is_labelled && !child.is_labelled => {
            format!("that nests agents {} deep, and max-depth is {limit}", child.depth)
        }
        _ if parent.level <= 7 && !parent.is_labelled => {
            format!("an agent {} deep counts as a P7, and a P7 may dispatch nobody", parent.depth)
        }
        _ if parent.level <= 7 => "a P7 may dispatch nobody".to_owned(),
        _ if parent.level == 8 => "a P8 may dispatch only P7s".to_owned(),
        _ => format!("a P{} may dispatch only agents below it", parent.level),
    })
}

/// One dispatch, from a transcript or from a record's `parent`.
struct Link {
    parent: Option<MemberId>,
    parent_title: String,
    parent_rank: Rank,
    label: Option<Level>,
    is_in_transcript: bool,
}

pub fn check(project: &Project<'_>) -> Vec<Raised> {
    let tree = project.tree();
    let max_depth = project.settings.max_depth;
    let mut ranks = vec![Rank::root(false); project.members.len()];
    // The finding that each member is covered by, since one runaway branch is one finding.
    let mut covered: Vec<Option<usize>> = vec![None; project.members.len()];
    let mut branches: Vec<(Link, String, Vec<MemberId>)> = Vec::new();
    for id in tree.parents_first() {
        let member = &project.members[id];
        let link = link_of(project, id, &ranks);
        ranks[id] = (link.as_ref().map(|link| link.parent_rank.child(link.label)))
            .or(member.agent.map(|(_, agent)| agent.rank))
            .unwrap_or(ranks[id]);
        covered[id] = member.parent.and_then(|parent| covered[parent]);
        if let Some(branch) = covered[id] {
            branches[branch].2.push(id);
        } else if let Some((why, link)) =
            link.and_then(|link| Some((breach(link.parent_rank, link.label, max_depth)?, link)))
        {
            covered[id] = Some(branches.len());
            branches.push((link, why, vec![id]));
        }
    }
    branches.iter().filter_map(|(link, why, branch)| raise(project, link, why, branch)).collect()
}

/// A transcript that shows who dispatched an agent is believed before its record.
fn link_of(project: &Project<'_>, id: MemberId, ranks: &[Rank]) -> Option<Link> {
    let member = &project.members[id];
    let recorded = member.record.map(|(_, record)| record);
    if let Some((session, agent)) = member.agent
        && agent.is_dispatched
        && (agent.parent != ROOT
            || !agent.brief.call.is_empty()
            || recorded.is_none_or(|record| record.parent.is_none()))
    {
        let parent = &session.agents[agent.parent];
        return Some(Link {
            parent: member.parent,
            parent_title: if agent.parent == ROOT { "the lead".to_owned() } else { parent.title() },
            parent_rank: parent.rank,
            label: agent.rank.is_labelled.then_some(agent.rank.level),
            is_in_transcript: true,
        });
    }
    let record = recorded?;
    let label = record.label();
    let written = record.parent.as_deref().unwrap_or("the lead");
    let unregistered = match name::label(written) {
        Some(level) => Rank { level, is_labelled: true, depth: u32::from(level < 9) },
        None => Rank::root(label >= Some(9)),
    };
    // A P10 heads the team, and nobody dispatched it.
    if label == Some(10) && member.recorded_parent.is_none() && !unregistered.is_labelled {
        return Some(Link {
            parent: None,
            parent_title: String::new(),
            parent_rank: Rank { level: 11, ..unregistered },
            label,
            is_in_transcript: false,
        });
    }
    Some(Link {
        parent: member.recorded_parent,
        parent_title: member
            .recorded_parent
            .map_or_else(|| words::name(written), |parent| project.members[parent].title()),
        parent_rank: member.recorded_parent.map_or(unregistered, |parent| ranks[parent]),
        label,
        is_in_transcript: false,
    })
}

fn raise(project: &Project<'_>, link: &Link, why: &str, branch: &[MemberId]) -> Option<Raised> {
    let child = &project.members[branch[0]];
    let title = child
        .agent
        .filter(|_| link.is_in_transcript)
        .map_or_else(|| child.title(), |(_, agent)| agent.title());
    let message = format!("{} dispatched {title}, but {why}", link.parent_title);
    let finding = match link.is_in_transcript {
        true => {
            let (session, agent) = child.agent?;
            Raised::at_dispatch(Rule::RecursiveDispatch, branch[0], session, agent, message)?
        }
        false => Raised::at_record(Rule::RecursiveDispatch, child.record?.1, message)
            .about(branch[0])
            .label("registered with that parent"),
    };
    let parent = link.parent.and_then(|parent| project.members[parent].origin());
    let below = branch[1..].iter().map(|id| &project.members[*id]);
    let by_depth =
        if link.parent_rank.is_labelled { "" } else { "; or allow deeper nesting with `max-depth`" };
    let finding =
        finding
            .related(parent.map(|place| {
                (place, format!("{} is a P{}", link.parent_title, link.parent_rank.level.max(7)))
            }))
            .related(below.filter_map(|member| {
                Some((member.origin()?, format!("the branch goes on to {}", member.title())))
            }))
            .help(format!(
                "{} should do this work itself, or hand it back to its lead{by_depth}",
                link.parent_title
            ));
    Some(finding.fix(reclaim::fix(project, branch, "recursive_dispatch")))
}
