//! Tags such as `[P9-分配]`, with which an agent says what level it is and what it is doing.

use super::line::{Line, Tag, is_in_code};
use super::name::Level;
use super::untagged::is_quoted;
use super::vocabulary::Vocabulary;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Narration {
    pub level: Level,
    pub topic: Topic,
    /// The tag is one of the protocol's, and is not being quoted.
    pub shows_protocol: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    Assignment,
    Review,
    Coaching,
    Retrospective,
    /// Another of the protocol's tags.
    Other,
    Unknown,
}

impl Narration {
    pub fn of(tag: &Tag, may_be_quoted: bool, words: &Vocabulary) -> Option<Self> {
        let (level, subject, topics) = (tag.level()?, tag.key.split_once('-')?.1, &words.topics);
        let known = [
            (&topics.review, Topic::Review),
            (&topics.assignment, Topic::Assignment),
            (&topics.coaching, Topic::Coaching),
            (&topics.retrospective, Topic::Retrospective),
            (&topics.other, Topic::Other),
        ];
        let topic = known.iter().find(|(list, _)| list.occurs_in(subject)).map_or(Topic::Unknown, |it| it.1);
        let is_ours = topic != Topic::Unknown || level == 10;
        Some(Self { level, topic, shows_protocol: is_ours && !tag.is_spaced && !may_be_quoted })
    }
}

/// A level's tag that opens a later sentence or a table's cell, or follows a speaker that we do not know.
pub fn later_tag(line: &Line<'_>, end: usize, words: &Vocabulary) -> Option<Tag> {
    let tags = memchr::memchr_iter(b'[', &line.plain.as_bytes()[..end]).filter(|at| *at > line.body).take(8);
    let tag = tags.filter_map(|at| Tag::at(&line.plain, at)).find(|tag| tag.level().is_some())?;
    let before = line.plain[line.body..tag.span.start].trim_end_matches([' ', '*', '>', '▎']);
    let opens = follows_label(line, &tag) || before.ends_with(['.', '!', '|', ']']);
    let is_talked_of = is_in_code(&line.plain, tag.span.start)
        || is_quoted(&line.plain, tag.span.start)
        || words.quoting.examples.occurs_in(&before.to_ascii_lowercase());
    (opens && !is_talked_of && !tag.is_spaced).then_some(tag)
}

/// Whether all that stands before a tag is short and set off from it, as `玄奘：` or `Tech Lead >` is.
pub fn follows_label(line: &Line<'_>, tag: &Tag) -> bool {
    let before = line.plain[line.body..tag.span.start].trim_end_matches([' ', '*', '▎']);
    before.ends_with([':', '>', ']', ')'])
        && !line.is_item
        && before.split_whitespace().count() <= 4
        && before.chars().count() <= 32
}
