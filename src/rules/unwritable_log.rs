//! R6: a log that cannot be appended to.

use super::rule_finding::RuleFinding;
use crate::base::fingerprint::Fingerprint;
use crate::base::location::Location;
use crate::messages::{DataAdvice, DataFinding};
use crate::model::Rule;
use crate::roster::Context;
use crate::store::LOG;

pub fn check(context: &Context<'_>) -> Vec<RuleFinding> {
    let finding = context.data.filter(|data| !data.log.is_in_state_folder).and_then(|data| {
        let message = DataFinding::UnwritableLog { cause: data.log.unwritable.clone()? };
        let finding = RuleFinding::new(
            Rule::UnwritableLog,
            Location::file(&data.dir.join(LOG).into()),
            Fingerprint::default(),
            message,
        );
        Some(finding.help(DataAdvice::MakeLogWritable))
    });
    finding.into_iter().collect()
}
