//! `concise`: `path:line:column: level[rule] message`, for editors and grep.

use std::io::{self, Write};

use super::finding_text::{session_and_quote, severity_name};
use super::options::Report;
use crate::base::paths;
use crate::base::text::{escape_controls, printable};

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    for finding in &report.outcome.findings {
        let location = &finding.location;
        let path = paths::show(&location.path);
        // In a GitHub job, a line that opens with `::` is a command.
        let guard = if path.trim_start().starts_with("::") { "./" } else { "" };
        let kind = format!("{}[{}]", severity_name(finding.severity), finding.rule.name());
        let kind = report.terminal.alarm(finding.severity, kind);
        let (line, column) = (location.line.unwrap_or(1), location.column);
        let session = session_and_quote(location).map(|words| format!(" ({words})")).unwrap_or_default();
        writeln!(
            out,
            "{guard}{}:{line}:{column}: {kind} {}{session}",
            escape_controls(&path),
            printable(&finding.message)
        )?;
    }
    Ok(())
}
