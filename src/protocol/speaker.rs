//! The label that says who speaks a line: `P9:`, `[p8-api]`, `Tech Lead (P9) >`, or a name and a time.

use super::name::{self, is_han};
use super::stamp::stamp_at;
use super::vocabulary::{Vocabulary, tag_key};
use super::word_list::is_made_of;

/// Says whether a word is the id or name of a dispatch so far.
pub type IsKnown<'a> = &'a dyn Fn(&str) -> bool;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Speaker {
    User,
    Assistant,
    Agent(String),
}

/// What stands before the label.
#[derive(Debug, Clone, Copy)]
pub struct Place {
    pub is_heading: bool,
    pub is_item: bool,
    pub is_stamped: bool,
    /// Earlier lines of the log had their speaker after the time, with no mark after it.
    pub has_column: bool,
}

/// The speaker whose label opens the text, and the label's length.
pub fn at(text: &str, place: Place, words: &Vocabulary, is_known: IsKnown<'_>) -> Option<(Speaker, usize)> {
    let is_bracketed = text.starts_with('[');
    let inside = if is_bracketed { text[1..].trim_start() } else { text };
    let after_word = inside.trim_start_matches(|c: char| c.is_alphanumeric() || "-_@".contains(c));
    let word = inside[..inside.len() - after_word.len()].trim_end_matches('_');
    let has_second_word = name::declared_level(word).is_none() && !place.is_heading;
    let (role, after) = parenthesis(after_word.trim_start_matches(['*', '`', ' ']), has_second_word);
    let gap = &text[..text.len() - after.len()];
    let after = match is_bracketed {
        true => after.strip_prefix(']').map(|after| after.strip_prefix(':').unwrap_or(after))?,
        false if is_in_column(gap, after, place) => after,
        false => after_delimiter(after, gap.ends_with(' '), place)?,
    };
    let speaker = if words.speakers.user.has(word) {
        Speaker::User
    } else if let Some(role) = role.filter(|_| name::declared_level(word).is_none() && !is_known(word)) {
        Speaker::Agent(role.to_owned())
    } else if word == "agent" && name::is_only_a_name(after.trim()) {
        // A signal's field.
        return None;
    } else if words.speakers.assistant.has(word) && !is_known(word) {
        Speaker::Assistant
    } else if (is_bracketed && is_tag(word, after, words) && !is_known(word))
        || (place.is_item && opens_with_verdict(after, words))
    {
        return None;
    } else if name::declared_level(word).is_some() || is_known(word) {
        Speaker::Agent(word.to_owned())
    } else {
        return None;
    };
    Some((speaker, text.len() - after.len()))
}

/// A log may keep its speakers in a column of their own, with only spaces after them.
fn is_in_column(gap: &str, after: &str, place: Place) -> bool {
    let is_set_apart = gap.ends_with("  ") || place.has_column || opens_with_tag(after);
    place.is_stamped && gap.ends_with(' ') && is_set_apart && !after.starts_with([':', '>', '|'])
}

fn opens_with_tag(text: &str) -> bool {
    let inside = text.strip_prefix('[').unwrap_or_default().trim_start();
    inside.split_once('-').is_some_and(|(level, _)| name::bare_level(level).is_some())
}

/// Skips a parenthesis. In `沙僧 (P7):` and `Tech Lead (P9):` it says who speaks.
fn parenthesis(text: &str, has_second_word: bool) -> (Option<&str>, &str) {
    let after_word =
        text.trim_start_matches(|c: char| has_second_word && (c.is_ascii_alphabetic() || c == ' '));
    let inside = after_word.strip_prefix('(').filter(|_| text.len() - after_word.len() <= 12);
    let Some((aside, rest)) = inside.and_then(|inside| inside.split_once(')')) else { return (None, text) };
    let role = Some(aside.trim()).filter(|role| !role.contains(' ') && name::declared_level(role).is_some());
    if role.is_none() && after_word.len() < text.len() {
        (None, text)
    } else {
        (role, rest.trim_start_matches(['*', '_', ' ']))
    }
}

/// What follows the colon, or the mark that a log has in its place. A heading needs none, nor does a name with a time.
fn after_delimiter(text: &str, is_spaced: bool, place: Place) -> Option<&str> {
    let in_log =
        || text.strip_prefix("> ").or(text.strip_prefix("| ")).filter(|_| is_spaced && !place.is_item);
    let before_time = || {
        let time = text.trim_start_matches(['·', '—', '-', ' ']);
        stamp_at(time).filter(|(length, _)| time[*length..].trim().is_empty()).map(|_| time)
    };
    text.strip_prefix(':')
        .or_else(in_log)
        .or((place.is_heading && text.is_empty()).then_some(text))
        .or_else(before_time)
}

/// In a list, `- p8-api: accepted` is said of the agent and not by it.
fn opens_with_verdict(text: &str, words: &Vocabulary) -> bool {
    let (clause, verdicts) =
        (text.split([',', '.', ';', '(']).next().unwrap_or_default().to_ascii_lowercase(), &words.verdicts);
    (verdicts.decisive.occurs_in(&clause)
        || (verdicts.rejected.occurs_in(&clause) && !verdicts.symptoms.occurs_in(&clause)))
        && is_made_of(
            &clause,
            &[&verdicts.accepted, &verdicts.rejected, &verdicts.negations, &verdicts.outright],
        )
}

/// Whether a bracketed word is a tag and not a speaker.
fn is_tag(word: &str, after: &str, words: &Vocabulary) -> bool {
    let (key, tags) = (tag_key(word), &words.tags);
    if [&tags.accept, &tags.review, &tags.completion].iter().any(|tags| tags.has(&key)) {
        return true;
    }
    let Some((level, rest)) = word.split_once(['-', '_']) else { return false };
    let Some(level) = name::bare_level(level) else { return false };
    let is_topic = words.topics.all().any(|list| list.occurs_in(&tag_key(rest)));
    // `[P9-观音] [P9-验收]` has a speaker and a tag, and `[P9-A]` is a name.
    if !is_topic && (after.trim_start().starts_with('[') || rest.len() == 1) {
        false
    } else if rest.starts_with(is_han) {
        // Leads make up tags, and those below them keep to a few.
        is_topic || level >= 9
    } else {
        // `[P9-Review]` is a tag, and `[p8-review]` an agent.
        !rest.contains(|c: char| c.is_lowercase()) || (is_topic && level >= 9)
    }
}
