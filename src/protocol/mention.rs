//! The agents that a line names.

use std::ops::Range;

use super::name::{self, is_han};
use super::speaker::IsKnown;
use super::vocabulary::Vocabulary;

/// Each labelled or known name in `text`, which is in lower case.
pub fn mentions(text: &str, words: &Vocabulary, is_known: IsKnown<'_>) -> Vec<Range<usize>> {
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let (length, is_name) = if is_han(first) {
            let suffixed = || suffixed_name(rest, words).filter(|_| !text[..at].ends_with(is_han));
            longest_known(rest, is_known)
                .or_else(suffixed)
                .map_or((first.len_utf8(), false), |length| (length, true))
        } else if let Some(word) = first.is_alphanumeric().then(|| name::words(rest).next()).flatten() {
            let length = name_length(&rest[word], words, is_known);
            let word = &rest[..length];
            let is_name = name::is_labelled(word) || (name::bare_level(word).is_none() && is_known(word));
            (length, is_name && !is_part_of_path(text, at..at + length))
        } else {
            (first.len_utf8(), false)
        };
        if is_name {
            found.push(at..at + length);
        }
        at += length;
    }
    found
}

/// Each labelled name and each bare level such as `p9`, in order.
pub fn levelled(text: &str, words: &Vocabulary) -> Vec<Range<usize>> {
    if !name::may_hold_level(text) {
        return Vec::new();
    }
    let bare = name::words(text).filter(|word| name::bare_level(&text[word.clone()]).is_some());
    let mut found: Vec<_> = mentions(text, words, &|_| false).into_iter().chain(bare).collect();
    found.sort_by_key(|word| word.start);
    found.dedup_by(|later, earlier| later.start < earlier.end);
    found
}

/// Chinese runs on without spaces, so a name in it ends where a known one does, or where the sentence resumes.
fn name_length(word: &str, words: &Vocabulary, is_known: IsKnown<'_>) -> usize {
    let Some(chinese) = word.find(is_han) else { return word.len() };
    let verdicts = &words.verdicts;
    let enders = [
        &verdicts.name_enders,
        &verdicts.connectors,
        &verdicts.accepted,
        &verdicts.rejected,
        &verdicts.pending,
    ];
    let resumes = |at: &usize| {
        *at > chinese
            && verdicts.neutral.at(word, *at).is_none()
            && enders.iter().any(|list| list.at(word, *at).is_some())
    };
    let end = word.char_indices().map(|(at, _)| at).find(resumes).unwrap_or(word.len());
    longest_known(word, is_known).filter(|length| *length > chinese).unwrap_or(end)
}

/// The length of a name such as `后端P8` that opens the text. `两个P8` and `交给P8` are none.
fn suffixed_name(text: &str, words: &Vocabulary) -> Option<usize> {
    let chinese: usize = text.chars().take(5).take_while(|c| is_han(*c)).map(char::len_utf8).sum();
    let level = name::words(text.get(chinese..chinese + 3).or(text.get(chinese..chinese + 2))?).next()?;
    let end = chinese + level.end;
    let is_name =
        !text[..chinese].contains(|c| words.not_in_names.contains(c)) && !text[end..].starts_with(['-', '_']);
    name::suffixed_level(&text[..end]).filter(|level| is_name && *level < 9).map(|_| end)
}

fn longest_known(text: &str, is_known: IsKnown<'_>) -> Option<usize> {
    let run = text.char_indices().take(20).take_while(|(_, c)| c.is_alphanumeric() || "-_".contains(*c));
    run.skip(1).map(|(at, c)| at + c.len_utf8()).filter(|end| is_known(&text[..*end])).last()
}

/// `docs/p8-api.md` is a file. `p8-a/p8-b` is two agents.
fn is_part_of_path(text: &str, word: Range<usize>) -> bool {
    let extension = text[word.end..]
        .strip_prefix('.')
        .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_alphabetic()));
    let folder = text[..word.start].strip_suffix('/').and_then(|before| before.rsplit([' ', '/']).next());
    extension || folder.is_some_and(|folder| name::declared_level(folder).is_none() && folder != "root")
}

/// Names that share one verdict, since nothing but `、`, `and` or a comma stands between them.
pub fn groups<'a>(text: &str, names: &'a [Range<usize>], words: &Vocabulary) -> Vec<&'a [Range<usize>]> {
    let are_listed = |left: &Range<usize>, right: &Range<usize>| {
        let between = &text[left.end..right.start];
        !between.contains(|c: char| "\n;.→>".contains(c) || ('\u{2300}'..='\u{2bff}').contains(&c))
            && words.verdicts.connectors.covers(between)
    };
    names.chunk_by(are_listed).collect()
}

pub fn extent(group: &[Range<usize>]) -> Range<usize> {
    group.first().map_or(0, |name| name.start)..group.last().map_or(0, |name| name.end)
}
