//! `html`: one offline page with a timeline of each session.
//!
//! It is drawn here, not by a script, and the template escapes every text. Of a transcript it holds
//! only agents' names and what findings quote, so it leaves out the first prompt.

mod axis;
mod bar;

use std::io::{self, Write};

use askama::Template;
use rustc_hash::FxHashMap;

use self::axis::{Axis, Gap, Tick};
use self::bar::Bar;
use super::finding_text::{count_of, fix_offer, help_lines, label_text, path_and_line, severity_name};
use super::options::Report;
use super::sessions::{self, SessionReport, Totals, with_commas};
use super::snippet::Quote;
use super::spending::Spending;
use super::summary;
use super::terminal::Terminal;
use crate::base::language::Language;
use crate::base::location::Location;
use crate::base::text::{self, escape_controls, printable};
use crate::messages::{AnyMessage, AuditText, Count, Noun, PageText, RuleSummary, SpendingText};
use crate::model::{Finding, Severity};

/// In a longer report, sessions with no finding start collapsed.
const FEW_SESSIONS: usize = 12;

const COSTS_SHOWN: usize = 5;

#[derive(Template)]
#[template(path = "page.html")]
struct Page {
    language: &'static str,
    spending: Vec<(SpendingText, Vec<String>)>,
    made: PageText,
    conclusion: String,
    remarks: Vec<String>,
    tiles: Vec<Tile>,
    filters: Vec<Filter>,
    sections: Vec<Section>,
}

struct Tile {
    value: String,
    name: AnyMessage,
    tone: &'static str,
}

struct Filter {
    rule: &'static str,
    summary: RuleSummary,
    level: &'static str,
    count: usize,
}

struct Section {
    title: String,
    subtitle: String,
    tally: String,
    tone: &'static str,
    is_open: bool,
    ticks: Vec<Tick>,
    gaps: Vec<Gap>,
    rows: Vec<TimelineRow>,
    cards: Vec<Card>,
}

struct TimelineRow {
    id: String,
    name: String,
    level: Option<i32>,
    depth: u32,
    bar: Bar,
    /// The number and severity of each of its findings.
    pins: Vec<(usize, &'static str)>,
}

struct Card {
    number: usize,
    rule: &'static str,
    level: &'static str,
    message: String,
    /// The id of the first row that it is pinned on.
    row: Option<String>,
    locations: Vec<Excerpt>,
    help: Vec<(String, bool)>,
    fix: Option<String>,
}

struct Excerpt {
    location: String,
    label: String,
    quote: Option<Quote>,
}

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let report = &Report { terminal: Terminal::PLAIN, ..*report };
    let (mut sessions, loose) = sessions::join(report.outcome);
    let damaged = sessions::collapse_damage(report, &mut sessions);
    sessions::sort_worst_first(&mut sessions);
    let totals = Totals::new(&sessions);
    let session_count = sessions.len();
    sessions.retain(|session| !session.summary.agents.is_empty() || !session.findings.is_empty());

    let mut sections = Vec::with_capacity(sessions.len() + 1);
    let mut next_number = 1;
    for (position, session) in sessions.iter().enumerate() {
        let mut section = Section::timeline(report, session, position, next_number);
        section.is_open |= sessions.len() <= FEW_SESSIONS;
        sections.push(section);
        next_number += session.findings.len();
    }
    if !loose.is_empty() {
        let section =
            Section { title: PageText::OtherFiles.to_string(), ..Section::listing(&loose, next_number) };
        sections.insert(sessions.partition_point(|session| !session.findings.is_empty()), section);
    }

    let leaked = sections.iter().flat_map(|section| &section.rows).filter(|row| row.bar.has_leaked).count();
    let problems = report
        .outcome
        .problems
        .iter()
        .map(|problem| PageText::Problem { error: printable(problem) }.to_string());
    let damage = (damaged > 0).then(|| AuditText::Damage { lines: damaged }.to_string());
    let filters = sessions::rules_shown(report, damaged).into_iter().map(|(rule, severity, count)| Filter {
        rule: rule.name(),
        summary: rule.summary(),
        level: severity_name(severity),
        count,
    });
    let page = Page {
        language: Language::current().tag(),
        spending: Spending::new(&sessions).rows(COSTS_SHOWN),
        made: PageText::Made { time: report.settings.zone.show(report.settings.clock.now) },
        conclusion: summary::conclusion(report).trim_end().to_owned(),
        remarks: problems.chain(damage).chain(summary::notes(report)).collect(),
        tiles: tiles(&report.outcome.findings, &totals, session_count, leaked),
        filters: filters.collect(),
        sections,
    };
    page.write_into(out)?;
    writeln!(out)
}

