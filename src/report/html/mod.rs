//! `html`: one offline page with a timeline of each session.
//!
//! It is drawn here, not by a script, and the template escapes every text. Of a transcript it holds
//! only agents' names and what findings quote, so it leaves out the first prompt.

mod bar;

use std::io::{self, Write};

use askama::Template;
use rustc_hash::FxHashMap;

use self::bar::{Axis, Bar, Tick};
use super::sessions::{self, Session, Totals, with_commas};
use super::snippet::Quote;
use super::{Report, Terminal, count_of, fix_offer, help_lines, level, path_and_line, summary};
use crate::finding::{Finding, Severity};
use crate::place::Place;
use crate::words::{self, count, inert};

/// In a longer report, sessions with no finding start folded.
const FEW_SESSIONS: usize = 12;

#[derive(Template)]
#[template(path = "page.html")]
struct Page {
    made: String,
    verdict: String,
    remarks: Vec<String>,
    tiles: Vec<Tile>,
    filters: Vec<Filter>,
    sections: Vec<Section>,
}

struct Tile {
    value: String,
    name: &'static str,
    tone: &'static str,
}

struct Filter {
    rule: &'static str,
    summary: &'static str,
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
    rows: Vec<Row>,
    cards: Vec<Card>,
}

struct Row {
    id: String,
    name: String,
    level: i32,
    depth: u32,
    bar: Bar,
    /// The number and level of each of its findings.
    pins: Vec<(usize, &'static str)>,
}

struct Card {
    number: usize,
    rule: &'static str,
    level: &'static str,
    message: String,
    /// The id of the first row that it is pinned on.
    row: Option<String>,
    places: Vec<Excerpt>,
    help: Vec<(String, bool)>,
    fix: Option<String>,
}

struct Excerpt {
    place: String,
    label: String,
    quote: Option<Quote>,
}

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let report = &Report { terminal: Terminal::PLAIN, ..*report };
    let (mut sessions, loose) = sessions::join(report.outcome);
    sessions::sort_worst_first(&mut sessions);
    let totals = Totals::of(&sessions);
    let session_count = sessions.len();
    sessions.retain(|session| !session.view.agents.is_empty() || !session.findings.is_empty());

    let mut sections = Vec::with_capacity(sessions.len() + 1);
    let mut next_number = 1;
    for (position, session) in sessions.iter().enumerate() {
        let mut section = Section::timeline(report, session, position, next_number);
        section.is_open |= sessions.len() <= FEW_SESSIONS;
        sections.push(section);
        next_number += session.findings.len();
    }
    if !loose.is_empty() {
        let section = Section { title: "Other files".to_owned(), ..Section::listing(&loose, next_number) };
        sections.insert(sessions.partition_point(|session| !session.findings.is_empty()), section);
    }

    let leaked = sections.iter().flat_map(|section| &section.rows).filter(|row| row.bar.has_leaked).count();
    let problems =
        report.outcome.problems.iter().map(|problem| format!("Error: {}", inert(&problem.to_string())));
    let filters =
        sessions::rules_by_weight(&report.outcome.findings).into_iter().map(|(rule, severity, count)| {
            Filter { rule: rule.name(), summary: rule.summary(), level: level(severity), count }
        });
    let page = Page {
        made: report.settings.zone.show(report.settings.clock.now),
        verdict: summary::verdict(report).trim_end().to_owned(),
        remarks: problems.chain(summary::notes(report)).collect(),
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
        tile(leaked as u64, "Leaked agents", "leak"),
        tile(count_of(Severity::Error, findings) as u64, "Errors", "error"),
        tile(count_of(Severity::Warning, findings) as u64, "Warnings", "warning"),
        tile(sessions as u64, "Sessions", ""),
        tile(totals.agents as u64, "Agents", ""),
        tile(totals.deepest.into(), "Deepest nesting", ""),
    ];
    let spent =
        [(totals.abandoned_tokens, "Tokens, abandoned"), (totals.recursive_tokens, "Tokens, recursive")];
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
            tally: if findings.is_empty() { "clean".to_owned() } else { count(findings.len(), "finding") },
            tone: worst.map_or("clean", level),
            is_open: worst.is_some(),
            ticks: Vec::new(),
            rows: Vec::new(),
            cards: findings
                .iter()
                .zip(first_number..)
                .map(|(finding, number)| Card::of(finding, number))
                .collect(),
        }
    }

    fn timeline(report: &Report, session: &Session, position: usize, first_number: usize) -> Self {
        let view = session.view;
        let mut section = Self::listing(&session.findings, first_number);
        let cards: FxHashMap<_, _> =
            session.findings.iter().map(|finding| finding.fingerprint).zip(0..).collect();
        let axis = Axis::of(view);
        for (index, _) in session.depth_first() {
            let (agent, findings) = (&view.agents[index], &session.agent_findings[index]);
            let id = format!("agent-{position}-{index}");
            let pin = |finding: &&Finding| {
                let card: &mut Card = section.cards.get_mut::<usize>(*cards.get(&finding.fingerprint)?)?;
                card.row.get_or_insert_with(|| id.clone());
                Some((card.number, card.level))
            };
            let pins = findings.iter().filter_map(pin).collect();
            let bar = Bar::of(agent, findings, &axis, &report.settings.zone);
            let (name, level, depth) = (words::name(&agent.name), agent.level, agent.depth);
            section.rows.push(Row { id, name, level, depth, bar, pins });
        }
        let path = session.path_unless_titled().map(|path| format!(" · {path}")).unwrap_or_default();
        Self {
            title: session.title(report),
            subtitle: format!("{} · {}{path}", count(view.agents.len(), "agent"), view.format.name()),
            ticks: axis.ticks(),
            ..section
        }
    }
}

impl Card {
    fn of(finding: &Finding, number: usize) -> Self {
        let excerpt = |place: &Place, label: &str| Excerpt {
            place: path_and_line(place),
            label: inert(label).into_owned(),
            quote: Quote::of(place),
        };
        let mut places = vec![excerpt(&finding.place, &finding.label)];
        places.extend(finding.related.iter().map(|related| excerpt(&related.place, &related.message)));
        Self {
            number,
            rule: finding.rule.name(),
            level: level(finding.severity),
            message: inert(&finding.message).into_owned(),
            row: None,
            places,
            help: help_lines(finding).collect(),
            fix: fix_offer(finding),
        }
    }
}
