//! `junit`: a test suite for each file, with a failed case for each finding.

use std::io::{self, Write};

use super::finding_text::{path_and_line, plain_text, severity_name};
use super::summary;
use crate::base::paths;
use crate::base::text::escape_controls;
use crate::messages::ReportText;
use crate::model::{Finding, Outcome};

pub fn write(outcome: &Outcome, out: &mut dyn Write) -> io::Result<()> {
    let (failures, errors) = (outcome.findings.len(), outcome.problems.len());
    // A report with no case at all is taken for a broken one.
    let passes = usize::from(failures + errors == 0);
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(out, r#"<testsuites name="teardown" {}>"#, counts(passes, failures, errors))?;
    for findings in outcome.findings.chunk_by(|a, b| a.location.path == b.location.path) {
        let path = escaped(&paths::show(&findings[0].location.path));
        writeln!(out, r#"  <testsuite name="{path}" {}>"#, counts(0, findings.len(), 0))?;
        findings.iter().try_for_each(|finding| write_failure(finding, &path, out))?;
        writeln!(out, "  </testsuite>")?;
    }
    if passes + errors > 0 {
        writeln!(out, r#"  <testsuite name="teardown" {}>"#, counts(passes, 0, errors))?;
        if passes > 0 {
            let name = ReportText::NoFindingsIn { read: summary::what_was_read(outcome) };
            writeln!(out, r#"    <testcase classname="teardown" name="{name}"/>"#)?;
        }
        for problem in outcome.problems.iter().map(|problem| escaped(&problem.to_string())) {
            let error = format!(r#"<error message="{problem}"/>"#);
            writeln!(out, r#"    <testcase classname="teardown" name="{problem}">{error}</testcase>"#)?;
        }
        writeln!(out, "  </testsuite>")?;
    }
    writeln!(out, "</testsuites>")
}

fn counts(passes: usize, failures: usize, errors: usize) -> String {
    format!(r#"tests="{}" failures="{failures}" errors="{errors}""#, passes + failures + errors)
}

fn write_failure(finding: &Finding, path: &str, out: &mut dyn Write) -> io::Result<()> {
    let (rule, location) = (finding.rule.name(), escaped(&path_and_line(&finding.location)));
    // Viewers show one case of each name, and one line can hold several agents' findings.
    let agent = finding.agent.as_ref().map(|agent| format!(" ({})", escaped(agent))).unwrap_or_default();
    let body = plain_text(finding).lines().map(escaped).collect::<Vec<_>>().join("\n");
    let (kind, message) = (severity_name(finding.severity), escaped(&finding.message.to_string()));
    writeln!(
        out,
        r#"    <testcase classname="teardown.{rule}" name="{rule} at {location}{agent}" file="{path}">"#
    )?;
    writeln!(out, r#"      <failure type="{kind}" message="{message}">{body}</failure>"#)?;
    writeln!(out, "    </testcase>")
}

/// XML cannot hold most control characters even as references, so they are made visible first.
fn escaped(text: &str) -> String {
    escape_controls(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}
