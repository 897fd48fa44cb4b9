//! `json`: the stable form for scripts.

use std::io::{self, Write};

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::finding_text::count_of;
use super::options::Report;
use super::sessions;
use super::spending::Spending;
use crate::base::location::Location;
use crate::base::{paths, text};
use crate::messages::Result;
use crate::model::{Finding, Related, Severity};

/// An array whose items are made one at a time, as they are written.
pub struct Each<'a, T>(pub &'a [T], pub fn(&T) -> Value);

impl<T> Serialize for Each<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(self.1))
    }
}

/// Relies on the serializer, which never splits a character between two writes.
struct Escaping<W>(W);

impl<W: Write> Write for Escaping<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write_all(text::escape_json_controls(&String::from_utf8_lossy(bytes)).as_bytes())?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

pub fn write_document(document: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    // JSON is written in tiny pieces, which are cheaper to gather without a dynamic call for each.
    let mut out = io::BufWriter::new(out);
    serde_json::to_writer_pretty(Escaping(&mut out), document)?;
    writeln!(out)?;
    out.flush()
}

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    findings: Each<'a, Finding>,
    fixed: Each<'a, Finding>,
    summary: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    spending: Option<Value>,
}

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let outcome = report.outcome;
    let spending = report.audit.map(|_| Spending::new(&sessions::join(outcome).0).to_json());
    let summary = json!({
        "transcripts": outcome.transcripts,
        "data_dirs": outcome.data_dirs,
        "agents": outcome.agents,
        "errors": count_of(Severity::Error, &outcome.findings),
        "warnings": count_of(Severity::Warning, &outcome.findings),
        "settled": outcome.settled,
    });
    let (findings, fixed) = (Each(&outcome.findings, finding), Each(&outcome.fixed, finding));
    write_document(&Document { version: 1, findings, fixed, summary, spending }, out)
}

fn finding(finding: &Finding) -> Value {
    let value = json!({
        "rule": finding.rule,
        "severity": finding.severity,
        "message": finding.message.to_string(),
        "agent": finding.agent,
        "path": paths::show(&finding.location.path),
        "line": finding.location.line,
        "column": finding.location.column,
        "fingerprint": finding.fingerprint,
        "help": finding.help_text(),
        "related": Each(&finding.related, related),
        "fix": finding.fix.as_ref().map(|fix| json!({"safe": fix.risk.is_none(), "description": fix.summary.to_string()})),
    });
    with_session(value, &finding.location)
}

fn related(Related { location, message }: &Related) -> Value {
    let value = json!({"path": paths::show(&location.path), "line": location.line, "column": location.column, "message": message.to_string()});
    with_session(value, location)
}

fn with_session(mut value: Value, location: &Location) -> Value {
    if let Some(session) = &location.session {
        (value["session"], value["quote"]) = (session.as_str().into(), (*location.quote).into());
    }
    value
}
