//! Finds the markers in an agent's words, a line at a time.

use std::ops::Range;

use super::dispatch::{self, WrittenDispatch};
use super::line::{Line, Tag, is_in_code};
use super::review::{Form, Review};
use super::rotation::{self, Announced};
use super::ruling::Row;
use super::signal::{self, Signal, SignalKind};
use super::vocabulary::{Vocabulary, Words};
use super::words::Protocol;
use super::{name, untagged};

/// No marker is longer than this. Reading only so far keeps a line of megabytes cheap.
const MAX_MARKER: usize = 8 << 10;
const MAX_ROWS: usize = 2000;
/// More blank lines than this end a list.
pub const MAX_GAP: u64 = 3;

#[derive(Debug, Clone)]
pub enum Marker {
    Signal(Signal),
    Review(Review),
    Rotation { outgoing: Option<String>, is_certain: bool },
    Directing,
    Dispatch(WrittenDispatch),
    Completion { from: Option<String> },
}

/// `context` is whatever the reader knew of the marker's first line.
#[derive(Debug)]
pub struct Found<C> {
    pub context: C,
    pub text: String,
    /// Where `text` starts in its line, in characters. It is not 0 only far into a very long line.
    pub offset: usize,
    pub span: Range<usize>,
    pub is_fenced: bool,
    pub marker: Marker,
}

pub struct Scanner<'p, C> {
    words: &'p Vocabulary,
    /// The character and length of the open code fence.
    fence: Option<(char, usize)>,
    /// A marker that the next lines may add to.
    open: Option<Open<C>>,
    found: Vec<Found<C>>,
}

struct Open<C> {
    found: Found<C>,
    lines_since: u32,
    /// For a signal, the text of its fields so far.
    fields: String,
    /// The blank lines just before this one.
    gap: u64,
}

impl<'p, C: Clone> Scanner<'p, C> {
    pub fn new(protocol: &'p Protocol) -> Self {
        Self { words: protocol.words(), fence: None, open: None, found: Vec::new() }
    }

    pub fn is_in_fence(&self) -> bool {
        self.fence.is_some()
    }

    /// Whether `feed` needs this line, which spares the reader taking it apart.
    pub fn wants(&self, text: &str) -> bool {
        self.open.is_some() || fence_of(text).is_some() || self.words.may_contain_marker(text)
    }

    /// The markers that are complete so far.
    pub fn take(&mut self) -> Vec<Found<C>> {
        std::mem::take(&mut self.found)
    }

    /// Ends a message. An open code fence or list does not continue into the next.
    pub fn end_message(&mut self) {
        self.close();
        self.fence = None;
    }

    /// Follows the fences of a line that is not the agent's own.
    pub fn skip_line(&mut self, text: &str) {
        self.close();
        self.follow_fence(text);
    }

    pub fn feed(&mut self, context: &C, line: &Line<'_>) {
        let after_label = line.text.split_once(':').filter(|_| line.speaker.is_some()).map(|(_, rest)| rest);
        if self.follow_fence(after_label.unwrap_or(line.text)) {
            return self.close();
        }
        if self.extend_open(line) {
            return;
        }
        self.close();
        if !self.words.may_contain_marker(line.text) {
            return;
        }
        let signals = self.signals_in(line);
        let end = signals.first().map_or(line.plain.len(), |(_, span)| span.start);
        self.read_opening(context, line, line.plain.floor_char_boundary(end.min(line.body + MAX_MARKER)));
        for (kind, span) in signals {
            self.close();
            let tag_end = Tag::at(&line.plain, span.start).map_or(span.start, |tag| tag.span.end);
            let fields = line.plain[tag_end.min(span.end)..span.end].to_owned();
            let found = self.locate(context, line, span, Marker::Signal(Signal::parse(kind, &fields)));
            self.open = Some(Open { found, lines_since: 0, fields, gap: 0 });
        }
    }

