//! What the screen can show: colours and width.

use std::fmt::Display;

use console::Style;

use crate::model::Severity;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Color {
    #[default]
    Auto,
    Always,
    Never,
}

#[derive(Debug, Clone, Copy)]
pub struct Terminal {
    pub has_color: bool,
    /// None for a pipe or a file, whose lines are left whole so that they can be searched.
    pub width: Option<usize>,
}

impl Terminal {
    pub const PLAIN: Self = Self { has_color: false, width: None };

    pub fn stdout(color: Color) -> Self {
        let is_refused = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        // Asking also switches escape codes on in a Windows console.
        let is_able = console::colors_enabled();
        let has_color = color == Color::Always || (color == Color::Auto && is_able && !is_refused);
        let width = console::Term::stdout().size_checked().map(|(_, columns)| usize::from(columns).max(40));
        Self { has_color, width }
    }

    fn paint(self, style: Style, text: impl Display) -> String {
        style.force_styling(self.has_color).apply_to(text).to_string()
    }

    pub fn bold(self, text: impl Display) -> String {
        self.paint(Style::new().bold(), text)
    }

    pub fn dim(self, text: impl Display) -> String {
        self.paint(Style::new().dim(), text)
    }

    pub fn good(self, text: impl Display) -> String {
        self.paint(Style::new().green(), text)
    }

    pub fn accent(self, text: impl Display) -> String {
        self.paint(Style::new().cyan(), text)
    }

    pub fn alarm(self, severity: Severity, text: impl Display) -> String {
        match severity {
            Severity::Error => self.paint(Style::new().red(), text),
            Severity::Warning => self.paint(Style::new().yellow(), text),
        }
    }

    /// Prose after `lead`, broken at spaces to fit the screen and indented under its own start.
    pub fn paragraph(self, lead: &str, text: impl Display) -> String {
        let Some(width) = self.width else { return format!("{lead}{text}") };
        let indent = " ".repeat(console::measure_text_width(lead));
        let options = textwrap::Options::new(width - 1)
            .initial_indent(lead)
            .subsequent_indent(&indent)
            .break_words(false)
            .word_separator(textwrap::WordSeparator::AsciiSpace)
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        textwrap::fill(&text.to_string(), options)
    }
}
