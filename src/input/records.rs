//! JSON lines: every line validated, whole records salvaged from damaged ones, large files on several cores.

use std::cell::Cell;
use std::io;
use std::path::Path;
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use super::blocks::{Blocks, Buffer, lines_of};
use super::source::Opened;
use super::{Flow, GO_ON, STOP, decode_line};
use crate::fingerprint::{Fingerprint, Repeats};
use crate::json::{self, Entry, FULL_DEPTH, Fault, Index, Json};
use crate::place::Place;

/// A file with more damage than this is no JSONL, and reporting on would only fill memory.
const MAX_DAMAGED_LINES: usize = 250_000;
const SHARED_FROM_BYTES: u64 = 16 << 20;
const MAX_WORKERS: usize = 4;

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
    let repeats = Repeats::default();
    let consumer = Consumer { path, visit, damaged, repeats, line: 0, turn: 0, outcome: None };
    let shared = Shared {
        blocks: Mutex::new((Blocks::new(opened), 0)),
        consumer: Mutex::new(consumer),
        wake: Condvar::new(),
    };
    // A small file, and the start of one that is only being looked at, is not worth a thread.
    if shared.work(if is_large { 16 } else { usize::MAX }).is_continue() {
        std::thread::scope(|scope| {
            for _ in 1..rayon::current_num_threads().min(MAX_WORKERS) {
                // Where no thread can be had, this one does all the work.
                drop(std::thread::Builder::new().spawn_scoped(scope, || shared.work(usize::MAX)));
            }
            let _ = shared.work(usize::MAX);
        });
    }
    shared.consumer.into_inner().unwrap_or_else(PoisonError::into_inner).outcome.unwrap_or(Ok(()))
}

/// Workers take turns to read a block, scan it at the same time, and take turns again to hand it on.
struct Shared<'a, V> {
    blocks: Mutex<(Blocks, u64)>,
    consumer: Mutex<Consumer<'a, V>>,
    wake: Condvar,
}

enum Scanned<'a> {
    Blank,
    Whole(&'a str, Entry),
    Faulty(&'a [u8], Fault),
}

impl<V: FnMut(Record<'_>) -> Flow> Shared<'_, V> {
    fn work(&self, most_blocks: usize) -> Flow {
        let (mut buffer, mut index) = (Buffer::new(), Index::default());
        for _ in 0..most_blocks {
            let (block, ticket) = {
                let (blocks, tickets) = &mut *self.blocks.lock().unwrap_or_else(PoisonError::into_inner);
                *tickets += 1;
                (blocks.next(&mut buffer), *tickets - 1)
            };
            index.clear();
            let bytes = block.as_deref().unwrap_or_default();
            let lines: Vec<Scanned<'_>> = lines_of(bytes).map(|line| scan(line, &mut index)).collect();

            let consumer = self.consumer.lock().unwrap_or_else(PoisonError::into_inner);
            let waited = self.wake.wait_while(consumer, |consumer| consumer.turn != ticket);
            let mut consumer = waited.unwrap_or_else(PoisonError::into_inner);
            consumer.turn += 1;
            self.wake.notify_all();
            if consumer.outcome.is_none() {
                consumer.outcome = match &block {
                    Err(cause) => Some(Err(io::Error::new(cause.kind(), cause.to_string()))),
                    Ok([]) => Some(Ok(())),
                    Ok(block) => consumer.take(&lines, &index, block.ends_with(b"\n")),
                };
            }
            if consumer.outcome.is_some() {
                return STOP;
            }
        }
        GO_ON
    }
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
    turn: u64,
    outcome: Option<io::Result<()>>,
}

impl<V: FnMut(Record<'_>) -> Flow> Consumer<'_, V> {
    /// Returns how the reading ended, if it has.
    fn take(&mut self, lines: &[Scanned<'_>], index: &Index, is_ended: bool) -> Option<io::Result<()>> {
        for line in lines {
            self.line = self.line.saturating_add(1);
            let refusal = |cause: String| Some(Err(io::Error::other(cause)));
            let flow = match line {
                Scanned::Blank => GO_ON,
                Scanned::Whole(text, entry) => (self.visit)(Record::new(index.view(text, entry), self.line)),
                Scanned::Faulty(_, Fault::TooManyValues) => {
                    let limit = json::MAX_VALUES;
                    return refusal(format!(
                        "line {} has more than {limit} values, which is the limit",
                        self.line
                    ));
                }
                Scanned::Faulty(..) if self.damaged.len() >= MAX_DAMAGED_LINES => {
                    return refusal(format!(
                        "more than {MAX_DAMAGED_LINES} lines are not JSON, which is the limit"
                    ));
                }
                Scanned::Faulty(bytes, Fault::Invalid(at)) => self.take_damaged(bytes, *at, is_ended),
            };
            if flow.is_break() {
                return Some(Ok(()));
            }
        }
        None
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