fn tiles(findings: &[Finding], totals: &Totals, sessions: usize, leaked: usize) -> Vec<Tile> {
    let tile = |number: u64, name, tone| Tile {
        value: with_commas(number),
        name,
        tone: if number > 0 { tone } else { "" },
    };
    let mut tiles = vec![
        tile(leaked as u64, PageText::LeakedAgents.into(), "leak"),
        tile(count_of(Severity::Error, findings) as u64, PageText::Errors.into(), "error"),
        tile(count_of(Severity::Warning, findings) as u64, PageText::Warnings.into(), "warning"),
        tile(sessions as u64, AuditText::Sessions.into(), ""),
        tile(totals.agents as u64, AuditText::Agents.into(), ""),
        tile(totals.deepest.into(), PageText::DeepestNesting.into(), ""),
    ];
    let spent = [
        (totals.abandoned_tokens, PageText::AbandonedTokens.into()),
        (totals.recursive_tokens, PageText::RecursiveTokens.into()),
    ];
    tiles.extend(
        spent.into_iter().filter(|(tokens, _)| *tokens > 0).map(|(tokens, name)| tile(tokens, name, "")),
    );
    tiles
}

impl Section {
    fn listing(findings: &[&Finding], first_number: usize) -> Self {
        let worst = findings.iter().map(|finding| finding.severity).max();
        Self {
            title: String::new(),
            subtitle: String::new(),
            tally: if findings.is_empty() {
                PageText::Clean.to_string()
            } else {
                Count(findings.len(), Noun::Finding).to_string()
            },
            tone: worst.map_or("clean", severity_name),
            is_open: worst.is_some(),
            ticks: Vec::new(),
            gaps: Vec::new(),
            rows: Vec::new(),
            cards: findings
                .iter()
                .zip(first_number..)
                .map(|(finding, number)| Card::new(finding, number))
                .collect(),
        }
    }

    fn timeline(report: &Report, session: &SessionReport, position: usize, first_number: usize) -> Self {
        let summary = session.summary;
        let mut section = Self::listing(&session.findings, first_number);
        let cards: FxHashMap<_, _> =
            session.findings.iter().map(|finding| finding.fingerprint).zip(0..).collect();
        let axis = Axis::new(summary);
        for (index, _) in session.depth_first() {
            let (agent, findings) = (&summary.agents[index], &session.agent_findings[index]);
            let id = format!("agent-{position}-{index}");
            let pin = |finding: &&Finding| {
                let card: &mut Card = section.cards.get_mut::<usize>(*cards.get(&finding.fingerprint)?)?;
                card.row.get_or_insert_with(|| id.clone());
                Some((card.number, card.level))
            };
            let pins = findings.iter().filter_map(pin).collect();
            let bar = Bar::new(agent, findings, &axis, &report.settings.zone);
            let (name, depth) = (text::display_name(&agent.name), agent.depth);
            let level = summary.runs_protocol.then_some(agent.level);
            section.rows.push(TimelineRow { id, name, level, depth, bar, pins });
        }
        let path = session.path_unless_titled().map(|path| format!(" · {path}")).unwrap_or_default();
        Self {
            title: session.title(report),
            subtitle: format!("{} · {}{path}", Count(summary.agents.len(), Noun::Agent), summary.format),
            ticks: axis.ticks(),
            gaps: axis.gaps(),
            ..section
        }
    }
}

impl Card {
    fn new(finding: &Finding, number: usize) -> Self {
        let excerpt = |location: &Location, label: &str| Excerpt {
            location: path_and_line(location),
            label: escape_controls(label).into_owned(),
            quote: Quote::new(location),
        };
        let mut locations = vec![excerpt(&finding.location, &label_text(finding))];
        locations.extend(
            finding.related.iter().map(|related| excerpt(&related.location, &related.message.to_string())),
        );
        Self {
            number,
            rule: finding.rule.name(),
            level: severity_name(finding.severity),
            message: printable(&finding.message),
            row: None,
            locations,
            help: help_lines(finding).collect(),
            fix: fix_offer(finding),
        }
    }
}
