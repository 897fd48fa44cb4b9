//! Chooses fixes, and applies them until none is left.

use std::path::Path;
use std::sync::Arc;

use super::case::Case;
use super::harvest::is_open;
use crate::data::{Parts, store};
use crate::finding::{Finding, Fix};
use crate::fix;
use crate::outcome::Outcome;
use crate::roster::Project;
use crate::rules::Raised;

/// One fix can uncover another, as salvaging a registry does its stale records. No chain is nearly this long.
const MAX_PASSES: usize = 8;

pub fn chosen<'r>(
    project: &Project<'_>,
    raised: &'r [Raised],
    unsafe_too: bool,
) -> Vec<(&'r Finding, &'r Fix)> {
    let Some(data) = project.data else { return Vec::new() };
    let fixes = raised
        .iter()
        .filter(|raised| is_open(project, raised))
        .filter_map(|raised| Some((&raised.finding, raised.finding.fix.as_ref()?)));
    fixes.filter(|(_, fix)| (unsafe_too || fix.risk.is_none()) && fix::is_possible(data, fix)).collect()
}

pub fn diff(project: &Project<'_>, raised: &[Raised], unsafe_too: bool) -> String {
    let fixes: Vec<&Fix> = chosen(project, raised, unsafe_too).into_iter().map(|(_, fix)| fix).collect();
    project.data.map(|data| fix::plan(data, &fixes, project.settings.clock).diff(data)).unwrap_or_default()
}

pub fn apply(case: &mut Case<'_>, dir: &Arc<Path>, unsafe_too: bool, outcome: &mut Outcome) {
    for _ in 0..MAX_PASSES {
        let pass = store::update(dir, case.settings, Parts::WITH_LOG, |snapshot, clock| {
            case.refresh();
            Ok(case.judge_with(snapshot, |project, raised| {
                let (findings, fixes): (Vec<&Finding>, Vec<&Fix>) =
                    chosen(project, &raised, unsafe_too).into_iter().unzip();
                let change = project.data.map(|data| fix::plan(data, &fixes, clock)).unwrap_or_default();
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
