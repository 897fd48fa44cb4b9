//! `tree`: who dispatched whom.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use super::json::{Each, write_document};
use super::sessions::{self, Session, Totals};
use super::terminal::padded;
use super::{Detail, Report, Terminal, summary};
use crate::finding::Finding;
use crate::outcome::{AgentView, Outcome, SessionView};
use crate::words::{count, inert, shorten};
use crate::{paths, time};

/// Past this depth an agent is drawn no further in, and its depth is given as a number.
const DEEPEST_INDENT: usize = 16;

pub fn write_json(outcome: &Outcome, out: &mut dyn Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct Document<'a> {
        sessions: Each<'a, SessionView>,
    }
    write_document(&Document { sessions: Each(&outcome.sessions, session_json) }, out)
}

fn session_json(session: &SessionView) -> Value {
    let agent_json = |agent: &AgentView| {
        json!({
            "id": agent.id,
            "name": agent.name,
            "parent": agent.parent.map(|parent| &session.agents[parent].id),
            "level": agent.level,
            "depth": agent.depth,
            "state": agent.state,
        })
    };
    json!({"path": paths::show(&session.path), "agents": session.agents.iter().map(agent_json).collect::<Value>()})
}

pub fn write_text(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    if report.outcome.transcripts == 0 {
        return out.write_all(summary::closing(report).as_bytes());
    }
    let (sessions, _) = sessions::join(report.outcome);
    let (mut drawn, plain): (Vec<_>, Vec<_>) =
        sessions.iter().partition(|session| !session.view.agents.is_empty() || !session.findings.is_empty());
    drawn.sort_by_key(|session| session.view.started);
    for session in drawn {
        writeln!(out, "{}", session.heading(report))?;
        write_agents(session, report.terminal, out)?;
        writeln!(out)?;
    }
    if report.detail == Detail::Quiet {
        return Ok(());
    }
    out.write_all(summary::remarks(report).as_bytes())?;
    let totals = Totals::of(&sessions);
    write!(out, "{} in {}", count(totals.agents, "agent"), count(sessions.len(), "session"))?;
    if totals.agents > 0 {
        write!(out, ": {}", totals.endings())?;
        if !plain.is_empty() {
            write!(out, ". {} dispatched none", count(plain.len(), "session"))?;
        }
    }
    writeln!(out, ".")
}

fn write_agents(session: &Session, terminal: Terminal, out: &mut dyn Write) -> io::Result<()> {
    let mut trunks: Vec<&str> = Vec::new();
    let mut rows = Vec::new();
    for (position, is_last) in session.depth_first() {
        let agent = &session.view.agents[position];
        trunks.truncate((agent.depth as usize).saturating_sub(1));
        let indent = trunks[..trunks.len().min(DEEPEST_INDENT)].concat();
        let depth = if trunks.len() > DEEPEST_INDENT { format!("({}) ", agent.depth) } else { String::new() };
        let branch = if is_last { "└─ " } else { "├─ " };
        rows.push((position, format!("{indent}{branch}{depth}{}", inert(&shorten(&agent.name, 48)))));
        trunks.push(if is_last { "   " } else { "│  " });
    }
    let width = rows.iter().map(|(_, name)| name.width()).max().unwrap_or(0);
    for (position, name) in rows {
        let agent = &session.view.agents[position];
        let level = format!("P{:<2}", agent.level);
        let took = sessions::duration(agent).map(time::show_duration).unwrap_or_default();
        let (state, rules) =
            (sessions::state_name(agent.state), rules(&session.agent_findings[position], terminal));
        let row = format!("{}  {level} {state:<8} {took:>7}  {rules}", padded(&name, width));
        writeln!(out, "{}", row.trim_end())?;
    }
    let of_agents: rustc_hash::FxHashSet<_> =
        session.view.agents.iter().flat_map(|agent| &agent.findings).collect();
    let rest: Vec<_> =
        session.findings.iter().copied().filter(|it| !of_agents.contains(&it.fingerprint)).collect();
    if !rest.is_empty() {
        writeln!(out, "in the session: {}", rules(&rest, terminal))?;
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
