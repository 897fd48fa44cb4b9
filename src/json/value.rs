//! `Json`, a borrowed view of a value. A missing key and a value of the wrong type both read as nothing.

use std::borrow::Cow;
use std::ops::Range;

use super::index::{FULL_DEPTH, Index, JsonError, Node, NodeRange, skip_space};
use super::string;
use crate::messages::Result;

impl Index {
    /// Indexes `text` as exactly one value, after those already held.
    pub fn add(&mut self, text: &str, depth: usize) -> Result<NodeRange, JsonError> {
        let (entry, end) = self.add_prefix(text.as_bytes(), 0, depth)?;
        match skip_space(text.as_bytes(), end) {
            end if end == text.len() => Ok(entry),
            end => Err(JsonError::Invalid(end)),
        }
    }

    /// Indexes the value at `from`, and says where it ends.
    pub fn add_prefix(
        &mut self,
        text: &[u8],
        from: usize,
        depth: usize,
    ) -> Result<(NodeRange, usize), JsonError> {
        let first = self.nodes.len();
        let end = self.scan(text, from, depth)?;
        Ok((NodeRange(first..self.nodes.len()), end))
    }

    pub fn value<'a>(&'a self, text: &'a str, entry: &NodeRange) -> Json<'a> {
        Json { text, nodes: &self.nodes[entry.0.clone()] }
    }

    /// Clears the index and reads `text`. Invalid JSON gives a value that does not exist.
    pub fn read<'a>(&'a mut self, text: &'a str) -> Json<'a> {
        self.clear();
        match self.add(text, FULL_DEPTH) {
            Ok(entry) => self.value(text, &entry),
            Err(_) => Json::default(),
        }
    }
}

/// Two things are validated but not indexed, and so read as missing: values nested deeper than `FULL_DEPTH`, and
/// numbers, booleans and nulls in an array below the second level.
#[derive(Debug, Clone, Copy, Default)]
pub struct Json<'a> {
    text: &'a str,
    nodes: &'a [Node],
}

impl<'a> Json<'a> {
    /// Where the value lies in the text that was indexed.
    pub fn span(self) -> Range<usize> {
        self.nodes.first().map_or(0..0, |node| node.start as usize..node.end as usize)
    }

    pub fn raw(self) -> &'a str {
        &self.text[self.span()]
    }

    fn opens_with(self, byte: u8) -> bool {
        self.nodes.first().is_some_and(|node| node.kind() == byte)
    }

    /// Whether the value is present and not `null`.
    pub fn exists(self) -> bool {
        !self.nodes.is_empty() && !self.opens_with(b'n')
    }

    pub fn is_object(self) -> bool {
        self.opens_with(b'{')
    }

    pub fn is_array(self) -> bool {
        self.opens_with(b'[')
    }

    pub fn is_string(self) -> bool {
        self.opens_with(b'"') || self.opens_with(Node::ESCAPED)
    }

    pub fn is_true(self) -> bool {
        self.opens_with(b't')
    }

    pub fn is_false(self) -> bool {
        self.opens_with(b'f')
    }

    pub fn or(self, other: Self) -> Self {
        if self.exists() { self } else { other }
    }

    /// The decoded string, or an empty one.
    #[inline]
    pub fn text(self) -> Cow<'a, str> {
        let inside = |node: &Node| &self.text[node.start as usize + 1..node.end as usize - 1];
        match self.nodes.first() {
            Some(node) if node.kind() == b'"' => Cow::Borrowed(inside(node)),
            Some(node) if node.kind() == Node::ESCAPED => string::decode(inside(node)),
            _ => Cow::Borrowed(""),
        }
    }

    /// A string that is not blank, or a number as it is written: people use both for ids and times.
    #[inline]
    pub fn non_blank(self) -> Option<Cow<'a, str>> {
        match self.nodes.first()?.kind() {
            b'-' | b'0'..=b'9' => Some(Cow::Borrowed(self.raw())),
            _ => Some(self.text()).filter(|text| text.contains(|c: char| !c.is_whitespace())),
        }
    }

    pub fn non_blank_string(self) -> Option<String> {
        self.non_blank().map(Cow::into_owned)
    }

    pub fn number(self) -> Option<u64> {
        self.raw().parse().ok()
    }

    fn children(self, opener: u8) -> impl Iterator<Item = Self> {
        let mut rest = if self.opens_with(opener) { &self.nodes[1..] } else { &[] };
        std::iter::from_fn(move || {
            let (nodes, after) = rest.split_at(rest.first()?.size());
            rest = after;
            Some(Self { text: self.text, nodes })
        })
    }

    pub fn items(self) -> impl Iterator<Item = Self> {
        self.children(b'[')
    }

    /// Each key, as a string value, and its value.
    pub fn fields(self) -> impl Iterator<Item = (Self, Self)> {
        let mut children = self.children(b'{');
        std::iter::from_fn(move || Some((children.next()?, children.next()?)))
    }

    /// The values of several keys, in one pass over the object. Inlined, so that each key is compared as a constant.
    #[inline(always)]
    pub fn get_many<const N: usize>(self, keys: [&str; N]) -> [Self; N] {
        let mut picked = [Self::default(); N];
        let mut rest = if self.is_object() { &self.nodes[1..] } else { &[] };
        while let [key, value, ..] = rest {
            let (field, after) = rest.split_at(1 + value.size());
            let decoded;
            let mut name = &self.text.as_bytes()[key.start as usize + 1..key.end as usize - 1];
            if key.kind() == Node::ESCAPED {
                decoded = Self { text: self.text, nodes: field }.text();
                name = decoded.as_bytes();
            }
            for slot in 0..N {
                if name == keys[slot].as_bytes() {
                    picked[slot] = Self { text: self.text, nodes: &field[1..] };
                }
            }
            rest = after;
        }
        picked
    }

    #[inline(always)]
    pub fn get(self, key: &str) -> Self {
        self.get_many([key])[0]
    }

    /// The first of several spellings of a key that has a value.
    #[inline]
    pub fn first_of<const N: usize>(self, keys: [&str; N]) -> Self {
        let is_filled = |value: &Self| value.exists() && value.raw() != "\"\"";
        self.get_many(keys).into_iter().find(is_filled).unwrap_or_default()
    }

    /// The value on one line, with its strings and numbers exactly as written.
    pub fn compact(raw: &str) -> String {
        let (bytes, mut at, mut compacted) = (raw.as_bytes(), 0, String::with_capacity(raw.len()));
        while let Some(quote) = memchr::memchr(b'"', &bytes[at..]).map(|offset| at + offset) {
            compacted.extend(raw[at..quote].split_ascii_whitespace());
            at = string::skip(bytes, quote + 1).unwrap_or(raw.len());
            compacted.push_str(&raw[quote..at]);
        }
        compacted.extend(raw[at..].split_ascii_whitespace());
        compacted
    }
}
