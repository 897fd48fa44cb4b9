//! Reads a file as blocks of whole lines into a reused buffer. No mmap: files change under us.

use std::cell::Cell;
use std::io::{self, Read};
use std::ops::ControlFlow;

use super::opened::{ByteReader, MAX_LINE, Opened};
use crate::messages::InputFault;

/// Small enough to stay in the processor's cache from the read to the scan.
const BLOCK: usize = 128 << 10;
const PEEK: usize = 16 << 10;
const KEPT_BETWEEN_FILES: usize = 4 << 20;

thread_local! {
    static SPARE: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

/// Memory that goes back to its thread for the next file.
pub struct Buffer(Vec<u8>);

impl Buffer {
    pub fn new() -> Self {
        Self(SPARE.take())
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        if self.0.len() <= KEPT_BETWEEN_FILES {
            SPARE.set(std::mem::take(&mut self.0));
        }
    }
}

pub struct Blocks {
    reader: ByteReader,
    /// Read already, and not yet handed out.
    carry: Vec<u8>,
    size: usize,
    has_ended: bool,
}

impl Blocks {
    pub fn new(opened: Opened) -> Self {
        Self {
            reader: opened.rest,
            carry: opened.head,
            size: if opened.is_peek { PEEK } else { BLOCK },
            has_ended: false,
        }
    }

    pub fn of_size(self, size: usize) -> Self {
        Self { size, ..self }
    }

    /// The next whole lines, the last of the file perhaps without its newline. Empty at the end.
    pub fn next<'a>(&mut self, Buffer(buffer): &'a mut Buffer) -> io::Result<&'a [u8]> {
        let mut filled = self.carry.len();
        if buffer.len() > KEPT_BETWEEN_FILES {
            *buffer = Vec::new();
        }
        grow(buffer, filled);
        buffer[..filled].copy_from_slice(&self.carry);
        self.carry.clear();
        let mut searched = 0;
        loop {
            if let Some(newline) = memchr::memrchr(b'\n', &buffer[searched..filled]) {
                let end = searched + newline + 1;
                self.carry.extend_from_slice(&buffer[end..filled]);
                return Ok(&buffer[..end]);
            }
            if self.has_ended {
                return Ok(&buffer[..filled]);
            }
            if filled > MAX_LINE {
                self.has_ended = true;
                return Err(io::Error::other(InputFault::LineTooLong));
            }
            searched = filled;
            let room = self.size.max(filled.min(BLOCK)).min(MAX_LINE + 1 - filled);
            grow(buffer, filled + room);
            match self.reader.read(&mut buffer[filled..filled + room]) {
                Ok(0) => self.has_ended = true,
                Ok(length) => filled += length,
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
                Err(cause) => {
                    self.has_ended = true;
                    return Err(cause);
                }
            }
        }
    }
}

fn grow(buffer: &mut Vec<u8>, length: usize) {
    if length > buffer.capacity() {
        buffer.reserve_exact((length + length / 2).min(MAX_LINE + 1).max(length) - buffer.len());
    }
    if length > buffer.len() {
        buffer.resize(length, 0);
    }
}

/// Each line of a block, without its line end or the byte-order mark that concatenating files leaves at its start.
pub fn lines_of(block: &[u8]) -> impl Iterator<Item = &[u8]> {
    let unended = block.last().is_some_and(|&last| last != b'\n').then_some(block.len());
    let mut start = 0;
    memchr::memchr_iter(b'\n', block).chain(unended).map(move |end| {
        let line = &block[start..end];
        start = end + 1;
        let line = line.strip_suffix(b"\r").unwrap_or(line);
        line.strip_prefix(b"\xef\xbb\xbf").unwrap_or(line)
    })
}

/// Visits each line with its number.
pub fn each_line(opened: Opened, mut visit: impl FnMut(u32, &[u8]) -> ControlFlow<()>) -> io::Result<()> {
    let (mut blocks, mut buffer, mut number) = (Blocks::new(opened), Buffer::new(), 0_u32);
    loop {
        let block = blocks.next(&mut buffer)?;
        if block.is_empty() {
            return Ok(());
        }
        for line in lines_of(block) {
            number = number.saturating_add(1);
            if visit(number, line).is_break() {
                return Ok(());
            }
        }
    }
}
