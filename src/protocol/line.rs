//! One line, and what may stand before its marker: bullets, emoji, a time stamp, a log level, a speaker.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::name::{self, Level, is_han};
use super::vocabulary::{Vocabulary, tag_key};
use super::words::Protocol;

/// Says whether a word is the id or name of a dispatch so far.
pub type IsKnown<'a> = &'a dyn Fn(&str) -> bool;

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

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Speaker {
    User,
    Assistant,
    Agent(String),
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
        while let Some(length) = line.next_decoration(protocol.words(), is_known) {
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

    pub fn is_table_row(&self) -> bool {
        self.rest().starts_with('|')
    }

    pub fn indent(&self) -> usize {
        self.text.len() - self.text.trim_start().len()
    }

    fn next_decoration(&mut self, words: &Vocabulary, is_known: IsKnown<'_>) -> Option<usize> {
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
        let (speaker, length) = speaker_at(rest, self.heading > 0, words, is_known)?;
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

/// The length of a time stamp with its brackets, and the stamp itself.
fn stamp_at(rest: &str) -> Option<(usize, Range<usize>)> {
    static STAMP: LazyLock<Regex> = LazyLock::new(|| {
        let date = r"[0-9]{4}(?:[-/.]|年)[0-9]{1,2}(?:[-/.]|月)[0-9]{1,2}(?:日)?[T ]*";
        let clock = r"[0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:[.,][0-9]+)?)?(?: ?[AP]M)?";
        let zone = r"Z| UTC| ?[-+][0-9]{2}:?[0-9]{2}";
        Regex::new(&format!(r"^[\[(]? *((?:{date})?{clock}(?:{zone})?)(?: *[\])])?(?: *[:|])?"))
            .expect("a valid pattern")
    });
    let digits = rest.trim_start_matches(['[', '(', ' ']);
    let head = &digits.as_bytes()[..digits.len().min(24)];
    if !head.first()?.is_ascii_digit() || !head.contains(&b':') {
        return None;
    }
    let parts = STAMP.captures(rest)?;
    Some((parts.get(0)?.end(), parts.get(1)?.range()))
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

fn speaker_at(
    rest: &str,
    is_heading: bool,
    words: &Vocabulary,
    is_known: IsKnown<'_>,
) -> Option<(Speaker, usize)> {
    let is_bracketed = rest.starts_with('[');
    let inside = if is_bracketed { rest[1..].trim_start() } else { rest };
    let after = inside.trim_start_matches(|c: char| c.is_alphanumeric() || "-_@".contains(c));
    let word = inside[..inside.len() - after.len()].trim_end_matches('_');
    let mut after = after.trim_start_matches(['*', '`', ' ']);
    // `沙僧 (P7):` and `Agent (p7-db):` say in the parentheses who speaks.
    let mut role = None;
    let second_word = after.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == ' ');
    if second_word.starts_with('(')
        && after.len() - second_word.len() <= 12
        && name::declared_level(word).is_none()
        && !is_heading
    {
        after = second_word;
    }
    if let Some((aside, rest)) = after.strip_prefix('(').and_then(|aside| aside.split_once(')')) {
        after = rest.trim_start_matches(['*', '_', ' ']);
        role = Some(aside.trim()).filter(|role| !role.contains(' ') && name::declared_level(role).is_some());
    }
    after = match is_bracketed {
        true => after.strip_prefix(']').map(|after| after.strip_prefix(':').unwrap_or(after))?,
        false if after.starts_with("> ") && inside[..inside.len() - after.len()].ends_with(' ') => {
            &after[1..]
        }
        false => after.strip_prefix(':').or((is_heading && after.is_empty()).then_some(after))?,
    };
    let speaker = if words.speakers.user.has(word) {
        Speaker::User
    } else if let Some(role) =
        role.filter(|role| !name::is_labelled(word) && !is_known(word) && *role != word)
    {
        Speaker::Agent(role.to_owned())
    } else if words.speakers.assistant.has(word) && !is_known(word) {
        Speaker::Assistant
    } else if is_bracketed && is_tag(word, words) && !is_known(word) {
        return None;
    } else if name::declared_level(word).is_some() || is_known(word) {
        Speaker::Agent(word.to_owned())
    } else {
        return None;
    };
    Some((speaker, rest.len() - after.len()))
}

/// Whether a bracketed word is a tag and not a speaker: a level followed by capitals or Chinese, or a known tag.
fn is_tag(word: &str, words: &Vocabulary) -> bool {
    let after_level = word.split_once(['-', '_']).filter(|(level, _)| name::bare_level(level).is_some());
    let key = tag_key(word);
    // `[P9-Review]` is a tag, and `[p8-review]` an agent.
    let is_topic = |level: &str, rest: &str| {
        name::bare_level(level) >= Some(9) && words.topics.all().any(|list| list.occurs_in(&tag_key(rest)))
    };
    after_level.is_some_and(|(level, rest)| {
        rest.starts_with(is_han) || !rest.contains(|c: char| c.is_lowercase()) || is_topic(level, rest)
    }) || [&words.tags.accept, &words.tags.review, &words.tags.completion].iter().any(|tags| tags.has(&key))
}

/// Whether a place in a line is inside inline code.
pub fn is_in_code(plain: &str, at: usize) -> bool {
    memchr::memchr_iter(b'`', &plain.as_bytes()[..at]).count() % 2 == 1 && plain[at..].contains('`')
}
