//! `gitlab`: a GitLab code quality report.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::json::{Each, write_document};
use crate::base::paths;
use crate::model::{Finding, Outcome, Severity};

pub fn write(outcome: &Outcome, out: &mut dyn Write) -> io::Result<()> {
    write_document(&Each(&outcome.findings, issue), out)
}

fn issue(finding: &Finding) -> Value {
    json!({
        "description": finding.message.to_string(),
        "check_name": finding.rule,
        "fingerprint": finding.fingerprint,
        "severity": match finding.severity {
            Severity::Error => "major",
            Severity::Warning => "minor",
        },
        "location": {"path": paths::show(&finding.location.path), "lines": {"begin": finding.location.line.unwrap_or(1)}},
    })
}
