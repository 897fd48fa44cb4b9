//! Chooses fixes, and applies them until none is left.

use std::path::Path;
use std::sync::Arc;

use super::collect::is_open;
use super::session_set::SessionSet;
use crate::fix;
use crate::model::{Finding, Fix, Outcome};
use crate::roster::Context;
use crate::rules::RuleFinding;
use crate::store::{self, Parts};

/// One fix can uncover another: salvaging a registry may reveal stale records. No real chain is nearly this long.
const MAX_PASSES: usize = 8;

pub fn chosen<'r>(
    context: &Context<'_>,
    found: &'r [RuleFinding],
    unsafe_too: bool,
) -> Vec<(&'r Finding, &'r Fix)> {
    let Some(data) = context.data else { return Vec::new() };
    let fixes = found
        .iter()
        .filter(|found| is_open(context, found))
        .filter_map(|found| Some((&found.finding, found.finding.fix.as_ref()?)));
    fixes.filter(|(_, fix)| (unsafe_too || fix.risk.is_none()) && fix::is_possible(data, fix)).collect()
}

pub fn diff(context: &Context<'_>, found: &[RuleFinding], unsafe_too: bool) -> String {
    let fixes: Vec<&Fix> = chosen(context, found, unsafe_too).into_iter().map(|(_, fix)| fix).collect();
    context.data.map(|data| fix::plan(data, &fixes, context.settings.clock).diff(data)).unwrap_or_default()
}

pub fn apply(set: &mut SessionSet<'_>, dir: &Arc<Path>, unsafe_too: bool, outcome: &mut Outcome) {
    for _ in 0..MAX_PASSES {
        let pass = store::update(dir, set.settings, Parts::WITH_LOG, |snapshot, clock| {
            set.refresh();
            Ok(set.run_rules_loading_more(snapshot, |context, found| {
                let (findings, fixes): (Vec<&Finding>, Vec<&Fix>) =
                    chosen(context, &found, unsafe_too).into_iter().unzip();
                let change = context.data.map(|data| fix::plan(data, &fixes, clock)).unwrap_or_default();
                let fixed: Vec<Finding> =
                    findings.into_iter().filter(|_| !change.is_empty()).cloned().collect();
                (change, fixed)
            }))
        });
        match pass {
            Ok(fixed) if fixed.is_empty() => return,
            Ok(fixed) => outcome.fixed.extend(fixed),
            Err(error) => return outcome.problems.push(error),
        }
    }
}
