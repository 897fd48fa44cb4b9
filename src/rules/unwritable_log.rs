//! R6: a log that cannot be appended to.

use super::{Raised, Rule};
use crate::data::LOG;
use crate::fingerprint::Fingerprint;
use crate::place::Place;
use crate::roster::Project;

pub fn check(project: &Project<'_>) -> Vec<Raised> {
    let finding = project.data.and_then(|data| {
        let message = format!("no teardown can be logged: {}", data.log.unwritable.as_ref()?);
        let finding = Raised::new(
            Rule::UnwritableLog,
            Place::file(&data.dir.join(LOG).into()),
            Fingerprint::default(),
            message,
        );
        Some(finding.help("make it a regular file that you may write to; until then nothing is reclaimed"))
    });
    finding.into_iter().collect()
}
