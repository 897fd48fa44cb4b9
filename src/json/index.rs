//! One pass that validates JSON and notes where each value lies.
//!
//! Transcripts are mostly long strings that nobody reads, in records whose keys come in any order and whose
//! values change type between releases. An index serves those in a single pass and copies nothing. It accepts
//! exactly what `serde_json` accepts as `IgnoredAny`, which a property test holds it to.

use std::ops::Range;

use super::string;
use crate::messages::Result;

/// Values nested deeper than this are validated and not indexed.
pub const FULL_DEPTH: usize = 8;
/// Bounds the index at 48 MiB.
pub const MAX_VALUES: usize = 4 << 20;

/// A value or a key. A container's members follow it.
#[derive(Debug, Clone, Copy)]
pub struct Node {
    pub start: u32,
    pub end: u32,
    /// How many nodes the value takes, itself included, above a byte that says what it is.
    shape: u32,
}

impl Node {
    /// Stands in place of the opening quote of a string that may have escapes.
    pub const ESCAPED: u8 = b'\\';

    fn leaf(start: usize, end: usize, kind: u8) -> Self {
        Self { start: start as u32, end: end as u32, shape: 1 << 8 | u32::from(kind) }
    }

    pub fn size(self) -> usize {
        (self.shape >> 8) as usize
    }

    /// The value's first byte, or `ESCAPED`.
    pub fn kind(self) -> u8 {
        self.shape as u8
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum JsonError {
    /// Not JSON, from this byte on.
    Invalid(usize),
    TooManyValues,
}

#[derive(Debug, Default)]
pub struct Index {
    pub nodes: Vec<Node>,
    /// The closing bracket of each open container.
    closers: Vec<u8>,
}

impl Index {
    pub fn clear(&mut self) {
        self.nodes.clear();
    }

    /// Appends the nodes of the value at `from`, and returns where it ends.
    pub fn scan(&mut self, text: &[u8], from: usize, depth: usize) -> Result<usize, JsonError> {
        let first = self.nodes.len();
        let result = self.scan_value(text, from, depth.min(FULL_DEPTH), first + MAX_VALUES);
        if result.is_err() {
            self.nodes.truncate(first);
        }
        result
    }

    fn scan_value(
        &mut self,
        text: &[u8],
        mut at: usize,
        depth: usize,
        limit: usize,
    ) -> Result<usize, JsonError> {
        let Self { nodes, closers } = self;
        let mut open = [0; FULL_DEPTH + 1];
        // The innermost container's state is kept out of memory: its closing bracket, or 0 at the top.
        let (mut closer, mut is_indexed) = (0, true);
        closers.clear();
        loop {
            if nodes.len() > limit {
                return Err(JsonError::TooManyValues);
            }
            let mut byte = next_byte(text, &mut at);
            if closer == b'}' {
                if byte != b'"' {
                    return Err(JsonError::Invalid(at));
                }
                let (end, kind) = skip_string(text, at)?;
                if is_indexed {
                    nodes.push(Node::leaf(at, end, kind));
                }
                at = end;
                if next_byte(text, &mut at) != b':' {
                    return Err(JsonError::Invalid(at));
                }
                at += 1;
                byte = next_byte(text, &mut at);
            }
            let start = at;
            if byte == b'"' {
                let (end, kind) = skip_string(text, at)?;
                at = end;
                if is_indexed {
                    nodes.push(Node::leaf(start, at, kind));
                }
            } else if byte == b'{' || byte == b'[' {
                if is_indexed {
                    open[closers.len()] = nodes.len();
                    nodes.push(Node::leaf(start, start, byte));
                }
                closers.push(closer);
                (closer, is_indexed) = (if byte == b'{' { b'}' } else { b']' }, closers.len() <= depth);
                at += 1;
                if next_byte(text, &mut at) != closer {
                    continue;
                }
            } else {
                at = skip_scalar(text, at).map_err(JsonError::Invalid)?;
                // Deep arrays of numbers can be huge, and no reader wants them.
                if is_indexed && (closer == b'}' || closers.len() <= 2) {
                    nodes.push(Node::leaf(start, at, byte));
                }
            }
            loop {
                if closer == 0 {
                    return Ok(at);
                }
                let byte = next_byte(text, &mut at);
                at += 1;
                if byte == b',' {
                    break;
                } else if byte != closer {
                    return Err(JsonError::Invalid(at - 1));
                }
                closer = closers.pop().unwrap_or(0);
                is_indexed = closers.len() <= depth;
                if is_indexed {
                    let size = nodes.len() - open[closers.len()];
                    let container = &mut nodes[open[closers.len()]];
                    (container.end, container.shape) =
                        (at as u32, (size as u32) << 8 | u32::from(container.kind()));
                }
            }
        }
    }
}

#[inline(always)]
fn skip_string(text: &[u8], quote: usize) -> Result<(usize, u8), JsonError> {
    match string::skip_plain(text, quote + 1) {
        Ok(end) => Ok((end, b'"')),
        Err(from) => Ok((string::skip(text, from).map_err(JsonError::Invalid)?, Node::ESCAPED)),
    }
}

/// Moves to the next byte that is not white space, and gives it, or 0 at the end.
#[inline(always)]
fn next_byte(text: &[u8], at: &mut usize) -> u8 {
    match text.get(*at) {
        Some(&byte) if byte > b' ' => byte,
        _ => {
            *at = skip_space(text, *at);
            text.get(*at).copied().unwrap_or(0)
        }
    }
}

pub fn skip_space(text: &[u8], mut at: usize) -> usize {
    while let Some(b' ' | b'\t' | b'\r' | b'\n') = text.get(at) {
        at += 1;
    }
    at
}

fn skip_scalar(text: &[u8], mut at: usize) -> Result<usize, usize> {
    let rest = &text[at.min(text.len())..];
    if rest.starts_with(b"null") || rest.starts_with(b"true") {
        return Ok(at + 4);
    }
    if rest.starts_with(b"false") {
        return Ok(at + 5);
    }
    at += usize::from(text.get(at) == Some(&b'-'));
    at = if text.get(at) == Some(&b'0') { at + 1 } else { skip_digits(text, at)? };
    if text.get(at) == Some(&b'.') {
        at = skip_digits(text, at + 1)?;
    }
    if let Some(b'e' | b'E') = text.get(at) {
        at = skip_digits(text, at + 1 + usize::from(matches!(text.get(at + 1), Some(b'+' | b'-'))))?;
    }
    Ok(at)
}

fn skip_digits(text: &[u8], from: usize) -> Result<usize, usize> {
    let mut at = from;
    while text.get(at).is_some_and(u8::is_ascii_digit) {
        at += 1;
    }
    if at == from { Err(at) } else { Ok(at) }
}

/// Where a value's nodes lie in an index that may hold many.
#[derive(Debug, Clone)]
pub struct NodeRange(pub Range<usize>);
