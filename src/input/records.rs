//! JSON lines: every line validated, whole records salvaged from damaged ones, large files on several cores.

use std::cell::Cell;
use std::io;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use super::encoding::LineDecoder;
use super::lines::{Blocks, Buffer, lines_of};
use super::opened::Opened;
use super::parallel::process_in_order;
use super::source::Source;
use crate::base::fingerprint::{Fingerprint, Repeats};
use crate::base::location::Location;
use crate::json::{self, FULL_DEPTH, Index, Json, JsonError, NodeRange};
use crate::messages::{InputFault, JsonFault};

/// A file with more damage than this is no JSONL, and reporting on would only fill memory.
const MAX_DAMAGED_LINES: usize = 250_000;
const SHARED_FROM_BYTES: u64 = 16 << 20;

#[derive(Debug, Clone, Copy)]
pub struct JsonRecord<'a> {
    pub json: Json<'a>,
    pub line: u32,
    /// Taken from a line that is reported as damaged.
    pub is_salvaged: bool,
    /// The record's text, where it may run over several lines.
    pub spread: Option<&'a str>,
}

impl<'a> JsonRecord<'a> {
    pub fn new(json: Json<'a>, line: u32) -> Self {
        Self { json, line, is_salvaged: false, spread: None }
    }

    pub fn lines(&self) -> LineFinder<'a> {
        LineFinder { text: self.spread.unwrap_or_default().as_bytes(), last: Cell::new((0, self.line)) }
    }
}

/// Finds the lines of a record's parts. It counts on from the last one, since a record can hold a whole conversation.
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
    pub location: Location,
    pub cause: JsonFault,
    /// The file's last line, which more text could complete.
    pub is_unfinished: bool,
    pub anchor: Fingerprint,
}

/// Visits the records in order, and adds each damaged line to `damaged`.
pub fn read_records(
    path: &Arc<Path>,
    opened: Opened,
    damaged: &mut Vec<Damage>,
    visit: impl FnMut(JsonRecord<'_>) -> ControlFlow<()> + Send,
) -> io::Result<()> {
    let is_large = opened.size >= SHARED_FROM_BYTES;
    let mut consumer = Consumer {
        path,
        visit,
        damaged,
        repeats: Repeats::default(),
        decoder: LineDecoder::default(),
        line: 0,
    };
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
    process_in_order(blocks, consumer, |block, ticket| {
        let mut index = Index::default();
        let lines: Vec<Scanned<'_>> = lines_of(block).map(|line| scan(line, &mut index)).collect();
        ticket
            .run(|consumer| lines.iter().find_map(|line| consumer.take(line, &index, block.ends_with(b"\n"))))
    })
}

enum Scanned<'a> {
    Blank,
    Whole(&'a str, NodeRange),
    Faulty(&'a [u8], JsonError),
}

fn scan<'a>(line: &'a [u8], index: &mut Index) -> Scanned<'a> {
    if line.trim_ascii_start().is_empty() {
        return Scanned::Blank;
    }
    // The quicker check does not say where the fault is.
    match simdutf8::basic::from_utf8(line).or_else(|_| str::from_utf8(line)) {
        Ok(text) => match index.add(text, FULL_DEPTH) {
            Ok(entry) => Scanned::Whole(text, entry),
            Err(fault) => Scanned::Faulty(line, fault),
        },
        Err(cause) => Scanned::Faulty(line, JsonError::Invalid(cause.valid_up_to())),
    }
}

struct Consumer<'a, V> {
    path: &'a Arc<Path>,
    visit: V,
    damaged: &'a mut Vec<Damage>,
    repeats: Repeats,
    decoder: LineDecoder,
    line: u32,
}

impl<V: FnMut(JsonRecord<'_>) -> ControlFlow<()>> Consumer<'_, V> {
    /// Returns how the reading ended, if it has.
    fn take(&mut self, line: &Scanned<'_>, index: &Index, is_ended: bool) -> Option<io::Result<()>> {
        self.line = self.line.saturating_add(1);
        let refusal = |cause: InputFault| Some(Err(io::Error::other(cause)));
        let flow = match line {
            Scanned::Blank => ControlFlow::Continue(()),
            Scanned::Whole(text, entry) => (self.visit)(JsonRecord::new(index.value(text, entry), self.line)),
            Scanned::Faulty(_, JsonError::TooManyValues) => {
                return refusal(InputFault::LineValues { line: self.line, limit: json::MAX_VALUES });
            }
            Scanned::Faulty(..) if self.damaged.len() >= MAX_DAMAGED_LINES => {
                return refusal(InputFault::DamagedLines { limit: MAX_DAMAGED_LINES });
            }
            Scanned::Faulty(bytes, JsonError::Invalid(at)) => self.take_damaged(bytes, *at, is_ended),
        };
        flow.is_break().then_some(Ok(()))
    }

    fn take_damaged(&mut self, bytes: &[u8], at: usize, is_ended: bool) -> ControlFlow<()> {
        let text = self.decoder.decode(bytes).text;
        let cause = match str::from_utf8(bytes) {
            Ok(text) => json::syntax_error(text),
            Err(cut) if cut.error_len().is_none() => {
                json::syntax_error(&String::from_utf8_lossy(&bytes[..at]))
            }
            Err(_) => None,
        };
        let cause = cause.unwrap_or(JsonFault::NotUtf8);
        let start = text.floor_char_boundary(at.min(text.trim_end().len().saturating_sub(1)));
        self.damaged.push(Damage {
            location: Location::in_line(
                self.path,
                self.line,
                &text,
                start..text.ceil_char_boundary(start + 1),
            ),
            is_unfinished: matches!(cause, JsonFault::Unfinished) && !is_ended,
            cause,
            anchor: self.repeats.distinguish(Fingerprint::new(&[bytes])),
        });
        let mut index = Index::default();
        // Each object is decoded by itself, so that a cut character elsewhere in the line does not garble it.
        for span in json::whole_objects(bytes, false) {
            let object = self.decoder.decode(&bytes[span]).text;
            (self.visit)(JsonRecord {
                is_salvaged: true,
                ..JsonRecord::new(index.read(&object), self.line)
            })?;
        }
        ControlFlow::Continue(())
    }
}

/// Summaries and snapshots can come before a session's first real record.
const OPENING_RECORDS: u32 = 200;

/// The first answer that `ask` has for one of a file's opening records.
pub fn find_in_opening<T: Send>(source: &Source, ask: impl Fn(Json<'_>) -> Option<T> + Sync) -> Option<T> {
    let mut answer = None;
    // A file that cannot be read is reported when it is checked.
    drop(read_records(&source.path, source.peek().ok()?, &mut Vec::new(), |record| {
        answer = ask(record.json);
        if answer.is_some() || record.line >= OPENING_RECORDS {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }));
    answer
}