    fn follow_fence(&mut self, text: &str) -> bool {
        let Some((mark, length, is_bare)) = fence_of(text) else { return false };
        match self.fence {
            None => self.fence = Some((mark, length)),
            Some((opener, least)) if opener == mark && length >= least && is_bare => self.fence = None,
            Some(_) => return false,
        }
        true
    }

    fn close(&mut self) {
        self.found.extend(self.open.take().map(|open| open.found));
    }

    fn locate(&self, context: &C, line: &Line<'_>, span: Range<usize>, marker: Marker) -> Found<C> {
        let from = if span.start > MAX_MARKER { line.text.floor_char_boundary(span.start - 256) } else { 0 };
        let text = line.text[from..line.text.ceil_char_boundary(span.end + 256)].to_owned();
        let (offset, span) = (line.text[..from].chars().count(), span.start - from..span.end - from);
        Found { context: context.clone(), text, offset, span, is_fenced: self.is_in_fence(), marker }
    }

    /// The signal that opens the line, and any well-formed ones further on.
    fn signals_in(&self, line: &Line<'_>) -> Vec<(SignalKind, Range<usize>)> {
        let plain = line.plain.as_ref();
        let tags = memchr::memchr_iter(b'[', plain.as_bytes()).filter_map(|at| Tag::at(plain, at));
        let tags: Vec<_> = tags
            .filter_map(|tag| Some((SignalKind::from_tag(&tag, self.words)?, tag)))
            .take(MAX_ROWS)
            .collect();
        let signals = tags.iter().enumerate().filter_map(|(index, (kind, tag))| {
            let next = tags.get(index + 1).map_or(plain.len(), |(_, next)| next.span.start);
            let end = plain.floor_char_boundary(next.min(tag.span.start + MAX_MARKER)).max(tag.span.end);
            let opens = tag.span.start == line.body;
            let is_sound = || {
                let signal = Signal::parse(*kind, &plain[tag.span.end..end]);
                signal.faults.is_empty()
                    && !signal.targets.is_empty()
                    && (opens || !is_in_code(plain, tag.span.start))
            };
            ((opens && tag.is_upper_case) || is_sound()).then_some((*kind, tag.span.start..end))
        });
        signals.collect()
    }

    /// Finds the markers other than signals. Each has to open its line, which is read up to `end`.
    fn read_opening(&mut self, context: &C, line: &Line<'_>, end: usize) {
        let tags = &self.words.tags;
        let Some(body) = line.plain.get(line.body..end).filter(|body| !body.is_empty()) else { return };
        let tag = line.tag().filter(|tag| tag.span.end <= end);
        let tag_level = tag.as_ref().and_then(Tag::level);
        let has = |list: &Words| tag.as_ref().is_some_and(|tag| list.has(&tag.key));
        let is_review = has(&tags.accept) || has(&tags.review);
        let is_ours = tag_level.is_some() || is_review || has(&tags.dispatch);
        let start = tag.as_ref().filter(|_| is_ours).map_or(line.body, |tag| tag.span.end);
        let rest = line.plain[start..end].trim_start_matches([' ', '*', '`', ':']).trim_end();
        let row = row_of(line, start..end, 0);

        let mut markers = Vec::new();
        if tag_level == Some(10) {
            markers.push(Marker::Directing);
        }
        if let Some(Announced { outgoing }) =
            rotation::announced(tag.as_ref().filter(|_| is_ours), &row.words, self.words)
        {
            markers.push(Marker::Rotation { outgoing, is_certain: tag_level == Some(10) });
        }
        let dispatch = match has(&tags.dispatch) {
            true => {
                dispatch::after_verb(rest, true).filter(|_| tag.as_ref().is_some_and(|tag| tag.is_upper_case))
            }
            false => dispatch::in_line(rest, self.words),
        };
        if let Some(dispatch) = dispatch {
            markers.push(Marker::Dispatch(dispatch));
        } else if has(&tags.completion) {
            markers.push(Marker::Completion {
                from: rest.split_once("from").and_then(|(_, from)| sender(from)),
            });
        } else if is_review || untagged::may_rule(&row.words, self.words) {
            let form =
                if is_review { Form::Tagged { says_accept: has(&tags.accept) } } else { Form::Untagged };
            markers.push(Marker::Review(Review { form, tag_level, rows: vec![row] }));
        }
        for marker in markers {
            self.close();
            let found = self.locate(context, line, line.body..line.body + body.trim_end().len(), marker);
            self.open = Some(Open { found, lines_since: 0, fields: String::new(), gap: 0 });
        }
        // The next line may be spoken by the agent that this one dispatches, so it has to be known by then.
        if self.open.as_ref().is_some_and(|open| matches!(open.found.marker, Marker::Dispatch(_))) {
            self.close();
        }
    }

