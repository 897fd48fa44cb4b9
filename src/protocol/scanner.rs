//! Finds the markers in an agent's words, a line at a time.

use std::cell::Cell;
use std::ops::Range;

use super::line::{Line, Tag, is_in_code};
use super::marker::{Found, Marker};
use super::mention::mentions;
use super::opening::{self, Opening, row_of, sender};
use super::quotation::Quotation;
use super::review::{Form, Review, conclusion_in};
use super::ruling::Row;
use super::signal::{Signal, SignalKind};
use super::vocabulary::Vocabulary;
use super::words::Protocol;
use super::{assignment, dispatch, name};
use crate::messages::InputFault;

/// A line with no tag of ours is read only this far, which keeps one of megabytes cheap.
const MAX_PROSE: usize = 8 << 10;
/// A tagged marker that names agents past one of these is refused, since its first part alone could mislead.
const MAX_MARKER: usize = 64 << 10;
const MAX_ROWS: usize = 10_000;
const MAX_SIGNALS: usize = 10_000;
/// A signal has only a few fields to put on lines of their own.
const MAX_FIELD_LINES: u32 = 32;
/// More blank lines than this end a list.
pub const MAX_GAP: u64 = 3;

pub struct Scanner<'p, C> {
    words: &'p Vocabulary,
    quotation: Quotation,
    /// A marker that the next lines may add to.
    open: Option<Open<C>>,
    found: Vec<Found<C>>,
    /// A place in the present line, in bytes and in characters, from which to count on.
    counted: Cell<(usize, usize)>,
}

struct Open<C> {
    found: Found<C>,
    lines_since: u32,
    /// For a signal, the text of its fields so far.
    fields: String,
    /// The blank lines just before this one.
    gap: u64,
    /// The signals in the rows of a review, which come after its verdicts.
    signals: Vec<Found<C>>,
}

impl<'p, C: Clone> Scanner<'p, C> {
    pub fn new(protocol: &'p Protocol) -> Self {
        Self {
            words: protocol.words(),
            quotation: Quotation::default(),
            open: None,
            found: Vec::new(),
            counted: Cell::default(),
        }
    }

    pub fn is_in_fence(&self) -> bool {
        self.quotation.is_in_fence()
    }

    /// Whether `feed` needs this line, which spares the reader taking it apart.
    pub fn wants(&self, text: &str) -> bool {
        self.open.is_some() || self.quotation.wants(text) || self.words.may_contain_marker(text)
    }

    /// The markers that are complete so far.
    pub fn take(&mut self) -> Vec<Found<C>> {
        std::mem::take(&mut self.found)
    }

    /// Ends a message. An open code fence or list does not continue into the next.
    pub fn end_message(&mut self) {
        self.close();
        self.quotation = Quotation::default();
    }

    /// Follows the fences of a line that is not the agent's own.
    pub fn skip_line(&mut self, line: &Line<'_>) {
        self.close();
        self.quotation.end_passage();
        self.quotation.follow_fence(&line.plain[line.after_label..]);
    }

    pub fn feed(&mut self, context: &C, line: &Line<'_>) {
        if self.quotation.follow_fence(&line.plain[line.after_label..]) {
            return self.close();
        }
        self.quotation.before_line(line);
        self.counted.take();
        if self.extend_open(context, line) {
            return;
        }
        self.close();
        if self.words.may_contain_marker(line.text) {
            self.read(context, line);
        }
        self.quotation.after_line(line, self.words);
    }

    fn read(&mut self, context: &C, line: &Line<'_>) {
        let signals = self.signals_in(line);
        let end = signals.first().map_or(line.plain.len(), |(_, span)| span.start);
        let is_tagged = line.tag().is_some_and(|tag| opening::is_ours(&tag, self.words));
        let (whole, most) = (end, if is_tagged { MAX_MARKER } else { MAX_PROSE });
        let end = line.plain.floor_char_boundary(end.min(line.body + most));
        let starts = signals.iter().skip(1).map(|(_, span)| span.start).chain([line.plain.len()]);
        let mut unread = signals.iter().map(|(_, span)| span).zip(starts);
        let is_cut =
            |span: &Range<usize>| line.plain.ceil_char_boundary(span.end + 1) > span.start + MAX_MARKER;
        if signals.len() > MAX_SIGNALS {
            return self.refuse(context, line, InputFault::LineSignals { limit: MAX_SIGNALS });
        }
        if (is_tagged && names_an_agent(&line.plain[end..whole]))
            || unread.any(|(span, next)| is_cut(span) && names_an_agent(&line.plain[span.end..next]))
        {
            return self.refuse(context, line, InputFault::MarkerLength { limit: MAX_MARKER });
        }
        if let Some(body) = line.plain.get(line.body..end).filter(|body| !body.is_empty()) {
            for marker in Opening::new(line, end, self.quotation.is_introduced(), self.words).markers() {
                let found = self.locate(context, line, line.body..line.body + body.trim_end().len(), marker);
                self.open(found, String::new());
            }
        }
        // The next line may be spoken by the agent that this one dispatches, so it has to be known by then.
        if self.open.as_ref().is_some_and(|open| matches!(open.found.marker, Marker::Dispatch(_))) {
            self.close();
        }
        for (signal, span) in signals {
            let tag_end = Tag::at(&line.plain, span.start).map_or(span.start, |tag| tag.span.end);
            let fields = line.plain[tag_end.min(span.end)..span.end].to_owned();
            self.open(self.locate(context, line, span, Marker::Signal(signal)), fields);
        }
    }

