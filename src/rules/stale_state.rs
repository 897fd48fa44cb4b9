//! A state file that nobody owns or touches.

use super::commands;
use super::rule_finding::RuleFinding;
use crate::base::paths;
use crate::fix::reclaim;
use crate::messages::{DataAdvice, DataFinding, Elapsed};
use crate::model::Rule;
use crate::roster::{Context, Expiry};
use crate::store::ORPHAN_REAP;

pub fn check(context: &Context<'_>) -> Vec<RuleFinding> {
    let findings =
        context.tracked_agents.iter().enumerate().filter(|(_, tracked)| tracked.record.is_none()).filter_map(
            |(id, tracked)| {
                let (_, file) = tracked.state_file?;
                let Expiry::Idle(idle) = tracked.expiry? else { return None };
                let (name, ttl) = (paths::file_name(&file.path).into(), Elapsed(context.settings.ttl));
                let message = DataFinding::StaleFile { file: name, idle: Elapsed(idle), ttl };
                let finding = RuleFinding::at_file(Rule::StaleState, file, message)
                    .about(id)
                    .help(DataAdvice::DeleteFile)
                    .exact(commands::registry_command(context, "reap", &[]));
                Some(finding.fix(reclaim::fix(context, &[id], ORPHAN_REAP)))
            },
        );
    findings.collect()
}
