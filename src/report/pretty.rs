//! `pretty`: each finding with the words in question, drawn by miette.

use std::fmt::{self, Display};
use std::io::{self, Write};

use miette::{Diagnostic, GraphicalReportHandler, GraphicalTheme, LabeledSpan, SourceCode};

use super::finding_text::{fix_offer, help_lines, label_text, path_and_line};
use super::options::Report;
use super::snippet::Snippets;
use super::summary;
use super::terminal::Terminal;
use crate::base::location::Location;
use crate::base::text::{self, printable};
use crate::messages::{Count, Noun, Prefix, ReportText, Result};
use crate::model::{Finding, Severity};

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
        let is_quoted = snippets.add(&finding.location, &label_text(finding), self.terminal.width);
        let mut unquoted = String::new();
        for related in finding.related.iter().take(RELATED_SHOWN) {
            if !snippets.add(&related.location, &related.message.to_string(), self.terminal.width) {
                unquoted += &self.bare_location(&related.location, &related.message.to_string());
            }
        }
        let mut text = self.render(finding, snippets)?;
        if !is_quoted {
            let heading = self.render(finding, Snippets::default())?;
            text.insert_str(heading.len(), &self.bare_location(&finding.location, &label_text(finding)));
        }
        text += &unquoted;
        if let Some(more @ 1..) = finding.related.len().checked_sub(RELATED_SHOWN) {
            text += &format!("   {}\n", ReportText::MorePlaces { places: Count(more, Noun::MorePlace) });
        }
        Ok(text + &self.advice(finding))
    }

    fn render(&self, finding: &Finding, snippets: Snippets) -> Result<String, fmt::Error> {
        let mut text = String::new();
        self.handler.render_report(&mut text, &Drawn { finding, snippets })?;
        Ok(text)
    }

    /// Draws a location that has no line to quote, which miette cannot do.
    fn bare_location(&self, location: &Location, label: &str) -> String {
        let label =
            if label.is_empty() { "──".to_owned() } else { format!(" {}", text::escape_controls(label)) };
        let quote =
            location.session.as_ref().map(|_| format!("   │ {}\n", text::escape_controls(&location.quote)));
        let quote = quote.unwrap_or_default();
        format!("   ╭─[{}]\n{quote}   ╰──{label}\n", self.terminal.accent(path_and_line(location)))
    }

    /// Draws the help and the fix. miette would wrap the lines that have to be copied whole.
    fn advice(&self, finding: &Finding) -> String {
        let paragraph =
            |lead: &str, prose: &str| self.terminal.paragraph(&self.terminal.accent(lead), prose) + "\n";
        let (mut text, help) = (String::new(), format!("  {}: ", Prefix::Help));
        let indent = " ".repeat(console::measure_text_width(&help));
        for (line, is_exact) in help_lines(finding) {
            let lead = if text.is_empty() { &help } else { &indent };
            text += &if is_exact { format!("{lead}{line}\n") } else { paragraph(lead, &line) };
        }
        text.extend(fix_offer(finding).map(|offer| paragraph(&format!("   {}: ", Prefix::Fix), &offer)));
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
        formatter.write_str(&printable(&self.finding.message))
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
