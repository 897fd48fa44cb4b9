//! `tree`: who dispatched whom.

use std::cmp::Reverse;
use std::io::{self, Write};

use serde::Serialize;
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use super::json::{Each, write_document};
use super::options::{Detail, Report};
use super::sessions::{self, SessionReport, Totals};
use super::summary;
use super::terminal::Terminal;
use crate::base::text::{escape_controls, padded, shorten};
use crate::base::{paths, time};
use crate::messages::{Count, Noun, Optional, TreeText};
use crate::model::{AgentSummary, Finding, Outcome, SessionSummary};

/// Past this depth an agent is drawn no further in, and its depth is given as a number.
const DEEPEST_INDENT: usize = 16;

pub fn write_json(outcome: &Outcome, out: &mut dyn Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct Document<'a> {
        sessions: Each<'a, SessionSummary>,
    }
    write_document(&Document { sessions: Each(&outcome.sessions, session_json) }, out)
}

fn session_json(session: &SessionSummary) -> Value {
    let agent_json = |agent: &AgentSummary| {
        json!({
            "id": agent.id,
            "name": agent.name,
            "parent": agent.parent.map(|parent| &session.agents[parent].id),
            "level": agent.level,
            "depth": agent.depth,
            "state": agent.state,
            "at_work": agent.is_at_work(),
        })
    };
    json!({"path": paths::show(&session.path), "agents": session.agents.iter().map(agent_json).collect::<Value>()})
}

pub fn write_text(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    if report.outcome.transcripts == 0 {
        return out.write_all(summary::closing(report).as_bytes());
    }
    let (sessions, _) = sessions::join(report.outcome);
    let (mut drawn, plain): (Vec<_>, Vec<_>) = sessions
        .iter()
        .partition(|session| !session.summary.agents.is_empty() || !session.findings.is_empty());
    drawn.sort_by_key(|session| Reverse(session.summary.started));
    for session in drawn {
        writeln!(out, "{}", session.heading(report))?;
        write_agents(session, report.terminal, out)?;
        writeln!(out)?;
    }
    if report.detail == Detail::Quiet {
        return Ok(());
    }
    out.write_all(summary::remarks(report).as_bytes())?;
    let totals = Totals::new(&sessions);
    let (agents, all) = (Count(totals.agents, Noun::Agent), Count(sessions.len(), Noun::Session));
    if sessions.is_empty() {
        return writeln!(out, "{}", TreeText::NoMatch);
    }
    if totals.agents == 0 {
        return writeln!(out, "{}", TreeText::Totals { agents, sessions: all });
    }
    let others = (!plain.is_empty())
        .then_some(TreeText::WithoutAgents { sessions: Count(plain.len(), Noun::Session) });
    writeln!(
        out,
        "{}{}",
        TreeText::Endings { agents, sessions: all, endings: totals.endings() },
        Optional(others)
    )
}

fn write_agents(session: &SessionReport, terminal: Terminal, out: &mut dyn Write) -> io::Result<()> {
    let mut trunks: Vec<&str> = Vec::new();
    let mut rows = Vec::new();
    for (position, is_last) in session.depth_first() {
        let agent = &session.summary.agents[position];
        trunks.truncate((agent.depth as usize).saturating_sub(1));
        let indent = trunks[..trunks.len().min(DEEPEST_INDENT)].concat();
        let depth = if trunks.len() > DEEPEST_INDENT { format!("({}) ", agent.depth) } else { String::new() };
        let branch = if is_last { "└─ " } else { "├─ " };
        rows.push((
            position,
            format!("{indent}{branch}{depth}{}", escape_controls(&shorten(&agent.name, 48))),
        ));
        trunks.push(if is_last { "   " } else { "│  " });
    }
    let width = rows.iter().map(|(_, name)| name.width()).max().unwrap_or(0);
    let states = session.summary.agents.iter().map(|agent| sessions::state_name(agent).to_string().width());
    let state_width = states.fold(8, usize::max);
    for (position, name) in rows {
        let agent = &session.summary.agents[position];
        let level =
            if session.summary.runs_protocol { format!("P{:<2} ", agent.level) } else { String::new() };
        let took = sessions::duration(agent).map(time::show_duration).unwrap_or_default();
        let (state, rules) = (
            padded(&sessions::state_name(agent).to_string(), state_width),
            rules(&session.agent_findings[position], terminal),
        );
        let row = format!("{}  {level}{state} {took:>7}  {rules}", padded(&name, width));
        writeln!(out, "{}", row.trim_end())?;
    }
    let of_agents: rustc_hash::FxHashSet<_> =
        session.summary.agents.iter().flat_map(|agent| &agent.findings).collect();
    let rest: Vec<_> =
        session.findings.iter().copied().filter(|it| !of_agents.contains(&it.fingerprint)).collect();
    if !rest.is_empty() {
        writeln!(out, "{}", TreeText::InSession { rules: rules(&rest, terminal) })?;
    }
    Ok(())
}

fn rules(findings: &[&Finding], terminal: Terminal) -> String {
    let mut rules: Vec<_> = findings.iter().map(|finding| (finding.rule, finding.severity)).collect();
    rules.sort_unstable();
    let shown = rules.chunk_by(PartialEq::eq).map(|same| {
        let (rule, severity) = same[0];
        let times = if same.len() > 1 { format!(" ×{}", same.len()) } else { String::new() };
        terminal.alarm(severity, format!("{}{times}", rule.name()))
    });
    shown.collect::<Vec<_>>().join(", ")
}