    /// Adds the line to the open marker, if it belongs there.
    fn extend_open(&mut self, line: &Line<'_>) -> bool {
        let is_marker = |scanner: &Self| {
            let is_tagged = line.tag().is_some_and(|tag| {
                tag.level().is_some()
                    || scanner.words.tags.accept.has(&tag.key)
                    || scanner.words.tags.review.has(&tag.key)
                    || scanner.words.tags.dispatch.has(&tag.key)
            });
            is_tagged
                || !scanner.signals_in(line).is_empty()
                || dispatch::in_line(line.rest(), scanner.words).is_some()
        };
        if self.open.is_none() || is_marker(self) {
            return false;
        }
        let Some(open) = &mut self.open else { return false };
        open.lines_since += 1;
        let is_blank = line.rest().is_empty() && line.speaker.is_none();
        match &mut open.found.marker {
            Marker::Signal(signal) if signal::continues(line.rest()) && open.fields.len() < MAX_MARKER => {
                open.fields = format!("{} | {}", open.fields, line.rest());
                *signal = Signal::parse(signal.kind, &open.fields);
                true
            }
            Marker::Completion { from: from @ None } if open.lines_since <= 4 => {
                *from = line.rest().strip_prefix("from").and_then(sender);
                is_blank || from.is_some() || !self.words.may_contain_marker(line.text)
            }
            Marker::Review(Review { form: Form::Tagged { .. }, rows, .. }) if rows.len() < MAX_ROWS => {
                let is_table = line.rest().starts_with('|');
                let is_under_item = rows.len() > 1 && open.gap == 0 && line.indent() > 0 && !is_blank;
                // After a gap, a list of another shape is about something else.
                let was_table =
                    rows.last().is_some_and(|row| row.text.trim_start_matches(['>', ' ']).starts_with('|'));
                let changes_shape = open.gap > 0 && rows.len() > 1 && is_table != was_table;
                let is_row =
                    (line.is_item || is_table || is_under_item) && line.stamp.is_none() && !changes_shape;
                if is_row && !is_blank {
                    rows.push(row_of(line, 0..line.plain.floor_char_boundary(MAX_MARKER), open.lines_since));
                }
                open.gap = if is_blank { open.gap + 1 } else { 0 };
                if is_blank { open.gap <= MAX_GAP } else { is_row }
            }
            _ => false,
        }
    }
}

fn row_of(line: &Line<'_>, span: Range<usize>, below: u32) -> Row {
    let text = line.text[..line.text.ceil_char_boundary(span.end)].to_owned();
    Row { below, text, start: span.start, words: line.plain[span].to_ascii_lowercase() }
}

/// The name after `from`.
fn sender(after_key: &str) -> Option<String> {
    let value = after_key.trim_start_matches(['*', ' ']).strip_prefix([':', '='])?;
    name::words(value)
        .next()
        .filter(|_| !value.trim_start().starts_with('<'))
        .map(|word| value[word].to_owned())
}

/// A fence's character and length, and whether nothing follows it.
fn fence_of(text: &str) -> Option<(char, usize, bool)> {
    let text = text.trim_start_matches([' ', '\t', '>', '▎', '●', '⏺', '-', '*']);
    let mark = text.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let after = text.trim_start_matches(mark);
    let length = text.len() - after.len();
    (length >= 3 && !after.contains(mark)).then(|| (mark, length, after.trim().is_empty()))
}
