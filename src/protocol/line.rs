//! One line, and what may stand before its marker: bullets, emoji, a time stamp, a log level, a speaker.

use std::borrow::Cow;
use std::ops::Range;

use super::name::{self, Level};
use super::speaker::{self, IsKnown, Place, Speaker};
use super::stamp::stamp_at;
use super::vocabulary::{Vocabulary, tag_key};
use super::words::Protocol;

#[derive(Debug)]
pub struct Line<'a> {
    pub text: &'a str,
    /// `text` with full-width punctuation in its ASCII form. Byte offsets are the same in both.
    pub plain: Cow<'a, str>,
    /// Where the decoration ends.
    pub body: usize,
    pub stamp: Option<Range<usize>>,
    pub speaker: Option<Speaker>,
    /// Where the speaker's label ends, or 0.
    pub after_label: usize,
    /// How many `#` make it a heading.
    pub heading: usize,
    pub is_item: bool,
}

#[derive(Debug)]
pub struct Tag {
    pub key: String,
    pub span: Range<usize>,
    pub is_upper_case: bool,
    /// It has a space where the protocol's tags have a hyphen, as in `[P9 验收]`.
    pub is_spaced: bool,
}

impl Tag {
    /// The tag that opens at `at`.
    pub fn at(plain: &str, at: usize) -> Option<Self> {
        let rest = plain[at..].strip_prefix('[')?;
        let inside = &rest[..rest.bytes().take(80).position(|byte| byte == b']')?];
        let is_upper_case = !inside.contains(|c: char| c.is_ascii_lowercase());
        let is_spaced = !inside.contains(['-', '_']);
        Some(Self { key: tag_key(inside), span: at..at + inside.len() + 2, is_upper_case, is_spaced })
    }

    /// The level of a `[P9-…]`.
    pub fn level(&self) -> Option<Level> {
        name::bare_level(self.key.split_once('-')?.0)
    }
}

impl<'a> Line<'a> {
    pub fn new(text: &'a str, protocol: &Protocol, is_known: IsKnown<'_>) -> Self {
        Self::in_log(text, protocol, is_known, false)
    }

    /// `has_column` once a line of the same text `is_in_column`. A long name leaves only one space after it.
    pub fn in_log(text: &'a str, protocol: &Protocol, is_known: IsKnown<'_>, has_column: bool) -> Self {
        let mut line = Self {
            text,
            plain: ascii_forms(text),
            body: 0,
            stamp: None,
            speaker: None,
            after_label: 0,
            heading: 0,
            is_item: false,
        };
        while let Some(length) = line.next_decoration(protocol.words(), is_known, has_column) {
            line.body += length;
        }
        line
    }

    pub fn rest(&self) -> &str {
        self.plain[self.body..].trim_end()
    }

    pub fn tag(&self) -> Option<Tag> {
        Tag::at(&self.plain, self.body)
    }

    pub fn is_block_quote(&self) -> bool {
        self.plain[self.after_label..].trim_start().starts_with(['>', '▎'])
    }

    /// Whether its speaker follows a time, and only spaces follow the speaker.
    pub fn is_in_column(&self) -> bool {
        self.stamp.is_some() && self.plain[..self.after_label].trim_end().ends_with(char::is_alphanumeric)
    }

    pub fn is_table_row(&self) -> bool {
        self.rest().starts_with('|')
    }

    pub fn indent(&self) -> usize {
        self.text.len() - self.text.trim_start().len()
    }

    fn next_decoration(
        &mut self,
        words: &Vocabulary,
        is_known: IsKnown<'_>,
        has_column: bool,
    ) -> Option<usize> {
        let rest = &self.plain[self.body..];
        let first = rest.chars().next()?;
        if first.is_whitespace() || is_ornament(first) {
            self.heading += usize::from(first == '#' && self.speaker.is_none());
            let ends_bold = self.plain[..self.body].ends_with('*');
            self.is_item |= "•·".contains(first)
                || (!ends_bold && ["- ", "* ", "+ "].iter().any(|mark| rest.starts_with(mark)));
            self.is_item |= "✅❌✔⏳".contains(first);
            return Some(first.len_utf8());
        }
        if let Some((length, stamp)) = stamp_at(rest) {
            self.stamp.get_or_insert(self.body + stamp.start..self.body + stamp.end);
            return Some(length);
        }
        if let Some(length) = list_number(rest) {
            self.is_item = true;
            return Some(length);
        }
        if let Some(length) = log_level(rest) {
            return Some(length);
        }
        if let Some(length) = flavour_tag(rest, words) {
            return Some(length);
        }
        // A second label can only name which assistant it is.
        if matches!(self.speaker, Some(Speaker::User | Speaker::Agent(_))) {
            return None;
        }
        let (speaker, length) = speaker::at(
            rest,
            Place {
                is_heading: self.heading > 0,
                is_item: self.is_item,
                is_stamped: self.stamp.is_some(),
                has_column,
            },
            words,
            is_known,
        )?;
        (self.speaker, self.after_label) = (Some(speaker), self.body + length);
        Some(length)
    }
}

