//! The markers other than signals, which a line holds by how it opens.

use std::ops::Range;

use super::assignment::{self, Assignment};
use super::line::{Line, Tag};
use super::marker::Marker;
use super::narration::{self, Narration, Topic};
use super::review::{Form, Review};
use super::rotation::{self, Announced, Succession};
use super::ruling::Row;
use super::speaker::Speaker;
use super::vocabulary::Vocabulary;
use super::word_list::Words;
use super::{dispatch, name, team, untagged};

/// A line up to its first signal, taken apart at its tag.
pub struct Opening<'a> {
    line: &'a Line<'a>,
    words: &'a Vocabulary,
    /// Only a tag of the protocol's.
    tag: Option<Tag>,
    narration: Option<Narration>,
    row: Row,
    /// What follows the tag, in its own letter case.
    rest: &'a str,
    may_be_quoted: bool,
}

impl<'a> Opening<'a> {
    /// `is_introduced` if an earlier line leads up to this one with a colon.
    pub fn new(line: &'a Line<'a>, end: usize, is_introduced: bool, words: &'a Vocabulary) -> Self {
        let first = line.tag().filter(|tag| is_ours(tag, words));
        let tag = first.or_else(|| narration::later_tag(line, end, words)).filter(|tag| tag.span.end <= end);
        let is_later = tag
            .as_ref()
            .is_some_and(|tag| tag.span.start > line.body && !narration::follows_label(line, tag));
        let may_be_quoted = is_later || (is_introduced && line.is_block_quote());
        let start = tag.as_ref().map_or(line.body, |tag| tag.span.end);
        let mut row = row_of(line, start..end, 0);
        // In a table, the agent's name may be in a cell before the tag.
        if let Some(tag) = tag.as_ref().filter(|_| line.is_table_row()) {
            row = row_of(line, line.body..end, 0);
            row.words
                .replace_range(tag.span.start - line.body..start - line.body, &" ".repeat(tag.span.len()));
        }
        let rest = line.plain[start..end].trim_start_matches([' ', '*', '`', ':']).trim_end();
        let narration = tag.as_ref().and_then(|tag| Narration::of(tag, may_be_quoted, words));
        Self { line, words, tag, narration, row, rest, may_be_quoted }
    }

    fn has(&self, list: &Words) -> bool {
        self.tag.as_ref().is_some_and(|tag| list.has(&tag.key))
    }

    /// The last one is the one that the next lines may add to.
    pub fn markers(self) -> Vec<Marker> {
        let tags = &self.words.tags;
        let mut markers: Vec<_> = self.narration.map(Marker::Narration).into_iter().collect();
        markers.extend(self.change_of_lead());
        let dispatch = match self.has(&tags.dispatch) {
            true => {
                dispatch::after_verb(self.rest, true).filter(|_| self.tag.iter().any(|it| it.is_upper_case))
            }
            false => dispatch::in_line(self.rest, self.words),
        };
        if let Some(dispatch) = dispatch {
            markers.push(Marker::Dispatch(dispatch));
        } else if assignment::creates_team(&self.row.words, self.words) {
            markers.push(Marker::TeamCreated);
        } else if self.has(&tags.completion) || self.has(&tags.report) {
            markers.extend(self.told());
            let from = self.rest.split_once("from").and_then(|(_, from)| sender(from));
            markers.push(Marker::Report { from, is_completion: self.has(&tags.completion) });
        } else if self.tag.as_ref().is_some_and(|tag| tags.dismiss.ends(&tag.key)) {
            markers.push(Marker::DismissAll);
        } else if self.has(&tags.hibernate) {
            markers.push(Marker::Hibernate);
        } else if let Some(Narration { level, topic: Topic::Assignment, .. }) = self.narration {
            let assignment = assignment::under_tag(&self.row.words, level, self.words);
            let assignment = Assignment { parent: self.parent_by_tag(), ..assignment };
            // The tag's own reading takes only those below its level.
            let is_not_below = |told: &Assignment| name::declared_level(&told.children[0]) >= Some(level);
            let upward = assignment::stated(&self.row.words, self.words).filter(is_not_below);
            markers.extend(upward.map(|told| self.marker_of(told)));
            markers.extend(self.review());
            markers.push(Marker::Assignment { assignment, has_list: true });
        } else {
            markers.extend(self.told());
            markers.extend(self.review());
        }
        markers
    }

