//! One pass that validates JSON and notes where each value lies.
//!
//! Transcripts are mostly long strings that nobody reads, in records whose keys come in any order and whose
//! values change type between releases. An index serves those in a single pass and copies nothing. It accepts
//! exactly what `serde_json` accepts as `IgnoredAny`, which a property test holds it to.

use super::string;

/// Values nested deeper than this are validated and not indexed.
pub const FULL_DEPTH: usize = 8;
/// Bounds the index at 48 MiB.
pub const MAX_VALUES: usize = 4 << 20;

/// A value or a key. A container's members follow it.
#[derive(Debug, Clone, Copy)]
pub struct Node {
    pub start: u32,
    pub end: u32,
    /// How many nodes the value takes, itself included.
    pub size: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    /// Not JSON, from this byte on.
    Invalid(usize),
    TooManyValues,
}

#[derive(Debug, Default)]
pub struct Index {
    pub(super) nodes: Vec<Node>,
    /// The closing bracket of each open container.
    closers: Vec<u8>,
}

impl Index {
    pub fn clear(&mut self) {
        self.nodes.clear();
    }

    /// Appends the nodes of the value at `from`, and returns where it ends.
    pub(super) fn scan(&mut self, text: &[u8], from: usize, depth: usize) -> Result<usize, Fault> {
        let first = self.nodes.len();
        let result = self.scan_value(text, from, depth.min(FULL_DEPTH), first + MAX_VALUES);
        if result.is_err() {
            self.nodes.truncate(first);
        }
        result
    }

    fn scan_value(&mut self, text: &[u8], mut at: usize, depth: usize, limit: usize) -> Result<usize, Fault> {
        let Self { nodes, closers } = self;
        let mut open = [0; FULL_DEPTH + 1];
        closers.clear();
        let leaf = |start: usize, end: usize| Node { start: start as u32, end: end as u32, size: 1 };
        loop {
            let indexed = closers.len() <= depth;
            let in_object = closers.last() == Some(&b'}');
            if nodes.len() > limit {
                return Err(Fault::TooManyValues);
            }
            at = skip_space(text, at);
            if in_object {
                if text.get(at) != Some(&b'"') {
                    return Err(Fault::Invalid(at));
                }
                let end = string::skip(text, at + 1).map_err(Fault::Invalid)?;
                if indexed {
                    nodes.push(leaf(at, end));
                }
                at = skip_space(text, end);
                if text.get(at) != Some(&b':') {
                    return Err(Fault::Invalid(at));
                }
                at = skip_space(text, at + 1);
            }
            let start = at;
            match text.get(at) {
                Some(&opener @ (b'{' | b'[')) => {
                    if indexed {
                        open[closers.len()] = nodes.len();
                        nodes.push(leaf(start, start));
                    }
                    let closer = if opener == b'{' { b'}' } else { b']' };
                    closers.push(closer);
                    at = skip_space(text, at + 1);
                    if text.get(at) != Some(&closer) {
                        continue;
                    }
                }
                Some(b'"') => {
                    at = string::skip(text, at + 1).map_err(Fault::Invalid)?;
                    if indexed {
                        nodes.push(leaf(start, at));
                    }
                }
                _ => {
                    at = skip_scalar(text, at).map_err(Fault::Invalid)?;
                    // Deep arrays of numbers can be huge, and no reader wants them.
                    if indexed && (in_object || closers.len() <= 2) {
                        nodes.push(leaf(start, at));
                    }
                }
            }
            loop {
                let Some(&closer) = closers.last() else { return Ok(at) };
                at = skip_space(text, at);
                match text.get(at) {
                    Some(b',') => break at += 1,
                    Some(&byte) if byte == closer => at += 1,
                    _ => return Err(Fault::Invalid(at)),
                }
                closers.pop();
                if closers.len() <= depth {
                    let container = open[closers.len()];
                    nodes[container].size = (nodes.len() - container) as u32;
                    nodes[container].end = at as u32;
                }
            }
        }
    }
}

#[inline(always)]
pub fn skip_space(text: &[u8], mut at: usize) -> usize {
    // One comparison settles nearly every byte.
    while text.get(at).is_some_and(|&byte| byte <= b' ' && matches!(byte, b' ' | b'\t' | b'\r' | b'\n')) {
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
