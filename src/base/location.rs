//! Where something is, with a short quote of it.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

/// How many bytes of a line are kept before the quoted part, and in all.
/// A registry record with no id is fingerprinted by this window, so the two must not change.
const LEAD: usize = 72;
const WIDTH: usize = 168;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Location {
    pub path: Arc<Path>,
    /// The physical line, from 1, or none for a whole file.
    pub line: Option<u32>,
    /// In characters, from 1. Words decoded from a JSON record are at the record's first column.
    pub column: u32,
    /// In a database, which has no lines: the id of the session.
    pub session: Option<Arc<String>>,
    pub quote: Box<str>,
    span: Range<u16>,
}

impl Location {
    pub fn file(path: &Arc<Path>) -> Self {
        Self { path: path.clone(), line: None, column: 1, session: None, quote: Box::default(), span: 0..0 }
    }

    pub fn line(path: &Arc<Path>, line: u32) -> Self {
        Self { line: Some(line), ..Self::file(path) }
    }

    /// The bytes `span` of a physical line that reads `text`.
    pub fn in_line(path: &Arc<Path>, line: u32, text: &str, span: Range<usize>) -> Self {
        let before = &text[..text.floor_char_boundary(span.start)];
        Self { column: before.chars().count() as u32 + 1, ..Self::line(path, line).quoting(text, span) }
    }

    /// Keeps a window of `text` around `span`, however long the text is.
    pub fn quoting(self, text: &str, span: Range<usize>) -> Self {
        let text = text.trim_end();
        let start = text.floor_char_boundary(span.start);
        let from = if text.len() <= WIDTH { 0 } else { text.ceil_char_boundary(start.saturating_sub(LEAD)) };
        let to = text.floor_char_boundary(from + WIDTH);
        let end = text.floor_char_boundary(span.end.clamp(start, to));
        let (before, after) = (if from > 0 { "…" } else { "" }, if to < text.len() { "…" } else { "" });
        let shift = |offset: usize| (offset - from + before.len()) as u16;
        let quote = [before, &text[from..to], after].concat().into();
        Self { quote, span: shift(start)..shift(end), ..self }
    }

    pub fn quoting_all(self, text: &str) -> Self {
        self.quoting(text, 0..text.len())
    }

    pub fn move_to_session(&mut self, session: &Arc<String>) {
        (self.line, self.session) = (None, Some(session.clone()));
    }

    /// The part of the quote to underline.
    pub fn span(&self) -> Range<usize> {
        usize::from(self.span.start)..usize::from(self.span.end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_line_keeps_only_a_window() {
        let text = format!("{}[TAG]{}", "前".repeat(100_000), "后".repeat(100_000));
        let location = Location::in_line(&Path::new("a.md").into(), 7, &text, 300_000..300_005);
        assert_eq!(&location.quote[location.span()], "[TAG]");
        assert_eq!(location.column, 100_001);
        assert!(location.quote.len() < 200);
    }
}