    fn change_of_lead(&self) -> Option<Marker> {
        let is_certain = self.narration.is_some_and(|narration| narration.level == 10);
        let text = &self.row.words;
        let is_teamless = || self.words.rotation.teamless.occurs_in(text);
        let succession = match rotation::announced(self.tag.as_ref(), text, self.words) {
            Some(Announced { outgoing }) if is_teamless() => Succession { outgoing, ..Succession::default() },
            Some(Announced { outgoing }) => return Some(Marker::Rotation { outgoing, is_certain }),
            None => rotation::succession(text, self.words)?,
        };
        Some(Marker::Succession(Succession { is_teamless: is_teamless(), ..succession }))
    }

    fn told(&self) -> Vec<Marker> {
        told_in(&self.row.words, self.words).into_iter().map(|told| self.marker_of(told)).collect()
    }

    fn marker_of(&self, told: Assignment) -> Marker {
        let parent = told.parent.or_else(|| self.parent_by_tag());
        Marker::Assignment { assignment: Assignment { parent, ..told }, has_list: false }
    }

    /// A line with no speaker is the root's, unless its tag is a P7's or a P8's.
    fn parent_by_tag(&self) -> Option<String> {
        let has_speaker = matches!(self.line.speaker, Some(Speaker::Agent(_)));
        self.narration.filter(|it| it.level < 9 && !has_speaker).map(|it| format!("P{}", it.level))
    }

    /// Moves the row past a label such as `验收结论:`, if it opens with one.
    fn skip_label(&mut self) -> bool {
        let Some((label, _)) = self.row.words.split_once(':') else { return false };
        let is_label = self.words.tags.labels.has(label.trim_matches([' ', '*']));
        if is_label {
            let length = label.len() + 1;
            self.row.start += length;
            self.row.words.drain(..length);
        }
        is_label
    }

    fn review(mut self) -> Option<Marker> {
        let tags = &self.words.tags;
        let lead_topic = self.narration.filter(|it| it.level >= 9).map(|it| (it.level, it.topic));
        let form = match lead_topic {
            _ if self.has(&tags.accept) => Form::Tagged { says_accept: true },
            _ if self.has(&tags.review) => Form::Tagged { says_accept: false },
            Some((9, Topic::Review)) => Form::Tagged { says_accept: false },
            Some((9, Topic::Unknown | Topic::Other)) => Form::OtherTag,
            _ if self.tag.is_none() && self.skip_label() => Form::OtherTag,
            _ if untagged::may_rule(&self.row.words, self.words) => Form::Untagged,
            _ => return None,
        };
        let (tag_level, may_be_quoted) = (self.tag.as_ref().and_then(Tag::level), self.may_be_quoted);
        Some(Marker::Review(Review { form, tag_level, rows: vec![self.row], may_be_quoted }))
    }
}

/// The dispatches that a line tells of, or else the agents that it says are at work.
pub fn told_in(text: &str, words: &Vocabulary) -> Vec<Assignment> {
    let told = assignment::told(text, words);
    if told.is_empty() { team::at_work(text, words) } else { told }
}

/// Whether a tag is the protocol's, and no signal.
pub fn is_ours(tag: &Tag, words: &Vocabulary) -> bool {
    let tags = &words.tags;
    let lists = [&tags.accept, &tags.review, &tags.dispatch, &tags.report, &tags.hibernate];
    tag.level().is_some() || tags.dismiss.ends(&tag.key) || lists.iter().any(|list| list.has(&tag.key))
}

pub fn row_of(line: &Line<'_>, span: Range<usize>, below: u32) -> Row {
    let text = line.text[..line.text.ceil_char_boundary(span.end)].to_owned();
    Row { below, text, start: span.start, words: line.plain[span].to_ascii_lowercase() }
}

/// The name after `from`.
pub fn sender(after_key: &str) -> Option<String> {
    let value = after_key.trim_start_matches(['*', ' ']).strip_prefix([':', '='])?;
    name::words(value)
        .next()
        .filter(|_| !value.trim_start().starts_with('<'))
        .map(|word| value[word].to_owned())
}
