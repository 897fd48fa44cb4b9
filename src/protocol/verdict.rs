//! The verdict of a clause. All text here is in lower case, with ASCII punctuation.

use std::ops::Range;

use super::line::ascii_forms;
use super::name::is_han;
use super::vocabulary::{Verdicts, Vocabulary};
use super::word_list::is_made_of;
use super::words::Protocol;

/// A verdict comes early in a message.
const MAX_MESSAGE: usize = 2 << 10;

/// Where a clause holds several verdicts, the variant that is listed later wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// One check passed, as in `单测通过` or `12 passed`. It accepts only if nothing later in the statement objects.
    Partial,
    Accepted,
    Pending,
    Rejected,
}

impl Verdict {
    pub fn accepts(self) -> bool {
        self <= Self::Accepted
    }
}

/// Each clause, with the mark that ends it.
pub fn clauses(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = text.get(start..).filter(|rest| !rest.is_empty())?;
        let ends_here = |&(at, c): &(usize, char)| match c {
            ',' | ';' | '!' | '?' | '|' | '\n' => true,
            '.' => !rest[at + 1..].starts_with(|next: char| next.is_ascii_alphanumeric()),
            ' ' => rest[..at].ends_with(is_han) && rest[at..].trim_start_matches(' ').starts_with(is_han),
            _ => false,
        };
        let clause = start..start + rest.char_indices().find(ends_here).map_or(rest.len(), |(at, _)| at + 1);
        start = clause.end;
        Some(clause)
    })
}

impl Protocol {
    /// Whether some clause of a message rejects work. It need not say whose.
    pub fn sends_work_back(&self, message: &str) -> bool {
        let message = &message[..message.floor_char_boundary(MAX_MESSAGE)];
        let text = ascii_forms(message).to_ascii_lowercase();
        let Vocabulary { verdicts: words, untagged, .. } = self.words();
        // `这份我不认` and `not taking this` refuse, whatever their verb.
        let is_refusal = |clause: &str| {
            untagged.denials.occurs_in(clause)
                && words.pronouns.occurs_in(clause)
                && !untagged.harmless.occurs_in(clause)
        };
        clauses(&text).map(|clause| &text[clause]).any(|clause| {
            (of_clause(clause, words) == Some(Verdict::Rejected) || is_refusal(clause))
                && !words.symptoms.occurs_in(clause)
                && !words.past.occurs_in(clause)
        })
    }
}

/// The verdict of a statement as a whole. The first clause with a verdict decides, unless a later one overrules it.
pub fn of_statement(text: &str, words: &Verdicts) -> Option<Verdict> {
    use Verdict::{Accepted, Partial, Pending, Rejected};
    let (mut so_far, mut is_conditional) = (None, false);
    for clause in clauses(text).map(|clause| &text[clause]) {
        let is_outright = || {
            let Verdicts { accepted, curt, rejected, negations, outright, contrasts, .. } = words;
            is_made_of(clause, &[accepted, curt, rejected, negations, outright, contrasts])
        };
        let is_curt = || {
            words.curt.occurs_in(clause)
                && is_made_of(clause, &[&words.curt, &words.adverbs])
                && !clause.ends_with('?')
        };
        let verdict = match of_clause(clause, words) {
            Some(Accepted) if !words.decisive.occurs_in(clause) && !is_outright() => Some(Partial),
            Some(Rejected) if words.past.occurs_in(clause) => None,
            None if is_curt() => Some(Partial),
            verdict => verdict,
        };
        let objects = || words.contrasts.occurs_in(clause);
        so_far = match (so_far, verdict) {
            (None | Some(Partial), Some(Partial)) | (Some(Partial), None) if objects() => Some(Pending),
            (None, _) => verdict,
            (Some(Partial), Some(Pending)) if words.handovers.occurs_in(clause) => so_far,
            (Some(Partial), Some(_)) => verdict,
            (Some(Accepted), Some(Rejected)) if objects() || is_outright() => verdict,
            (Some(Pending), Some(Rejected)) => verdict,
            (Some(Pending | Rejected), Some(Accepted)) if !is_conditional && is_outright() => verdict,
            _ => so_far,
        };
        is_conditional |= words.conditions.occurs_in(clause);
    }
    so_far
}

