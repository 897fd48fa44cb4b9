//! `pretty`: each finding with the words in question, drawn by miette.

use std::fmt::{self, Display};
use std::io::{self, Write};

use miette::{Diagnostic, GraphicalReportHandler, GraphicalTheme, LabeledSpan, SourceCode};

use super::snippet::Snippets;
use super::{Report, Terminal, fix_offer, help_lines, path_and_line, summary};
use crate::finding::{Finding, Severity};
use crate::place::Place;
use crate::words;

const RELATED_SHOWN: usize = 8;

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let painter = Painter::new(report.terminal);
    for finding in &report.outcome.findings {
        writeln!(out, "{}", painter.draw(finding).map_err(io::Error::other)?)?;
    }
    out.write_all(summary::closing(report).as_bytes())
}

struct Painter {
    handler: GraphicalReportHandler,
    terminal: Terminal,
}

impl Painter {
    fn new(terminal: Terminal) -> Self {
        let theme =
            if terminal.has_color { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
        let handler = GraphicalReportHandler::new_themed(theme)
            .without_syntax_highlighting()
            .with_width(terminal.width.unwrap_or(usize::MAX))
            .with_wrap_lines(terminal.width.is_some())
            .with_break_words(false)
            .with_word_separator(textwrap::WordSeparator::AsciiSpace)
            .with_word_splitter(textwrap::WordSplitter::NoHyphenation);
        Self { handler, terminal }
    }

    fn draw(&self, finding: &Finding) -> Result<String, fmt::Error> {
        let mut snippets = Snippets::default();
        let is_quoted = snippets.add(&finding.place, &finding.label, self.terminal.width);
        let mut unquoted = String::new();
        for related in finding.related.iter().take(RELATED_SHOWN) {
            if !snippets.add(&related.place, &related.message, self.terminal.width) {
                unquoted += &self.bare_place(&related.place, &related.message);
            }
        }
        let mut text = self.render(finding, snippets)?;
        if !is_quoted {
            let heading = self.render(finding, Snippets::default())?;
            text.insert_str(heading.len(), &self.bare_place(&finding.place, &finding.label));
        }
        text += &unquoted;
        if let Some(more @ 1..) = finding.related.len().checked_sub(RELATED_SHOWN) {
            text += &format!("   and {}, which --format json lists\n", words::count(more, "more place"));
        }
        Ok(text + &self.advice(finding))
    }

    fn render(&self, finding: &Finding, snippets: Snippets) -> Result<String, fmt::Error> {
        let mut text = String::new();
        self.handler.render_report(&mut text, &Drawn { finding, snippets })?;
        Ok(text)
    }

    /// miette has no way to label a place that has no line to show.
    fn bare_place(&self, place: &Place, label: &str) -> String {
        let label = if label.is_empty() { "──".to_owned() } else { format!(" {}", words::inert(label)) };
        format!("   ╭─[{}]\n   ╰──{label}\n", self.terminal.accent(path_and_line(place)))
    }

    /// Not left to miette, which would wrap the lines that have to be copied whole.
    fn advice(&self, finding: &Finding) -> String {
        let paragraph =
            |lead, prose: &str| self.terminal.paragraph(&self.terminal.accent(lead), prose) + "\n";
        let mut text = String::new();
        for (line, is_exact) in help_lines(finding) {
            let lead = if text.is_empty() { "  help: " } else { "        " };
            text += &if is_exact { format!("{lead}{line}\n") } else { paragraph(lead, &line) };
        }
        text.extend(fix_offer(finding).map(|offer| paragraph("   fix: ", &offer)));
        text
    }
}

#[derive(Debug)]
struct Drawn<'a> {
    finding: &'a Finding,
    snippets: Snippets,
}

impl Display for Drawn<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&words::inert(&self.finding.message))
    }
}

impl std::error::Error for Drawn<'_> {}

impl Diagnostic for Drawn<'_> {
    fn code(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(format!("teardown::{}", self.finding.rule.name())))
    }

    fn severity(&self) -> Option<miette::Severity> {
        Some(match self.finding.severity {
            Severity::Error => miette::Severity::Error,
            Severity::Warning => miette::Severity::Warning,
        })
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(&self.snippets)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.snippets.labels.iter().cloned()))
    }
}