/// Padded with spaces, so that an offset means the same in both texts.
pub fn ascii_forms(text: &str) -> Cow<'_, str> {
    let form = |c: char| match c {
        '【' | '［' => Some("[  "),
        '】' | '］' => Some("  ]"),
        '｜' | '│' | '┃' | '║' => Some("|  "),
        '：' => Some(":  "),
        '，' => Some(",  "),
        '；' => Some(";  "),
        '。' => Some(".  "),
        '！' => Some("!  "),
        '？' => Some("?  "),
        '（' => Some("(  "),
        '）' => Some("  )"),
        '＝' => Some("=  "),
        '\u{3000}' => Some("   "),
        '\u{a0}' => Some("  "),
        '\t' => Some(" "),
        _ => None,
    };
    if !text.contains(|c| form(c).is_some()) {
        return Cow::Borrowed(text);
    }
    let mut plain = String::with_capacity(text.len());
    text.chars().for_each(|c| if let Some(ascii) = form(c) { plain.push_str(ascii) } else { plain.push(c) });
    Cow::Owned(plain)
}

fn is_ornament(c: char) -> bool {
    matches!(
        c,
        '>' | '-' | '*' | '+' | '#' | '`' | '_' | '\\' | '•' | '·' | '—' | '–' | '\u{200b}'..='\u{200d}'
    ) || matches!(c, '\u{2139}' | '\u{2190}'..='\u{2bff}' | '\u{fe0f}' | '\u{1f000}'..='\u{1faff}')
}

fn list_number(rest: &str) -> Option<usize> {
    if ["[x] ", "[X] "].iter().any(|checkbox| rest.starts_with(checkbox)) {
        return Some(3);
    }
    let after = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    let after_mark = after.strip_prefix(['.', ')', '、']).filter(|_| after.len() < rest.len())?;
    (!after_mark.starts_with(|c: char| c.is_ascii_digit())).then_some(rest.len() - after_mark.len())
}

fn log_level(rest: &str) -> Option<usize> {
    let inside = rest.strip_prefix('[').unwrap_or(rest);
    let after = inside.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let word = &inside[..inside.len() - after.len()];
    let levels = ["TRACE", "DEBUG", "INFO", "NOTICE", "WARN", "WARNING", "ERROR"];
    let level = levels.into_iter().find(|level| level.eq_ignore_ascii_case(word))?;
    let after = match inside.len() < rest.len() {
        true => after.trim_start().strip_prefix(']')?,
        false if word == level => after,
        false => return None,
    };
    Some(rest.len() - after.trim_start_matches([' ', ':', '|']).len())
}

/// A tag such as `[🟡 字节味]` that only sets the tone of the protocol's tag after it.
fn flavour_tag(rest: &str, words: &Vocabulary) -> Option<usize> {
    let tag = Tag::at(rest, 0)?;
    let next = Tag::at(rest[tag.span.end..].trim_start_matches([' ', '*']), 0)?;
    let tags = &words.tags;
    let is_ours = |tag: &Tag| {
        let lists = [&tags.teardown, &tags.reassign, &tags.cascade, &tags.accept, &tags.review];
        tag.level().is_some() || lists.iter().any(|list| list.has(&tag.key))
    };
    let is_speaker = name::declared_level(&tag.key).is_some()
        || words.speakers.user.has(&tag.key)
        || words.speakers.assistant.has(&tag.key);
    (!is_ours(&tag) && !is_speaker && is_ours(&next) && !tag.key.is_ascii()).then_some(tag.span.end)
}

/// Whether a place in a line is inside inline code.
pub fn is_in_code(plain: &str, at: usize) -> bool {
    memchr::memchr_iter(b'`', &plain.as_bytes()[..at]).count() % 2 == 1 && plain[at..].contains('`')
}
