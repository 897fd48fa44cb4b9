//! The rules, one file each. A rule is a pure function from a `Context` to `RuleFinding`s.
//!
//! `check_all` runs those that are switched on. R1 to R6 are the protocol's own rules, which `docs/protocol.md` lists.

mod abandoned_agent;
mod agent_budget;
mod commands;
mod duplicate_agent;
mod incomplete_cleanup;
mod invalid_log_entry;
mod leftover_shell;
mod leftover_worktree;
mod malformed_jsonl;
mod malformed_registry;
mod malformed_signal;
mod missing_release;
mod orphan_agent;
mod recursive_dispatch;
mod result_budget;
mod rule_finding;
mod stale_agent;
mod stale_state;
mod uncascaded_rotation;
mod unclosed_agent;
mod unlogged_teardown;
mod unregistered_agent;
mod unreleased_agent;
mod unreported_failure;
mod unwritable_log;
mod upward_teardown;
mod use_after_teardown;

use rustc_hash::FxHashMap;

pub use self::leftover_worktree::unclaimed_worktree;
pub use self::rule_finding::RuleFinding;
pub use self::unclosed_agent::torn_down_teammates;

use crate::model::Rule;
use crate::roster::{Context, TrackedId};

/// For one agent, only the first of these that fires is reported.
const PRECEDENCE: [Rule; 7] = [
    Rule::IncompleteCleanup,
    Rule::StaleAgent,
    Rule::StaleState,
    Rule::AbandonedAgent,
    Rule::UnclosedAgent,
    Rule::UnreleasedAgent,
    Rule::OrphanAgent,
];

fn check(rule: Rule, context: &Context<'_>) -> Vec<RuleFinding> {
    match rule {
        Rule::MissingRelease => missing_release::check(context),
        Rule::MalformedSignal => malformed_signal::check(context),
        Rule::UncascadedRotation => uncascaded_rotation::check(context),
        Rule::RecursiveDispatch => recursive_dispatch::check(context),
        Rule::UpwardTeardown => upward_teardown::check(context),
        Rule::UseAfterTeardown => use_after_teardown::check(context),
        Rule::AbandonedAgent => abandoned_agent::check(context),
        Rule::UnclosedAgent => unclosed_agent::check(context),
        Rule::UnreleasedAgent => unreleased_agent::check(context),
        Rule::IncompleteCleanup => incomplete_cleanup::check(context),
        Rule::StaleAgent => stale_agent::check(context),
        Rule::StaleState => stale_state::check(context),
        Rule::OrphanAgent => orphan_agent::check(context),
        Rule::UnregisteredAgent => unregistered_agent::check(context),
        Rule::UnloggedTeardown => unlogged_teardown::check(context),
        Rule::MalformedJsonl => malformed_jsonl::check(context),
        Rule::InvalidLogEntry => invalid_log_entry::check(context),
        Rule::UnwritableLog => unwritable_log::check(context),
        Rule::MalformedRegistry => malformed_registry::check(context),
        Rule::DuplicateAgent => duplicate_agent::check(context),
        Rule::UnreportedFailure => unreported_failure::check(context),
        Rule::LeftoverShell => leftover_shell::check(context),
        Rule::LeftoverWorktree => leftover_worktree::check(context),
        Rule::AgentBudget => agent_budget::check(context),
        Rule::ResultBudget => result_budget::check(context),
    }
}

/// Runs every rule that is switched on. Settled findings are among the results.
pub fn check_all(context: &Context<'_>) -> Vec<RuleFinding> {
    let (mut found, mut first_by_agent) =
        (Vec::<RuleFinding>::new(), FxHashMap::<TrackedId, usize>::default());
    let others = Rule::ALL.iter().filter(|rule| !PRECEDENCE.contains(rule));
    for &rule in PRECEDENCE.iter().chain(others) {
        let Some(severity) = context.settings.severity(rule) else { continue };
        for mut next in check(rule, context) {
            next.finding.severity = severity;
            let tracked = next.tracked.filter(|_| PRECEDENCE.contains(&rule));
            match tracked.map(|tracked| *first_by_agent.entry(tracked).or_insert(found.len())) {
                Some(first) if first < found.len() => found[first].supersede(&next),
                _ => found.push(next),
            }
        }
    }
    found
}
