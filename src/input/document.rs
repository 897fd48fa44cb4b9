//! A JSON document that holds a list of records: an array, `{"messages": [...]}`, or values one after another.

use std::io;
use std::ops::Range;

use super::source::Opened;
use super::{Flow, Record, decode_line};
use crate::json::{self, Fault, Index};

/// Visits each record. In a damaged document the whole records are still visited, and the fault is the error.
pub fn read_document(opened: Opened, mut visit: impl FnMut(Record<'_>) -> Flow) -> io::Result<()> {
    let bytes = opened.read_all()?;
    let text = decode_line(&bytes);
    let (spans, outcome) = match record_spans(&text) {
        Ok(spans) => (spans, Ok(())),
        Err(Fault::TooManyValues) => {
            return Err(io::Error::other(format!("it has more than {} values, the limit", json::MAX_VALUES)));
        }
        Err(Fault::Invalid(at)) => {
            let line = memchr::memchr_iter(b'\n', &text.as_bytes()[..at.min(text.len())]).count() + 1;
            let fault = format!("it is not valid JSON at line {line}: {}", json::explain(&text).0);
            (
                json::whole_objects(text.as_bytes(), true, |_| true),
                Err(io::Error::new(io::ErrorKind::InvalidData, fault)),
            )
        }
    };
    let (mut index, mut line, mut counted) = (Index::default(), 1, 0);
    for span in spans {
        line += memchr::memchr_iter(b'\n', &text.as_bytes()[counted..span.start]).count() as u32;
        counted = span.start;
        let raw = &text[span];
        if visit(Record { spread: Some(raw), ..Record::new(index.read(raw), line) }).is_break() {
            return Ok(());
        }
    }
    outcome
}

fn record_spans(text: &str) -> Result<Vec<Range<usize>>, Fault> {
    let (mut spans, mut index) = (Vec::new(), Index::default());
    let mut at = json::skip_space(text.as_bytes(), 0);
    while at < text.len() {
        index.clear();
        let depth = if text.as_bytes()[at] == b'[' { 1 } else { 2 };
        let (entry, end) = index.add_prefix(text.as_bytes(), at, depth)?;
        let value = index.view(text, &entry);
        match value.any(["messages", "events"]).or(value) {
            list if list.is_array() => spans.extend(list.items().map(|item| item.span())),
            _ => spans.push(value.span()),
        }
        at = json::skip_space(text.as_bytes(), end);
    }
    Ok(spans)
}
