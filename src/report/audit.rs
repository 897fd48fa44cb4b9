//! The report of `audit`: findings by session, the worst first, then totals and what to do next.

use std::cmp::Reverse;
use std::io::{self, Write};

use super::finding_text::{path_and_line, severity_name};
use super::options::{Audit, Detail, Report};
use super::sessions::{self, SessionReport, Totals, with_commas};
use super::spending::Spending;
use super::summary;
use crate::base::text::{escape_controls, padded, printable};
use crate::base::{paths, shell};
use crate::hosts;
use crate::messages::{AuditText, Choices, Count, List, NextStep, Noun};
use crate::model::{Finding, Rule, Severity};

const SESSIONS_SHOWN: usize = 15;
const COSTS_SHOWN: usize = 3;
const FINDINGS_SHOWN: usize = 5;

pub fn write(report: &Report, audit: &Audit, out: &mut dyn Write) -> io::Result<()> {
    let (mut sessions, loose) = sessions::join(report.outcome);
    let damaged = sessions::collapse_damage(report, &mut sessions);
    sessions::sort_worst_first(&mut sessions);
    let faulty = &sessions[..sessions.partition_point(|session| !session.findings.is_empty())];
    let (shown, hidden) = faulty.split_at(faulty.len().min(limit(report, SESSIONS_SHOWN)));
    for session in shown {
        write_group(report, &session.heading(report), &session.findings, Some(session), out)?;
    }
    if !hidden.is_empty() {
        let findings = Count(hidden.iter().map(|session| session.findings.len()).sum(), Noun::Finding);
        writeln!(
            out,
            "{}\n",
            AuditText::MoreSessions { findings, sessions: Count(hidden.len(), Noun::MoreSession) }
        )?;
    }
    if !loose.is_empty() {
        write_group(report, &report.terminal.bold(AuditText::OutsideSessions), &loose, None, out)?;
    }
    if damaged > 0 {
        writeln!(out, "{}\n", report.terminal.paragraph("", AuditText::Damage { lines: damaged }))?;
    }
    if report.detail == Detail::Quiet {
        return Ok(());
    }
    write!(out, "{}", summary::fixes(report))?;
    let rules = sessions::rules_shown(report, damaged);
    write_totals(report, &sessions, faulty.len(), &rules, out)?;
    write!(out, "\n{}{}", summary::remarks(report), summary::conclusion(report))?;
    write_next_steps(report, faulty.first(), rules.first().map(|(rule, ..)| *rule), audit, out)
}

fn limit(report: &Report, usual: usize) -> usize {
    if report.detail == Detail::Verbose { usize::MAX } else { usual }
}

fn write_group(
    report: &Report,
    heading: &str,
    findings: &[&Finding],
    session: Option<&SessionReport>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let terminal = report.terminal;
    let mut findings = findings.to_vec();
    findings.sort_by_key(|finding| Reverse(finding.severity));
    let (shown, hidden) = findings.split_at(findings.len().min(limit(report, FINDINGS_SHOWN)));
    writeln!(out, "{heading}")?;
    for finding in shown {
        let location = match (session, finding.location.line) {
            (Some(session), Some(line)) if session.summary.path == finding.location.path => {
                AuditText::Line { line }.to_string()
            }
            (Some(_), Some(line)) => {
                format!("{}:{line}", escape_controls(&paths::file_name(&finding.location.path)))
            }
            _ => path_and_line(&finding.location),
        };
        let kind = terminal
            .alarm(finding.severity, format!("{}[{}]", severity_name(finding.severity), finding.rule.name()));
        let text =
            format!("{kind} {} {}", printable(&finding.message), terminal.dim(AuditText::At { location }));
        writeln!(out, "{}", terminal.paragraph("  • ", &text))?;
    }
    if !hidden.is_empty() {
        writeln!(out, "    {}", AuditText::MoreFindings { number: hidden.len() })?;
    }
    writeln!(out)
}

