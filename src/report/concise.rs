//! `concise`: `path:line:column: level[rule] message`, for editors and grep.

use std::io::{self, Write};

use super::{Report, level};
use crate::paths;
use crate::words::inert;

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    for finding in &report.outcome.findings {
        let place = &finding.place;
        let path = paths::show(&place.path);
        // In a GitHub job, a line that opens with `::` is a command.
        let guard = if path.trim_start().starts_with("::") { "./" } else { "" };
        let kind = format!("{}[{}]", level(finding.severity), finding.rule.name());
        let kind = report.terminal.alarm(finding.severity, kind);
        let (line, column) = (place.line.unwrap_or(1), place.column);
        writeln!(out, "{guard}{}:{line}:{column}: {kind} {}", inert(&path), inert(&finding.message))?;
    }
    Ok(())
}
