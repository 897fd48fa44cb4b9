//! The git worktree of an agent that is done or dead.

use super::rule_finding::RuleFinding;
use crate::base::fingerprint::Fingerprint;
use crate::base::location::Location;
use crate::base::{paths, shell};
use crate::messages::{
    Elapsed, FixSummary, LeakAdvice, LeakFinding, Risk, Title, WorktreeHead, WorktreeState,
};
use crate::model::{Edit, Finding, Fix, Rule, Settings, Worktree};
use crate::roster::{Context, Expiry};

pub fn check(context: &Context<'_>) -> Vec<RuleFinding> {
    let given = context
        .each_session()
        .flat_map(|(session, root)| session.worktrees.iter().map(move |given| (session, root, given)));
    let findings = given.filter_map(|(session, root, (position, worktree))| {
        let (agent, tracked) = (&session.agents[*position], &context.tracked_agents[root + position]);
        if !tracked.is_lost() && !worktree.has_dead_lock {
            return None;
        }
        // A process in another container looks dead from here, so its activity still counts.
        let is_doubtful = !tracked.is_lost() || matches!(tracked.expiry, Some(Expiry::Ceiling(_)));
        let idle = tracked.activity.latest.map(|latest| context.settings.clock.since(latest));
        let recent = idle.filter(|idle| is_doubtful && *idle <= context.settings.ttl);
        let risk = recent.map(|idle| Risk::RecentlyActive { agent: agent.title(), idle: Elapsed(idle) });
        let message = message(agent.title(), worktree);
        Some(with_remedy(
            RuleFinding::at_dispatch(Rule::LeftoverWorktree, root + position, session, agent, message)?,
            worktree,
            risk,
        ))
    });
    findings.collect()
}

/// For a worktree that no transcript names, and that is known for an agent's by its lock.
pub fn unclaimed_worktree(worktree: &Worktree, settings: &Settings) -> Finding {
    let name = paths::file_name(&worktree.path);
    let agent = Title::Named { name: (&*name).into() };
    // Its process may be in another container, so only its age proves that the agent is over.
    let longest = settings.ceiling.unwrap_or_default().max(settings.ttl);
    let is_old = worktree.created.is_some_and(|created| settings.clock.since(created) > longest);
    let risk = (!is_old).then(|| Risk::ActivityUnknown { agent: agent.clone() });
    let message = message(agent, worktree);
    let finding = RuleFinding::new(
        Rule::LeftoverWorktree,
        Location::file(&worktree.path),
        Fingerprint::from_texts(&[&name]),
        message,
    );
    with_remedy(finding, worktree, risk).finding
}

fn message(agent: Title, worktree: &Worktree) -> LeakFinding {
    let state = match worktree.ahead {
        _ if worktree.has_unsaved_work => WorktreeState::Dirty,
        0 if worktree.has_ignored_files => WorktreeState::Ignored,
        0 => WorktreeState::Merged,
        commits => WorktreeState::Ahead { commits },
    };
    let branch = worktree
        .branch
        .as_ref()
        .map_or(WorktreeHead::Detached, |name| WorktreeHead::Branch { name: name.into() });
    LeakFinding::Worktree { agent, path: (&worktree.path).into(), branch: branch.into(), state }
}

fn with_remedy(finding: RuleFinding, worktree: &Worktree, risk: Option<Risk>) -> RuleFinding {
    let path = shell::word(&paths::show(&worktree.path)).into_owned();
    // Commits on no branch are as easily lost as unsaved files.
    if worktree.has_unsaved_work || (worktree.ahead > 0 && worktree.branch.is_none()) {
        return finding.help(LeakAdvice::LookAtWorktree).exact(format!("git -C {path} status"));
    }
    let risks = [
        (worktree.ahead > 0, Risk::WorktreeAhead),
        (worktree.has_ignored_files, Risk::WorktreeIgnoredFiles),
        (!worktree.is_in_hosts_folder, Risk::WorktreeElsewhere),
    ];
    let risk = risk.or_else(|| risks.into_iter().find_map(|(applies, risk)| applies.then_some(risk)));
    let mut finding = finding.help(LeakAdvice::RemoveWorktree);
    if worktree.has_dead_lock {
        finding = finding.exact(format!("git worktree unlock {path}"));
    }
    finding = finding.exact(format!("git worktree remove {path}"));
    // The finding goes with the worktree, so the fix settles nothing.
    let (summary, edits) = (
        FixSummary::RemoveWorktree { path: (&worktree.path).into() },
        vec![Edit::RemoveWorktree(worktree.clone())],
    );
    finding.finding.fix = Some(Fix { summary, risk, edits, settles: Vec::new(), about: None });
    finding
}
