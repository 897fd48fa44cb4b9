//! A file for each rule: a pure function from the roster and the settings to findings.

mod abandoned_agent;
mod catalogue;
mod duplicate_agent;
mod incomplete_cleanup;
mod invalid_log_entry;
mod malformed_jsonl;
mod malformed_registry;
mod malformed_signal;
mod missing_release;
mod orphan_agent;
mod raised;
pub mod reclaim;
mod recursive_dispatch;
mod result_budget;
mod stale_agent;
mod stale_state;
mod uncascaded_rotation;
mod unclosed_agent;
mod unlogged_teardown;
mod unregistered_agent;
mod unwritable_log;
mod upward_teardown;
mod use_after_teardown;

use rustc_hash::FxHashMap;

pub use catalogue::Rule;
pub use raised::Raised;
pub use recursive_dispatch::breach;

use crate::roster::{MemberId, Project};

/// For one agent, the first of these that is switched on stands for those after it.
const PRECEDENCE: [Rule; 6] = [
    Rule::IncompleteCleanup,
    Rule::StaleAgent,
    Rule::StaleState,
    Rule::AbandonedAgent,
    Rule::UnclosedAgent,
    Rule::OrphanAgent,
];

fn check(rule: Rule, project: &Project<'_>) -> Vec<Raised> {
    match rule {
        Rule::MissingRelease => missing_release::check(project),
        Rule::MalformedSignal => malformed_signal::check(project),
        Rule::UncascadedRotation => uncascaded_rotation::check(project),
        Rule::RecursiveDispatch => recursive_dispatch::check(project),
        Rule::UpwardTeardown => upward_teardown::check(project),
        Rule::UseAfterTeardown => use_after_teardown::check(project),
        Rule::AbandonedAgent => abandoned_agent::check(project),
        Rule::UnclosedAgent => unclosed_agent::check(project),
        Rule::IncompleteCleanup => incomplete_cleanup::check(project),
        Rule::StaleAgent => stale_agent::check(project),
        Rule::StaleState => stale_state::check(project),
        Rule::OrphanAgent => orphan_agent::check(project),
        Rule::UnregisteredAgent => unregistered_agent::check(project),
        Rule::UnloggedTeardown => unlogged_teardown::check(project),
        Rule::MalformedJsonl => malformed_jsonl::check(project),
        Rule::InvalidLogEntry => invalid_log_entry::check(project),
        Rule::UnwritableLog => unwritable_log::check(project),
        Rule::MalformedRegistry => malformed_registry::check(project),
        Rule::DuplicateAgent => duplicate_agent::check(project),
        Rule::ResultBudget => result_budget::check(project),
    }
}

/// Runs every rule that is switched on. Settled findings are among the results.
pub fn check_all(project: &Project<'_>) -> Vec<Raised> {
    let (mut raised, mut standing) = (Vec::<Raised>::new(), FxHashMap::<MemberId, usize>::default());
    let others = Rule::ALL.iter().filter(|rule| !PRECEDENCE.contains(rule));
    for &rule in PRECEDENCE.iter().chain(others) {
        let Some(severity) = project.settings.level(rule) else { continue };
        for mut next in check(rule, project) {
            next.finding.severity = severity;
            let member = next.member.filter(|_| PRECEDENCE.contains(&rule));
            match member.map(|member| *standing.entry(member).or_insert(raised.len())) {
                Some(first) if first < raised.len() => raised[first].stand_for(&next),
                _ => raised.push(next),
            }
        }
    }
    raised
}
