//! The parts of a finding as text, which several formats share.

use crate::base::location::Location;
use crate::base::paths;
use crate::base::text::{self, printable};
use crate::messages::{Prefix, ReportText};
use crate::model::{Finding, HelpLine, Severity};

pub fn count_of(severity: Severity, findings: &[Finding]) -> usize {
    findings.iter().filter(|finding| finding.severity == severity).count()
}

/// `path:line`, or the path alone for a whole file. It is safe to print.
pub fn path_and_line(location: &Location) -> String {
    let path = paths::show(&location.path);
    let path = text::escape_controls(&path);
    match (location.line, &location.session) {
        (Some(line), _) => format!("{path}:{line}"),
        (None, Some(id)) => format!("{path}, {}", ReportText::Session { id: id.as_str().into() }),
        (None, None) => path.into_owned(),
    }
}

/// Where a location in a database is, since no line leads there. It is safe to print.
pub fn session_and_quote(location: &Location) -> Option<String> {
    let (id, quote) = (location.session.as_ref()?.as_str().into(), location.quote.to_string());
    Some(printable(ReportText::QuoteInSession { id, quote }))
}

/// The help's lines, each with whether it is to be said or run exactly as it stands.
pub fn help_lines(finding: &Finding) -> impl Iterator<Item = (String, bool)> {
    finding.help.iter().map(|line| (line.text(), matches!(line, HelpLine::Exact(_))))
}

/// What `--fix` would do about a finding, and whether it needs more than `--fix`.
pub fn fix_offer(finding: &Finding) -> Option<String> {
    let fix = finding.fix.as_ref()?;
    let summary = fix.summary.clone();
    Some(printable(match fix.risk.clone() {
        None => ReportText::SafeFix { summary },
        Some(risk) => ReportText::UnsafeFix { summary, risk },
    }))
}

/// A whole finding as printable lines, for formats that have one field for it.
pub fn plain_text(finding: &Finding) -> String {
    let mut lines = vec![finding.message.to_string()];
    lines.extend(session_and_quote(&finding.location));
    let related = finding.related.iter();
    lines.extend(related.map(|related| format!("{}: {}", path_and_line(&related.location), related.message)));
    if !finding.help.is_empty() {
        lines.extend(format!("{}: {}", Prefix::Help, finding.help_text()).lines().map(str::to_owned));
    }
    lines.iter().map(|line| text::escape_controls(line)).collect::<Vec<_>>().join("\n")
}

pub fn label_text(finding: &Finding) -> String {
    finding.label.as_ref().map(printable).unwrap_or_default()
}

pub fn severity_name(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
    }
}
