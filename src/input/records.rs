//! JSON lines: every line validated, whole records salvaged from damaged ones, large files on several cores.

use std::cell::Cell;
use std::io;
use std::path::Path;
use std::sync::Arc;

use super::blocks::{Blocks, Buffer, lines_of};
use super::relay::relay;
use super::source::Opened;
use super::{Flow, GO_ON, decode_line};
use crate::fingerprint::{Fingerprint, Repeats};
use crate::json::{self, Entry, FULL_DEPTH, Fault, Index, Json};
use crate::place::Place;

/// A file with more damage than this is no JSONL, and reporting on would only fill memory.
const MAX_DAMAGED_LINES: usize = 250_000;
const SHARED_FROM_BYTES: u64 = 16 << 20;

#[derive(Debug, Clone, Copy)]
pub struct Record<'a> {
    pub json: Json<'a>,
    pub line: u32,
    /// Taken from a line that is reported as damaged.
    pub is_salvaged: bool,
    /// The record's text, where it may run over several lines.
    pub(super) spread: Option<&'a str>,
}

impl<'a> Record<'a> {
    pub fn new(json: Json<'a>, line: u32) -> Self {
        Self { json, line, is_salvaged: false, spread: None }
    }

    pub fn lines(&self) -> LineFinder<'a> {
        LineFinder { text: self.spread.unwrap_or_default().as_bytes(), last: Cell::new((0, self.line)) }
    }
}

/// Counts on from the last part that it found, since a record can hold a whole conversation.
pub struct LineFinder<'a> {
    text: &'a [u8],
    last: Cell<(usize, u32)>,
}

impl LineFinder<'_> {
    /// The physical line on which a part of the record starts.
    pub fn line_of(&self, part: Json<'_>) -> u32 {
        let (from, line) = self.last.get();
        let to = if part.span().is_empty() { from } else { part.span().start.min(self.text.len()) };
        let between = memchr::memchr_iter(b'\n', &self.text[from.min(to)..from.max(to)]).count() as u32;
        let line = if to < from { line - between } else { line + between };
        self.last.set((to, line));
        line
    }
}

/// A line that is not one JSON value.
#[derive(Debug, Clone)]
pub struct Damage {
    pub place: Place,
    pub cause: String,
    /// The file's last line, which more text could complete.
    pub is_unfinished: bool,
    pub anchor: Fingerprint,
}

/// Visits the records in order, and adds each damaged line to `damaged`.
pub fn read_records(
    path: &Arc<Path>,
    opened: Opened,
    damaged: &mut Vec<Damage>,
    visit: impl FnMut(Record<'_>) -> Flow + Send,
) -> io::Result<()> {
    let is_large = opened.size >= SHARED_FROM_BYTES;
    let mut consumer = Consumer { path, visit, damaged, repeats: Repeats::default(), line: 0 };
    let (mut blocks, mut buffer, mut index) = (Blocks::new(opened), Buffer::new(), Index::default());
    // A small file, and the start of one that is only being looked at, is not worth a thread.
    for _ in 0..if is_large { 32 } else { usize::MAX } {
        let block = blocks.next(&mut buffer)?;
        if block.is_empty() {
            return Ok(());
        }
        for line in lines_of(block) {
            index.clear();
            if let Some(outcome) = consumer.take(&scan(line, &mut index), &index, block.ends_with(b"\n")) {
                return outcome;
            }
        }
    }
    relay(blocks, consumer, |block, turn| {
        let mut index = Index::default();
        let lines: Vec<Scanned<'_>> = lines_of(block).map(|line| scan(line, &mut index)).collect();
        turn.take(|consumer| {
            lines.iter().find_map(|line| consumer.take(line, &index, block.ends_with(b"\n")))
        })
    })
}

enum Scanned<'a> {
    Blank,
    Whole(&'a str, Entry),
    Faulty(&'a [u8], Fault),
}

fn scan<'a>(line: &'a [u8], index: &mut Index) -> Scanned<'a> {
    if line.trim_ascii_start().is_empty() {
        return Scanned::Blank;
    }
    match simdutf8::compat::from_utf8(line) {
        Ok(text) => match index.add(text, FULL_DEPTH) {
            Ok(entry) => Scanned::Whole(text, entry),
            Err(fault) => Scanned::Faulty(line, fault),
        },
        Err(cause) => Scanned::Faulty(line, Fault::Invalid(cause.valid_up_to())),
    }
}

struct Consumer<'a, V> {
    path: &'a Arc<Path>,
    visit: V,
    damaged: &'a mut Vec<Damage>,
    repeats: Repeats,
    line: u32,
}

impl<V: FnMut(Record<'_>) -> Flow> Consumer<'_, V> {
    /// Returns how the reading ended, if it has.
    fn take(&mut self, line: &Scanned<'_>, index: &Index, is_ended: bool) -> Option<io::Result<()>> {
        self.line = self.line.saturating_add(1);
        let refusal = |cause: String| Some(Err(io::Error::other(format!("{cause}, which is the limit"))));
        let flow = match line {
            Scanned::Blank => GO_ON,
            Scanned::Whole(text, entry) => (self.visit)(Record::new(index.view(text, entry), self.line)),
            Scanned::Faulty(_, Fault::TooManyValues) => {
                return refusal(format!("line {} has more than {} values", self.line, json::MAX_VALUES));
            }
            Scanned::Faulty(..) if self.damaged.len() >= MAX_DAMAGED_LINES => {
                return refusal(format!("more than {MAX_DAMAGED_LINES} lines are not JSON"));
            }
            Scanned::Faulty(bytes, Fault::Invalid(at)) => self.take_damaged(bytes, *at, is_ended),
        };
        flow.is_break().then_some(Ok(()))
    }

    fn take_damaged(&mut self, bytes: &[u8], at: usize, is_ended: bool) -> Flow {
        let text = decode_line(bytes);
        let (cause, could_go_on) = match str::from_utf8(bytes) {
            Ok(text) => json::explain(text),
            Err(cut) if cut.error_len().is_none() => json::explain(&String::from_utf8_lossy(&bytes[..at])),
            Err(_) => (String::new(), false),
        };
        let start = text.floor_char_boundary(at.min(text.trim_end().len().saturating_sub(1)));
        self.damaged.push(Damage {
            place: Place::in_line(self.path, self.line, &text, start..text.ceil_char_boundary(start + 1)),
            cause: if cause.is_empty() { "it is not valid UTF-8".to_owned() } else { cause },
            is_unfinished: could_go_on && !is_ended,
            anchor: self.repeats.distinguish(Fingerprint::of(&[bytes])),
        });
        let mut index = Index::default();
        for span in json::whole_objects(text.as_bytes(), false, |_| true) {
            (self.visit)(Record { is_salvaged: true, ..Record::new(index.read(&text[span]), self.line) })?;
        }
        GO_ON
    }
}
