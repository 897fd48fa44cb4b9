//! A JSON document that holds a list of records: an array, `{"messages": [...]}`, or values one after another.

use std::io;
use std::ops::ControlFlow;
use std::ops::Range;

use super::encoding;
use super::opened::Opened;
use super::records::JsonRecord;
use crate::json::{self, Index, JsonError};
use crate::messages::{InputFault, JsonFault, Result};

/// Visits each record. In a damaged document the whole records are still visited, and the fault is the error.
pub fn read_document(
    opened: Opened,
    mut visit: impl FnMut(JsonRecord<'_>) -> ControlFlow<()>,
) -> io::Result<()> {
    let bytes = opened.read_all()?;
    let text = encoding::decode(&bytes).text;
    let (spans, outcome) = match record_spans(&text) {
        Ok(spans) => (spans, Ok(())),
        Err(JsonError::TooManyValues) => {
            return Err(io::Error::other(InputFault::DocumentValues { limit: json::MAX_VALUES }));
        }
        Err(JsonError::Invalid(at)) => {
            let line = memchr::memchr_iter(b'\n', &text.as_bytes()[..at.min(text.len())]).count() + 1;
            let cause = json::syntax_error(&text).unwrap_or(JsonFault::NotUtf8);
            let fault = InputFault::InvalidDocument { line, cause };
            (
                json::whole_objects(text.as_bytes(), true),
                Err(io::Error::new(io::ErrorKind::InvalidData, fault)),
            )
        }
    };
    let (mut index, mut line, mut counted) = (Index::default(), 1, 0);
    for span in spans {
        line += memchr::memchr_iter(b'\n', &text.as_bytes()[counted..span.start]).count() as u32;
        counted = span.start;
        let raw = &text[span];
        if visit(JsonRecord { spread: Some(raw), ..JsonRecord::new(index.read(raw), line) }).is_break() {
            return Ok(());
        }
    }
    outcome
}

fn record_spans(text: &str) -> Result<Vec<Range<usize>>, JsonError> {
    let (mut spans, mut index) = (Vec::new(), Index::default());
    let mut at = json::skip_space(text.as_bytes(), 0);
    while at < text.len() {
        index.clear();
        let depth = if text.as_bytes()[at] == b'[' { 1 } else { 2 };
        let (entry, end) = index.add_prefix(text.as_bytes(), at, depth)?;
        let value = index.value(text, &entry);
        match value.first_of(["messages", "events"]).or(value) {
            list if list.is_array() => spans.extend(list.items().map(|item| item.span())),
            _ => spans.push(value.span()),
        }
        at = json::skip_space(text.as_bytes(), end);
    }
    Ok(spans)
}
