//! `gitlab`: a GitLab code quality report.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::json::{Each, write_document};
use crate::finding::{Finding, Severity};
use crate::outcome::Outcome;
use crate::paths;

pub fn write(outcome: &Outcome, out: &mut dyn Write) -> io::Result<()> {
    write_document(&Each(&outcome.findings, issue), out)
}

fn issue(finding: &Finding) -> Value {
    json!({
        "description": finding.message,
        "check_name": finding.rule,
        "fingerprint": finding.fingerprint,
        "severity": match finding.severity {
            Severity::Error => "major",
            Severity::Warning => "minor",
        },
        "location": {"path": paths::show(&finding.place.path), "lines": {"begin": finding.place.line.unwrap_or(1)}},
    })
}