pub fn of_clause(clause: &str, words: &Verdicts) -> Option<Verdict> {
    let (mut verdict, mut covered) = (None, 0);
    for (at, _) in clause.char_indices() {
        if at < covered {
            continue;
        }
        let (before, after) = (&clause[..at], |length: usize| &clause[at + length..]);
        let (length, found) = if let Some(length) = words.neutral.at(clause, at) {
            (length, None)
        } else if let Some(length) = words.pending.at(clause, at) {
            (length, Some(Verdict::Pending))
        } else if let Some(length) = words.rejected.at(clause, at) {
            let stands = !is_negated(before, words) && !is_zero(before, after(length));
            (length, stands.then_some(Verdict::Rejected))
        } else if let Some(length) = words.accepted.at(clause, at) {
            (length, of_accepting_word(before, &clause[at..at + length], after(length), words))
        } else {
            continue;
        };
        covered = at + length;
        verdict = verdict.max(found);
    }
    verdict.map(|verdict| if clause.ends_with('?') { Verdict::Pending } else { verdict })
}

fn of_accepting_word(before: &str, word: &str, after: &str, words: &Verdicts) -> Option<Verdict> {
    let value = after
        .trim_start()
        .strip_prefix([':', '='])
        .map(|value| value.trim_matches([' ', '|', ',', '.', ';']));
    if is_negated(before, words)
        || after.starts_with("不了")
        || value.is_some_and(|value| words.refusals.has(value))
    {
        Some(Verdict::Rejected)
    } else if word == "通过" && is_by_way_of(before, after, words) {
        None
    } else if last_words(before).take(2).any(|word| word.bytes().all(|b| b.is_ascii_digit() || b == b'/')) {
        Some(Verdict::Partial)
    } else {
        Some(Verdict::Accepted)
    }
}

pub fn is_negated(before: &str, words: &Verdicts) -> bool {
    let before = before.trim_end_matches([' ', '*', '`']);
    let near = &before[before.ceil_char_boundary(before.len().saturating_sub(64))..];
    if near.ends_with(is_han) {
        let stem = near.trim_end_matches(|c| words.negation_fillers.contains(c));
        return words.negations.ends(stem) || words.negations.ends(near);
    }
    // In `no issues and approved`, the `no` is of something else.
    let reach = last_words(near).take(3).take_while(|word| !matches!(*word, "and" | "so" | "but" | "issues"));
    reach.flat_map(|word| word.rsplit(['\'', '’']).next()).any(|word| words.negations.has(word))
}

fn last_words(text: &str) -> impl Iterator<Item = &str> {
    text.rsplit(|c: char| !(c.is_ascii_alphanumeric() || "'’/-_".contains(c)))
        .take(12)
        .filter(|word| !word.is_empty())
}

/// `0 failed`, `0 tests failed`, `failed: 0`.
fn is_zero(before: &str, after: &str) -> bool {
    let count = after.trim_start_matches([':', '=', ' ']).split(|c: char| !c.is_ascii_digit()).next();
    last_words(before).take(2).any(|word| word == "0") || count == Some("0")
}

/// Whether 通过 means "by way of", as in `通过 mock 绕过`. As a verdict it ends the clause or is followed by a check.
fn is_by_way_of(before: &str, after: &str, words: &Verdicts) -> bool {
    let after = after.trim_matches(|c: char| !c.is_alphanumeric() && !":(".contains(c));
    let is_checked = words.checks.ends(before.trim_end()) || before.ends_with("交付");
    if is_checked || !after.starts_with(char::is_alphabetic) || words.checks.at(after, 0).is_some() {
        return false;
    }
    let chinese = after.chars().filter(|c| is_han(*c)).take(9).count();
    let names_a_check = words.checks.ends(after) && chinese <= 6 && !after.contains(['了', '绕', '跳']);
    chinese >= 2 && !names_a_check
}
