//! R5: a dispatch that the parent's level does not allow.

use super::rule_finding::RuleFinding;
use crate::fix::reclaim;
use crate::messages::{Breach, DataLabel, Title, TranscriptAdvice, TranscriptFinding, TranscriptLabel};
use crate::model::Rule;
use crate::protocol::{Level, name};
use crate::roster::{Context, Incident, ROOT, Rank, TrackedId};

/// One dispatch, from a transcript or from a record's `parent`.
struct Link {
    parent: Option<TrackedId>,
    parent_title: Title,
    parent_rank: Rank,
    label: Option<Level>,
    is_in_transcript: bool,
}

pub fn check(context: &Context<'_>) -> Vec<RuleFinding> {
    let tree = context.tree();
    let max_depth = context.settings.max_depth;
    let mut ranks = vec![Rank::root(false); context.tracked_agents.len()];
    // The branch that each agent is in. A whole branch is one finding.
    let mut covered: Vec<Option<usize>> = vec![None; context.tracked_agents.len()];
    let mut branches: Vec<(Link, Breach, Vec<TrackedId>)> = Vec::new();
    for id in tree.parents_first() {
        let tracked = &context.tracked_agents[id];
        let link = link_of(context, id, &ranks);
        ranks[id] = (link.as_ref().map(|link| link.parent_rank.child(link.label)))
            .or(tracked.agent.map(|(_, agent)| agent.rank))
            .unwrap_or(ranks[id]);
        covered[id] = tracked.parent.and_then(|parent| covered[parent]);
        if let Some(branch) = covered[id] {
            branches[branch].2.push(id);
        } else if let Some((why, link)) =
            link.and_then(|link| Some((link.parent_rank.breach(link.label, max_depth)?, link)))
        {
            covered[id] = Some(branches.len());
            branches.push((link, why, vec![id]));
        }
    }
    let dispatches = branches.iter().filter_map(|(link, why, branch)| raise(context, link, why, branch));
    dispatches.chain(teams(context)).collect()
}

/// Nobody above can see a team that a P8 or a P7 creates.
fn teams<'a>(context: &'a Context<'_>) -> impl Iterator<Item = RuleFinding> + 'a {
    context.incidents().filter_map(|(root, session, incident)| {
        let Incident::TeamBelowLead { site, agent } = incident else { return None };
        let creator = &session.agents[*agent];
        let message = TranscriptFinding::TeamBelowLead { agent: creator.title() };
        let finding = RuleFinding::in_transcript(
            Rule::RecursiveDispatch,
            &site.location,
            session.anchor(site),
            message,
        )
        .about(root + agent)
        .agent(creator.name())
        .label(TranscriptLabel::TeamCreated)
        .help(TranscriptAdvice::DoItItself { parent: creator.title() });
        Some(finding.fix(reclaim::fix(context, &[], "recursive_dispatch")))
    })
}

/// Who dispatched an agent. A transcript is trusted over the record's `parent`.
fn link_of(context: &Context<'_>, id: TrackedId, ranks: &[Rank]) -> Option<Link> {
    let tracked = &context.tracked_agents[id];
    let recorded = tracked.record.map(|(_, record)| record);
    if let Some((session, agent)) = tracked.agent
        && agent.is_dispatched
        && (agent.parent != ROOT
            || !agent.dispatch.call.is_empty()
            || recorded.is_none_or(|record| record.parent.is_none()))
    {
        let parent = &session.agents[agent.parent];
        return Some(Link {
            parent: tracked.parent,
            parent_title: if agent.parent == ROOT { Title::Lead } else { parent.title() },
            parent_rank: parent.rank,
            label: agent.rank.is_labelled.then_some(agent.rank.level),
            is_in_transcript: true,
        });
    }
    let record = recorded?;
    let label = record.declared_level();
    let written = record.parent.as_deref();
    let unregistered = match written.and_then(name::declared_level) {
        Some(level) => Rank { level, is_labelled: true, depth: u32::from(level < 9), is_in_protocol: true },
        None => Rank::root(label >= Some(9)),
    };
    // A P10 heads the team, and nobody dispatched it.
    if label == Some(10) && tracked.recorded_parent.is_none() && !unregistered.is_labelled {
        return Some(Link {
            parent: None,
            parent_title: Title::Lead,
            parent_rank: Rank { level: 11, ..unregistered },
            label,
            is_in_transcript: false,
        });
    }
    Some(Link {
        parent: tracked.recorded_parent,
        parent_title: tracked.recorded_parent.map_or_else(
            || written.map_or(Title::Lead, |name| Title::Named { name: name.into() }),
            |parent| context.tracked_agents[parent].title(),
        ),
        parent_rank: tracked.recorded_parent.map_or(unregistered, |parent| ranks[parent]),
        label,
        is_in_transcript: false,
    })
}

fn raise(context: &Context<'_>, link: &Link, breach: &Breach, branch: &[TrackedId]) -> Option<RuleFinding> {
    let child = &context.tracked_agents[branch[0]];
    let title = child
        .agent
        .filter(|_| link.is_in_transcript)
        .map_or_else(|| child.title(), |(_, agent)| agent.title());
    let message = TranscriptFinding::RecursiveDispatch {
        parent: link.parent_title.clone(),
        child: title,
        breach: breach.clone(),
    };
    let finding = match link.is_in_transcript {
        true => {
            let (session, agent) = child.agent?;
            RuleFinding::at_dispatch(Rule::RecursiveDispatch, branch[0], session, agent, message)?
        }
        false => RuleFinding::at_record(Rule::RecursiveDispatch, child.record?.1, message)
            .about(branch[0])
            .label(DataLabel::RegisteredWithParent),
    };
    let parent = link.parent.and_then(|parent| context.tracked_agents[parent].origin());
    let below = branch[1..].iter().map(|id| &context.tracked_agents[*id]);
    let advice = match link.parent_rank.is_labelled {
        true => TranscriptAdvice::DoItItself { parent: link.parent_title.clone() },
        false => TranscriptAdvice::DoItItselfOrNest { parent: link.parent_title.clone() },
    };
    let agent = link.parent_title.clone();
    let level = match breach {
        Breach::TooDeep { .. } => TranscriptLabel::HasDepth { agent, depth: link.parent_rank.depth },
        _ => TranscriptLabel::HasLevel { agent, level: link.parent_rank.level.max(7) },
    };
    let goes_on = below.filter_map(|tracked| {
        Some((tracked.origin()?, TranscriptLabel::BranchGoesOn { agent: tracked.title() }))
    });
    let finding = finding.related(parent.map(|location| (location, level))).related(goes_on).help(advice);
    Some(finding.fix(reclaim::fix(context, branch, "recursive_dispatch")))
}
