//! A renderer for each output format. They know findings as data, and no rule's logic.

mod audit;
mod concise;
pub mod diff;
mod github;
mod gitlab;
mod html;
mod json;
mod junit;
pub mod manual;
mod pretty;
mod sarif;
mod sessions;
mod snippet;
pub mod summary;
mod terminal;
pub mod tree;

use std::io::{self, Write};

pub use audit::Audit;
pub use terminal::{Color, Terminal};

use crate::config::Settings;
use crate::finding::{Finding, Severity};
use crate::outcome::Outcome;
use crate::place::Place;
use crate::{paths, words};

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Pretty,
    Concise,
    Json,
    Sarif,
    Github,
    Gitlab,
    Junit,
    Html,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// Findings and nothing else.
    Quiet,
    Normal,
    Verbose,
}

/// An outcome, and how it is to be told.
#[derive(Clone, Copy)]
pub struct Report<'a> {
    pub outcome: &'a Outcome,
    pub settings: &'a Settings,
    pub detail: Detail,
    /// Fixes were applied, so an unsafe one that is left was held back.
    pub after_fixing: bool,
    /// The sessions came from the agent hosts' own folders.
    pub audit: Option<&'a Audit>,
    pub terminal: Terminal,
}

impl<'a> Report<'a> {
    pub fn new(outcome: &'a Outcome, settings: &'a Settings) -> Self {
        Self {
            outcome,
            settings,
            detail: Detail::Normal,
            after_fixing: false,
            audit: None,
            terminal: Terminal::PLAIN,
        }
    }

    pub fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Pretty => match self.audit {
                Some(audit) if !self.outcome.is_empty() => audit::write(self, audit, out),
                _ => pretty::write(self, out),
            },
            Format::Concise => concise::write(self, out),
            Format::Json => json::write(self.outcome, out),
            Format::Sarif => sarif::write(self.outcome, out),
            Format::Github => github::write(self.outcome, out),
            Format::Gitlab => gitlab::write(self.outcome, out),
            Format::Junit => junit::write(self.outcome, out),
            Format::Html => html::write(self, out),
        }
    }
}

fn count_of(severity: Severity, findings: &[Finding]) -> usize {
    findings.iter().filter(|finding| finding.severity == severity).count()
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
    }
}

/// `path:line`, or the path alone for a whole file. It is inert.
fn path_and_line(place: &Place) -> String {
    let path = paths::show(&place.path);
    let path = words::inert(&path);
    place.line.map_or_else(|| path.to_string(), |line| format!("{path}:{line}"))
}

/// The help as inert lines, each with whether it is to be said or run exactly as it stands.
fn help_lines(finding: &Finding) -> impl Iterator<Item = (String, bool)> {
    let lines = finding.help.lines().enumerate();
    lines.map(|(rank, line)| (words::inert(line).into_owned(), rank > 0 && !line.starts_with("or, ")))
}

/// What `--fix` would do about a finding, and whether it needs more than `--fix`.
fn fix_offer(finding: &Finding) -> Option<String> {
    let fix = finding.fix.as_ref()?;
    let offer = match &fix.risk {
        None => format!("--fix will {}", fix.description),
        Some(risk) => {
            format!("--fix --unsafe-fixes will {}; --fix alone will not, because {risk}", fix.description)
        }
    };
    Some(words::inert(&offer).into_owned())
}

/// A whole finding as inert lines, for formats that have one field for it.
fn plain_text(finding: &Finding) -> String {
    let mut lines = vec![finding.message.clone()];
    let related = finding.related.iter();
    lines.extend(related.map(|related| format!("{}: {}", path_and_line(&related.place), related.message)));
    if !finding.help.is_empty() {
        lines.extend(format!("help: {}", finding.help).lines().map(str::to_owned));
    }
    lines.iter().map(|line| words::inert(line)).collect::<Vec<_>>().join("\n")
}
