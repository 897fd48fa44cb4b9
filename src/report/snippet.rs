//! The short quotes of a finding's locations, as source code for miette.
//!
//! miette prints a line whole, counts columns in bytes and passes escapes through, so it is given
//! one small, escaped window for each location, which knows its true file, line and column.

use std::ops::Range;

use miette::{LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::base::location::Location;
use crate::base::{paths, text};
use crate::messages::Result;

/// Columns for the line number and its border.
const GUTTER: usize = 11;

/// A location's quote, safe to print: the text before, in and after the marked part.
pub struct Quote {
    pub before: String,
    pub meant: String,
    pub after: String,
}

impl Quote {
    pub fn new(location: &Location) -> Option<Self> {
        let (text, Range { start, end }) = (&location.quote, location.span());
        let clean = |part: Option<&str>| text::escape_controls(part.unwrap_or_default()).into_owned();
        (!text.is_empty()).then(|| Self {
            before: clean(text.get(..start)),
            meant: clean(text.get(start..end)),
            after: clean(text.get(end..)),
        })
    }

    /// Cuts it down to `room` columns, since a line that wraps is separated from its underline.
    fn fit(&mut self, room: usize) {
        let lead = room.saturating_sub(self.meant.width() + self.after.width()).max(room / 4);
        if self.before.width() > lead {
            let kept = fitting(self.before.chars().rev(), lead - 1);
            self.before = format!("…{}", &self.before[self.before.len() - kept..]);
        }
        let room = room - self.before.width();
        if self.meant.width() + self.after.width() > room {
            let left = (room - 1).saturating_sub(self.meant.width());
            self.meant.truncate(fitting(self.meant.chars(), room - 1));
            self.after.truncate(fitting(self.after.chars(), left));
            self.after.push('…');
        }
    }
}

/// How many bytes of `chars` fit in `room` columns.
fn fitting(chars: impl Iterator<Item = char>, room: usize) -> usize {
    let mut used = 0;
    let fits = |c: &char| {
        used += c.width().unwrap_or(0);
        used <= room
    };
    chars.take_while(fits).map(char::len_utf8).sum()
}

#[derive(Debug)]
struct Window {
    name: String,
    line: u32,
    column: u32,
    /// Where it starts in the offsets that the labels use.
    offset: usize,
    text: String,
}

#[derive(Debug, Default)]
pub struct Snippets {
    windows: Vec<Window>,
    pub labels: Vec<LabeledSpan>,
}

impl Snippets {
    /// Adds a window for the location. Returns false where there is nothing to quote.
    pub fn add(&mut self, location: &Location, label: &str, width: Option<usize>) -> bool {
        let (Some(line), Some(mut quote)) = (location.line, Quote::new(location)) else { return false };
        if let Some(width) = width {
            quote.fit(width - GUTTER);
        }
        let offset = self.windows.last().map_or(0, |last| last.offset + last.text.len() + 1);
        let label = (!label.is_empty()).then(|| text::escape_controls(label).into_owned());
        self.labels.push(LabeledSpan::new(label, offset + quote.before.len(), quote.meant.len()));
        let name = text::escape_controls(&paths::show(&location.path)).into_owned();
        // The line end lets a label point just past the last character.
        let text = format!("{}{}{}\n", quote.before, quote.meant, quote.after);
        self.windows.push(Window { name, line, column: location.column, offset, text });
        true
    }
}

impl SourceCode for Snippets {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        _lines_before: usize,
        _lines_after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        // A span over two windows is refused, which is what stops miette from merging them.
        let holds = |window: &&Window| {
            window.offset <= span.offset() && span.offset() + span.len() < window.offset + window.text.len()
        };
        let window = self.windows.iter().find(holds).ok_or(MietteError::OutOfBounds)?;
        Ok(Box::new(MietteSpanContents::new_named(
            window.name.clone(),
            window.text.as_bytes(),
            (window.offset, window.text.len()).into(),
            window.line.saturating_sub(1) as usize,
            window.column.saturating_sub(1) as usize,
            1,
        )))
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use proptest::prelude::*;

    use super::*;

    fn quote(text: &str, span: Range<usize>) -> Option<Quote> {
        Quote::new(&Location::in_line(&Path::new("a.md").into(), 1, text, span))
    }

    #[test]
    fn cleaning_keeps_the_part_that_is_meant() {
        let quote = quote("\x1b[31m\t[TAG] 后", 6..11).unwrap();
        assert_eq!([quote.before, quote.meant, quote.after], ["␛[31m ", "[TAG]", " 后"]);
    }

    proptest! {
        #[test]
        fn a_fitted_quote_fits(text in "[a 验\x1b]{1,200}", start in 0..300usize, length in 0..200usize, room in 29..120usize) {
            if let Some(mut quote) = quote(&text, start..start + length) {
                quote.fit(room);
                prop_assert!(quote.before.width() + quote.meant.width() + quote.after.width() <= room);
            }
        }
    }
}