    fn refuse(&mut self, context: &C, line: &Line<'_>, limit: InputFault) {
        self.close();
        self.found.push(self.locate(context, line, 0..0, Marker::PastLimit(limit)));
    }

    fn open(&mut self, found: Found<C>, fields: String) {
        self.close();
        self.open = Some(Open { found, lines_since: 0, fields, gap: 0, signals: Vec::new() });
    }

    fn close(&mut self) {
        if let Some(open) = self.open.take() {
            self.found.push(open.found);
            self.found.extend(open.signals);
        }
    }

    fn locate(&self, context: &C, line: &Line<'_>, span: Range<usize>, marker: Marker) -> Found<C> {
        let from = if span.start > MAX_PROSE { line.text.floor_char_boundary(span.start - 256) } else { 0 };
        let text = line.text[from..line.text.ceil_char_boundary(span.end + 256)].to_owned();
        let (bytes, characters) =
            Some(self.counted.get()).filter(|(bytes, _)| *bytes <= from).unwrap_or_default();
        let (offset, span) =
            (characters + line.text[bytes..from].chars().count(), span.start - from..span.end - from);
        self.counted.set((from, offset));
        Found { context: context.clone(), text, offset, span, is_fenced: self.quotation.is_example(), marker }
    }

    /// The signal that opens the line, and those further on that are said and not talked about.
    fn signals_in(&self, line: &Line<'_>) -> Vec<(Signal, Range<usize>)> {
        let plain = line.plain.as_ref();
        let tags = memchr::memchr_iter(b'[', plain.as_bytes()).filter_map(|at| Tag::at(plain, at));
        let tags: Vec<_> = tags
            .filter_map(|tag| Some((SignalKind::from_tag(&tag, self.words)?, tag)))
            .take(MAX_SIGNALS + 1)
            .collect();
        if tags.is_empty() {
            return Vec::new();
        }
        let ticks: Vec<_> = memchr::memchr_iter(b'`', plain.as_bytes()).collect();
        let signals = tags.iter().enumerate().filter_map(|(index, (kind, tag))| {
            let next = tags.get(index + 1).map_or(plain.len(), |(_, next)| next.span.start);
            let end = plain.floor_char_boundary(next.min(tag.span.start + MAX_MARKER)).max(tag.span.end);
            let signal = Signal::parse(*kind, &plain[tag.span.end..end]);
            let ticks_before = ticks.partition_point(|tick| *tick < tag.span.start);
            let is_code = ticks_before % 2 == 1 && ticks_before < ticks.len();
            let is_sound = signal.faults.is_empty() && !signal.targets.is_empty();
            let before = plain[..tag.span.start].trim_end_matches([' ', '*', '`']);
            let opens_sentence = tag.is_upper_case && before.ends_with(['.', '!', ':', '→', '—']);
            let signal = if tag.span.start == line.body {
                Some(signal).filter(|_| tag.is_upper_case || is_sound)
            } else if is_sound {
                let is_said = opens_sentence || before.ends_with('|') || !is_code;
                Some(signal).filter(|_| is_said)
            } else if index == 0 && tag.is_upper_case && (opens_sentence || is_in_row(line, tag)) {
                self.beside_name(line, tag, signal)
            } else {
                None
            };
            Some((signal?, tag.span.start..end))
        });
        signals.collect()
    }

    /// A signal in an agent's row or after its verdict, where the line has said already whom it is for and why.
    fn beside_name(&self, line: &Line<'_>, tag: &Tag, signal: Signal) -> Option<Signal> {
        let from =
            line.tag().filter(|first| first.span.end <= tag.span.start).map_or(line.body, |it| it.span.end);
        let before =
            line.plain.get(from..tag.span.start).filter(|it| it.len() < MAX_PROSE)?.to_ascii_lowercase();
        let names = mentions(&before, self.words, &|_| false);
        let in_next_cell = || {
            let cell = line.plain[tag.span.end..].split('|').nth(1)?.trim_matches([' ', '`', '*']);
            (line.is_table_row() && name::is_only_a_name(cell)).then_some(cell)
        };
        let own = names.first().map(|name| &before[name.clone()]).or_else(in_next_cell).map(str::to_owned);
        if !is_in_row(line, tag) {
            let has_target = signal.targets.iter().any(|target| name::is_labelled(target));
            let ends_line = !line.plain[tag.span.end..].contains(char::is_alphanumeric);
            if has_target || !ends_line || names.len() != 1 {
                return Some(signal).filter(|_| has_target && !is_in_code(&line.plain, tag.span.start));
            }
        }
        // A cell such as `no [TEARDOWN] yet` says the opposite.
        let cell = before.rsplit('|').next().filter(|_| line.is_table_row()).unwrap_or_default();
        let target = signal.targets.iter().find(|target| name::is_labelled(target)).cloned().or(own)?;
        (!self.words.untagged.denials.occurs_in(cell)).then(|| Signal {
            targets: vec![target],
            faults: Vec::new(),
            ..signal
        })
    }

