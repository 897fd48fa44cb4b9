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

    /// Prose after `lead`, broken to fit the screen and indented under its own start.
    pub fn paragraph(self, lead: &str, text: impl Display) -> String {
        let Some(width) = self.width else { return format!("{lead}{text}") };
        let indent = " ".repeat(console::measure_text_width(lead));
        let options = textwrap::Options::new(width - 1)
            .initial_indent(lead)
            .subsequent_indent(&indent)
            .break_words(false)
            .word_separator(textwrap::WordSeparator::Custom(words))
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        textwrap::fill(&text.to_string(), options)
    }
}

/// Breaks at spaces and where Chinese may break, but never inside a path or a flag.
fn words(line: &str) -> Box<dyn Iterator<Item = textwrap::core::Word<'_>> + '_> {
    Box::new(textwrap::WordSeparator::AsciiSpace.find_words(line).flat_map(|word| {
        let mut parts: Vec<textwrap::core::Word<'_>> = Vec::new();
        let (mut start, mut end) = (0, 0);
        for part in textwrap::WordSeparator::UnicodeBreakProperties.find_words(word.word) {
            end += part.len();
            if end == word.len() || !(part.ends_with(|last: char| last.is_ascii())) {
                parts.push(textwrap::core::Word::from(&word.word[start..end]));
                start = end;
            }
        }
        match parts.last_mut() {
            Some(last) => last.whitespace = word.whitespace,
            None => parts.push(word),
        }
        parts
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chinese_wraps_by_its_width_and_a_path_stays_whole() {
        let terminal = Terminal { has_color: false, width: Some(21) };
        let wrapped = terminal.paragraph("> ", "已通过验收，但一直没有释放，见 notes/first-day/chat.md");
        assert_eq!(wrapped, "> 已通过验收，但\n  一直没有释放，见\n  notes/first-day/chat.md");
    }
}
