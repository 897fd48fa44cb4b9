//! Acceptance as people write it with no tag, which needs a labelled name and a set form.

use std::ops::Range;

use super::line::is_in_code;
use super::mention::{extent, groups, mentions};
use super::name::{declared_level, is_han};
use super::ruling::{Decision, Row, Ruling, Subject};
use super::verdict::{clauses, of_statement};
use super::vocabulary::Vocabulary;

/// Whether the line is worth keeping as a review.
pub fn may_rule(text: &str, words: &Vocabulary) -> bool {
    let has_level = ["p7", "p8", "p9", "p10"].iter().any(|level| text.contains(level));
    is_alone(text, words) || (has_level && !mentions(text, words, &|_| false).is_empty())
}

fn is_alone(text: &str, words: &Vocabulary) -> bool {
    words.untagged.alone.has(text.trim_matches(|c: char| !c.is_alphanumeric() && c != '?'))
}

pub fn rulings(row: &Row, words: &Vocabulary) -> Vec<Ruling> {
    let (text, forms) = (row.words.as_str(), &words.untagged);
    if is_alone(text, words) {
        return vec![Ruling {
            subject: Subject::Unnamed,
            outcome: Decision::Accepted,
            row: 0,
            span: row.start..row.text.len(),
        }];
    }
    let names = mentions(text, words, &|_| false);
    let first_doubt = first_doubt(text, words);
    let mut rulings = Vec::new();
    let groups = groups(text, &names, words);
    for (index, group) in groups.iter().enumerate() {
        let span = extent(group);
        let statement = span.end..groups.get(index + 1).map_or(text.len(), |next| next[0].start);
        let verdict = of_statement(&text[statement.clone()], &words.verdicts);
        let before = &text[..span.start];
        let after = text[span.end..].trim_start_matches([' ', '*', '`']);
        let verdict_end = |length: usize| text.len() - after.len() + length;
        let clause_start = before.rfind([',', ';', '.', '!', '|']).map_or(0, |at| at + 1);
        let lead = before[clause_start..].trim_end_matches(['*', '`']).trim_start().replace("**", "");
        // `Accepted p8-a's idea` does not accept p8-a, and `p7-a accepted p8-b` does not accept p7-a.
        let is_object = || {
            forms.before.matches_end(&lead)
                && (!after.starts_with(['\'', '’', '的'])
                    || ["'s work", "’s work", "' work", "'s delivery", "’s delivery"]
                        .iter()
                        .any(|work| after.starts_with(work)))
        };
        let is_conditional = || words.verdicts.conditions.occurs_in(&text[..statement.end]);
        let is_concluded = || {
            verdict.is_some_and(|verdict| verdict.accepts())
                && ends_in_acceptance(&text[statement.clone()], statement.end == text.len(), words)
                && !is_conditional()
                && !forms.wishes.occurs_in(&text[..statement.end])
                && first_doubt.is_none_or(|at| at > span.start)
                && !is_quoted(text, span.start)
        };
        let accepted_until =
            forms.after.opening(after).map(verdict_end).or_else(|| is_object().then_some(span.end));
        let outcome = match accepted_until {
            Some(end) => {
                let clause = clauses(text).find(|clause| clause.end >= end).unwrap_or(0..text.len());
                let is_undone = runs_on(&text[end..])
                    || forms.wishes.occurs_in(&lead)
                    || text[..clause.end].ends_with('?');
                if is_undone || first_doubt.is_some_and(|at| at < clause.end) || is_quoted(text, span.start) {
                    continue;
                }
                Decision::Accepted
            }
            None if forms.rejected.opening(after).is_some()
                && !words.verdicts.conditions.occurs_in(&lead) =>
            {
                Decision::Rejected
            }
            None if is_concluded() => Decision::Accepted,
            None if verdict.is_some_and(|verdict| !verdict.accepts() || is_conditional()) => {
                Decision::Deferred
            }
            // The lead has its release in mind, though this is no signal.
            None if before.trim_end().ends_with(']') && words.tags.teardown.occurs_in(before) => {
                Decision::Deferred
            }
            None => continue,
        };
        // In a log, `p9-a p8-b accepted` opens with its speaker.
        let level = |name: &Range<usize>| declared_level(&text[name.clone()]);
        let has_speaker =
            matches!(group, [first, second, ..] if level(first) >= Some(9) && level(first) > level(second));
        rulings.extend(group[usize::from(has_speaker)..].iter().map(|name| row.ruling(0, name, outcome)));
    }
    rulings
}

/// More Chinese right after a verdict makes it part of something else, as in `验收通过率` and `验收通过就释放`.
fn runs_on(after: &str) -> bool {
    let after = after.trim_start_matches('了');
    after.starts_with(is_han) && !after.starts_with(['并', '且', '啦'])
}

/// Unless it `ends_line`, its last words run on into another name, as in `p8-a accepted p8-b's patch`.
fn ends_in_acceptance(statement: &str, ends_line: bool, words: &Vocabulary) -> bool {
    let whole =
        if ends_line { statement.len() } else { statement.rfind([',', ';', '.', '!', '|']).unwrap_or(0) };
    let statement = &statement[..whole];
    let (forms, verdicts) = (&words.untagged, &words.verdicts);
    clauses(statement).flat_map(|clause| statement[clause].split(": ")).any(|clause| {
        let said = forms.tails.trim_end(clause);
        (forms.conclusions.ends(said)
            || (verdicts.accepted.ends(said) && verdicts.decisive.occurs_in(clause)))
            && !forms.proposals.occurs_in(clause)
            && !verdicts.tests.occurs_in(clause)
            && !has_other_subject(said, words)
    })
}

/// A lead approves many things besides a delivery, as in `the extra round is approved`.
fn has_other_subject(clause: &str, words: &Vocabulary) -> bool {
    words.untagged.passives.find(clause).is_some_and(|verb| {
        let subject = clause[..verb.start].trim_end();
        subject.ends_with(char::is_alphabetic) && !words.untagged.deliveries.ends(subject)
    })
}

/// Where the first denial or condition is.
fn first_doubt(text: &str, words: &Vocabulary) -> Option<usize> {
    let forms = &words.untagged;
    // A lone `t` is the end of `didn't`, and not a task called `T-1`.
    let denies = |at: usize| {
        forms.harmless.at(text, at).is_none()
            && (!text[at..].starts_with('t') || text[..at].ends_with(['\'', '’']))
    };
    let denial = forms.denials.find_all(text).map(|word| word.start).find(|at| denies(*at));
    denial.into_iter().chain(words.verdicts.conditions.find_all(text).map(|word| word.start).next()).min()
}

/// The whole form stands in quotation marks or inline code, so it is being talked about.
pub fn is_quoted(text: &str, start: usize) -> bool {
    let is_open = |open: char, close: char| text[..start].rfind(open) > text[..start].rfind(close);
    (is_in_code(text, start) && text[start..].split('`').next().is_some_and(|code| code.contains(' ')))
        || is_open('“', '”')
        || is_open('「', '」')
        || text[..start].matches('"').count() % 2 == 1
}
