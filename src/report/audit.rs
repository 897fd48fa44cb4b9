//! The report of `audit`: findings by session, the worst first, then totals and what to do next.

use std::cmp::Reverse;
use std::io::{self, Write};

use super::sessions::{self, Session, Totals, with_commas};
use super::{Detail, Report, level, path_and_line, summary};
use crate::finding::Finding;
use crate::paths;
use crate::words::{count, inert, shell_word};

const SESSIONS_SHOWN: usize = 15;
const FINDINGS_SHOWN: usize = 5;

/// What a report has to know of a search for sessions.
pub struct Audit {
    /// As it was asked for, such as `teardown audit --all`.
    pub command: String,
    /// Inert lines that say where it looked, for when it finds no session.
    pub none_found: String,
}

pub fn write(report: &Report, audit: &Audit, out: &mut dyn Write) -> io::Result<()> {
    let (mut sessions, loose) = sessions::join(report.outcome);
    sessions::sort_worst_first(&mut sessions);
    let faulty = &sessions[..sessions.partition_point(|session| !session.findings.is_empty())];
    let (shown, hidden) = faulty.split_at(faulty.len().min(limit(report, SESSIONS_SHOWN)));
    for session in shown {
        write_group(report, &session.heading(report), &session.findings, Some(session), out)?;
    }
    if !hidden.is_empty() {
        let findings = count(hidden.iter().map(|session| session.findings.len()).sum(), "finding");
        writeln!(out, "And {findings} in {}, which --verbose lists.\n", count(hidden.len(), "more session"))?;
    }
    if !loose.is_empty() {
        write_group(report, &report.terminal.bold("Outside these sessions"), &loose, None, out)?;
    }
    if report.detail == Detail::Quiet {
        return Ok(());
    }
    write!(out, "{}", summary::fixes(report))?;
    write_totals(report, &sessions, faulty.len(), out)?;
    write!(out, "\n{}{}", summary::remarks(report), summary::verdict(report))?;
    write_next_steps(report, faulty.first(), &audit.command, out)
}

fn limit(report: &Report, usual: usize) -> usize {
    if report.detail == Detail::Verbose { usize::MAX } else { usual }
}

fn write_group(
    report: &Report,
    heading: &str,
    findings: &[&Finding],
    session: Option<&Session>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let terminal = report.terminal;
    let mut findings = findings.to_vec();
    findings.sort_by_key(|finding| Reverse(finding.severity));
    let (shown, hidden) = findings.split_at(findings.len().min(limit(report, FINDINGS_SHOWN)));
    writeln!(out, "{heading}")?;
    for finding in shown {
        let place = match (session, finding.place.line) {
            (Some(session), Some(line)) if session.view.path == finding.place.path => format!("line {line}"),
            (Some(_), Some(line)) => format!("{}:{line}", inert(&paths::file_name(&finding.place.path))),
            _ => path_and_line(&finding.place),
        };
        let kind =
            terminal.alarm(finding.severity, format!("{}[{}]", level(finding.severity), finding.rule.name()));
        let text = format!("{kind} {} {}", inert(&finding.message), terminal.dim(format!("({place})")));
        writeln!(out, "{}", terminal.paragraph("  • ", &text))?;
    }
    if !hidden.is_empty() {
        writeln!(out, "    and {} more, which --verbose lists", hidden.len())?;
    }
    writeln!(out)
}

fn write_totals(report: &Report, sessions: &[Session], faulty: usize, out: &mut dyn Write) -> io::Result<()> {
    let totals = Totals::of(sessions);
    let mut row = |name: &str, value: String| {
        let lead = report.terminal.bold(format!("{name:<10}"));
        writeln!(out, "{}", report.terminal.paragraph(&lead, &value))
    };
    let with_agents = sessions.iter().filter(|session| !session.view.agents.is_empty()).count();
    row("Sessions", format!("{}: {with_agents} with agents, {faulty} with findings", sessions.len()))?;
    if totals.agents == 0 {
        row("Agents", "0".to_owned())?;
    } else {
        row("Agents", format!("{}: {}", totals.agents, totals.endings()))?;
        row("Nesting", format!("{} deep at most", totals.deepest))?;
    }
    let spent = [(totals.abandoned_tokens, "abandoned"), (totals.recursive_tokens, "recursive")].into_iter();
    let spent = spent.filter(|(tokens, _)| *tokens > 0);
    for (rank, (tokens, kind)) in spent.enumerate() {
        row(
            if rank == 0 { "Tokens" } else { "" },
            format!("{} spent by {kind} agents", with_commas(tokens)),
        )?;
    }
    for (rank, (rule, severity, number)) in
        sessions::rules_by_weight(&report.outcome.findings).into_iter().enumerate()
    {
        let name = report.terminal.alarm(severity, rule.name());
        row(if rank == 0 { "Findings" } else { "" }, format!("{number} {name}: {}", rule.summary()))?;
    }
    Ok(())
}

fn write_next_steps(
    report: &Report,
    worst: Option<&Session>,
    command: &str,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut steps = Vec::new();
    if let Some(worst) = worst {
        let path = paths::show(&worst.view.path);
        steps.push(("See the worst session's own words", format!("teardown check {}", shell_word(&path))));
    }
    if let Some((rule, ..)) = sessions::rules_by_weight(&report.outcome.findings).first() {
        steps.push(("Learn what to do about it", format!("teardown explain {}", rule.name())));
    }
    if report.outcome.agents > 0 {
        steps.push(("Draw the timelines", format!("{command} --format html --output audit.html")));
    }
    if worst.is_some() {
        steps.push(("Catch it as it happens", "teardown install claude   # or codex".to_owned()));
    }
    if !steps.is_empty() {
        writeln!(out)?;
    }
    steps
        .iter()
        .try_for_each(|(why, command)| writeln!(out, "{why}:\n  {}", report.terminal.accent(inert(command))))
}