    /// Adds the line to the open marker, if it belongs there.
    fn extend_open(&mut self, context: &C, line: &Line<'_>) -> bool {
        let (words, is_blank) = (self.words, line.rest().is_empty() && line.speaker.is_none());
        if self.open.is_none()
            || (line.plain.len() > MAX_PROSE && !self.signals_in(line).is_empty())
            || line.tag().is_some_and(|tag| opening::is_ours(&tag, words))
            || dispatch::in_line(line.rest(), words).is_some()
        {
            return false;
        }
        let signals = self.signals_in(line);
        let end = signals.first().map_or(line.plain.len(), |(_, span)| span.start);
        let end = line.plain.floor_char_boundary(end.min(MAX_PROSE));
        let is_listed = (line.is_item || line.is_table_row()) && line.stamp.is_none();
        let is_told =
            || !opening::told_in(&line.plain[line.body.min(end)..end].to_ascii_lowercase(), words).is_empty();
        let has_signals = !signals.is_empty();
        let locate = |(signal, span)| self.locate(context, line, span, Marker::Signal(signal));
        let signals: Vec<_> = signals.into_iter().map(locate).collect();
        let Some(open) = &mut self.open else { return false };
        open.lines_since += 1;
        let gap = std::mem::replace(&mut open.gap, 0);
        match &mut open.found.marker {
            Marker::Review(_) | Marker::Assignment { has_list: true, .. } if is_blank => {
                open.gap = gap + 1;
                open.gap <= MAX_GAP
            }
            Marker::Review(Review { form: Form::Tagged { .. } | Form::OtherTag, rows, .. }) => {
                let is_row = if has_signals { line.is_table_row() } else { is_row(line, rows, gap, words) };
                if is_row && rows.len() > MAX_ROWS {
                    self.refuse(context, line, InputFault::MarkerRows { limit: MAX_ROWS });
                } else if is_row {
                    rows.push(row_of(line, 0..end, open.lines_since));
                    open.signals.extend(signals);
                }
                is_row
            }
            _ if has_signals => false,
            Marker::Signal(signal) if open.lines_since <= MAX_FIELD_LINES => {
                let Some(more) = signal.continuation(&open.fields, line) else { return false };
                open.fields.push_str(&more);
                *signal = Signal::parse(signal.kind, &open.fields);
                true
            }
            Marker::Report { from: from @ None, .. } if open.lines_since <= 4 => {
                *from = line.rest().strip_prefix("from").and_then(sender);
                is_blank || from.is_some() || !words.may_contain_marker(line.text)
            }
            Marker::Assignment { assignment, has_list: true } if is_listed && !is_told() => {
                let row = line.plain[..end].to_ascii_lowercase();
                let listed = assignment::under_tag(&row, 9, words).children.into_iter();
                assignment.children.extend(listed.filter(|child| name::is_labelled(child)).take(1));
                if assignment.children.len() > MAX_ROWS {
                    self.refuse(context, line, InputFault::MarkerRows { limit: MAX_ROWS });
                }
                true
            }
            _ => false,
        }
    }
}

/// Whether a tag is in a table's row, or in a list's item right after a name.
fn is_in_row(line: &Line<'_>, tag: &Tag) -> bool {
    let before = line.plain.get(line.body..tag.span.start).unwrap_or_default();
    let before = before.trim_end_matches(|c: char| !c.is_alphanumeric());
    line.is_table_row() || (line.is_item && name::is_only_a_name(before))
}

fn names_an_agent(text: &str) -> bool {
    name::words(text).any(|word| name::is_labelled(&text[word]))
}

/// Whether a line goes on with a review: as its list or table, its conclusion, or the words that its tag lacked.
fn is_row(line: &Line<'_>, rows: &[Row], gap: u64, words: &Vocabulary) -> bool {
    let is_under_item = rows.len() > 1 && gap == 0 && line.indent() > 0;
    // After a gap, a list of another shape is about something else.
    let was_table =
        rows.last().is_some_and(|row| row.words.trim_start_matches(['>', '▎', ' ']).starts_with('|'));
    let changes_shape = gap > 0 && rows.len() > 1 && line.is_table_row() != was_table;
    let is_listed = (line.is_item || line.is_table_row() || is_under_item) && !changes_shape;
    let follows_bare_tag = rows.len() == 1 && !rows[0].words.contains(char::is_alphanumeric);
    let goes_on = follows_bare_tag || conclusion_in(line.rest(), words).is_some();
    (is_listed || (goes_on && line.speaker.is_none())) && line.stamp.is_none()
}