fn write_totals(
    report: &Report,
    sessions: &[SessionReport],
    faulty: usize,
    rules: &[(Rule, Severity, usize)],
    out: &mut dyn Write,
) -> io::Result<()> {
    let totals = Totals::new(sessions);
    // The heading stands before the first of its values.
    let mut rows = |heading: &dyn std::fmt::Display, values: Vec<String>| {
        let mut heading = heading.to_string();
        values.iter().try_for_each(|value| {
            let lead = report.terminal.bold(padded(&std::mem::take(&mut heading), 10));
            writeln!(out, "{}", report.terminal.paragraph(&lead, value))
        })
    };
    let with_agents = sessions.iter().filter(|session| !session.summary.agents.is_empty()).count();
    rows(
        &AuditText::Sessions,
        vec![AuditText::SessionTotals { all: sessions.len(), with_agents, faulty }.to_string()],
    )?;
    if totals.agents == 0 {
        rows(&AuditText::Agents, vec!["0".to_owned()])?;
    } else {
        rows(
            &AuditText::Agents,
            vec![AuditText::AgentTotals { all: totals.agents, endings: totals.endings() }.to_string()],
        )?;
        rows(&AuditText::Nesting, vec![AuditText::Deepest { depth: totals.deepest }.to_string()])?;
    }
    let at_work = sessions.iter().flat_map(|session| {
        session.summary.agents.iter().filter(|agent| agent.is_at_work()).map(|agent| {
            AuditText::Working {
                agent: (&agent.name).into(),
                session: session.title(report),
                host: session.summary.format,
            }
            .to_string()
        })
    });
    rows(&AuditText::AtWork, at_work.take(limit(report, SESSIONS_SHOWN)).collect())?;
    for (heading, lines) in Spending::new(sessions).rows(limit(report, COSTS_SHOWN)) {
        rows(&heading, lines)?;
    }
    let spent = [
        (totals.abandoned_tokens > 0)
            .then(|| AuditText::SpentByAbandoned { tokens: with_commas(totals.abandoned_tokens) }),
        (totals.recursive_tokens > 0)
            .then(|| AuditText::SpentByRecursive { tokens: with_commas(totals.recursive_tokens) }),
    ];
    rows(&AuditText::Tokens, spent.iter().flatten().map(ToString::to_string).collect())?;
    let leaks = [
        (Rule::LeftoverWorktree, Noun::Worktree),
        (Rule::LeftoverShell, Noun::Command),
        (Rule::UnclosedAgent, Noun::UnclosedAgent),
    ];
    let count = |(rule, noun)| {
        Count(report.outcome.findings.iter().filter(|finding| finding.rule == rule).count(), noun)
    };
    let left: Vec<Count> = leaks.map(count).into_iter().filter(|count| count.0 > 0).collect();
    rows(&AuditText::Left, (!left.is_empty()).then(|| List(left).to_string()).into_iter().collect())?;
    let rule_line = |(rule, severity, number): (Rule, Severity, usize)| {
        format!("{number} {}: {}", report.terminal.alarm(severity, rule.name()), rule.summary())
    };
    rows(&AuditText::Findings, rules.iter().copied().map(rule_line).collect())?;
    Ok(())
}

fn write_next_steps(
    report: &Report,
    worst: Option<&SessionReport>,
    commonest: Option<Rule>,
    audit: &Audit,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut steps = Vec::new();
    if let Some(worst) = worst {
        let path = paths::show(&worst.summary.path);
        steps.push((NextStep::SeeWorst, format!("teardown check {}", shell::word(&path))));
    }
    if let Some(rule) = commonest {
        steps.push((NextStep::Learn, format!("teardown explain {}", rule.name())));
    }
    if report.outcome.agents > 0 {
        steps.push((NextStep::DrawTimelines, format!("{} --format html --output audit.html", audit.command)));
    }
    let host = worst.and_then(|worst| hosts::owner_of(&worst.summary.path));
    if let Some(id) = host.filter(|host| !(audit.has_hooks)(*host)).map(|host| host.info.id) {
        let others = hosts::with_hooks().map(|host| host.info.id).filter(|other| *other != id);
        steps.push((
            NextStep::Install { others: Choices(others.collect()) },
            format!("teardown install {id}"),
        ));
    }
    if !steps.is_empty() {
        writeln!(out)?;
    }
    steps.iter().try_for_each(|(why, command)| {
        writeln!(out, "{why}:\n  {}", report.terminal.accent(escape_controls(command)))
    })
}
