//! Lines that give verdicts. They are read once the names dispatched before them are known.

use std::ops::Range;

use super::line::IsKnown;
use super::mention::{extent, groups, mentions};
use super::name::Level;
use super::ruling::{Row, Ruling, Subject};
use super::untagged;
use super::verdict::{Verdict, clauses, first_verdict, of_clause};
use super::vocabulary::Vocabulary;
use super::words::Protocol;

#[derive(Debug, Clone)]
pub struct Review {
    pub form: Form,
    /// The level in the line's tag, such as the 9 of `[P9-验收]`.
    pub tag_level: Option<Level>,
    /// The line itself, and then the list or table that comes next.
    pub rows: Vec<Row>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Tagged { says_accept: bool },
    Untagged,
}

impl Review {
    pub fn rulings(&self, protocol: &Protocol, is_known: IsKnown<'_>) -> Vec<Ruling> {
        match (self.form, self.rows.first()) {
            (_, None) => Vec::new(),
            (Form::Untagged, Some(row)) => untagged::rulings(row, protocol.words()),
            (Form::Tagged { says_accept }, _) => self.tagged_rulings(says_accept, protocol.words(), is_known),
        }
    }

    fn tagged_rulings(&self, says_accept: bool, words: &Vocabulary, is_known: IsKnown<'_>) -> Vec<Ruling> {
        let rows: Vec<ParsedRow> =
            self.rows.iter().map(|row| ParsedRow::new(&row.words, words, is_known)).collect();
        let head = &rows[0];
        let opens_with_name = head.names.first().is_some_and(|name| !has_words(&head.text[..name.start]));
        let heads_a_list =
            rows.len() > 1 && head.names.is_empty() && (self.tag_level.is_some() || !has_words(&head.text));
        if self.tag_level.is_none() && !opens_with_name && !heads_a_list {
            return Vec::new();
        }
        // The first line's verdict applies to the rows that only name an agent.
        let overall = head.names.is_empty().then(|| head.verdict_of(0..head.text.len(), words)).flatten();
        let by_tag = (says_accept && overall.is_none()).then_some(Verdict::Accepted);
        let lists_criteria = words.verdicts.criteria.occurs_in(&head.text);
        let mut rulings = Vec::new();
        for (index, row) in rows.iter().enumerate() {
            let details = rows[index + 1..].iter().take_while(|row| row.names.is_empty());
            let mut verdicts = row.verdicts(says_accept, words);
            if let Some((group, last @ None)) = verdicts.last_mut() {
                let is_bare = row.has_only_names(words);
                let from_head = if index > 0 && is_bare { overall.or(by_tag) } else { None };
                *last = of_details(details, words)
                    .filter(|_| (index == 0 && !lists_criteria) || (index > 0 && is_bare))
                    .or(from_head);
                *last = last.or(by_tag.filter(|_| index == 0 && is_bare && !group.is_empty()));
            }
            for (group, verdict) in verdicts {
                let Some(verdict) = verdict.filter(|verdict| *verdict != Verdict::Pending) else { continue };
                rulings
                    .extend(group.iter().map(|name| self.rows[index].ruling(index, name, verdict.accepts())));
            }
        }
        if rows.iter().all(|row| row.names.is_empty()) && self.tag_level.is_some() {
            let verdict = overall.or_else(|| of_details(rows[1..].iter(), words).filter(|_| !lists_criteria));
            let subject = match words.verdicts.everyone.occurs_in(&head.text) || !head.excepted.is_empty() {
                true => Subject::Everyone { except: head.excepted.clone() },
                false => Subject::Unnamed,
            };
            let (row, span) = (0, self.rows[0].start..self.rows[0].text.len());
            let verdict = verdict.filter(|verdict| *verdict != Verdict::Pending);
            rulings.extend(verdict.map(|verdict| Ruling {
                subject,
                is_acceptance: verdict.accepts(),
                row,
                span,
            }));
        }
        rulings
    }
}

/// A checklist under a name: any rejection in it wins.
fn of_details<'a>(rows: impl Iterator<Item = &'a ParsedRow>, words: &Vocabulary) -> Option<Verdict> {
    let verdicts = rows.filter_map(|row| row.verdict_of(0..row.text.len(), words));
    verdicts.reduce(|first, next| if next == Verdict::Rejected { next } else { first })
}

fn has_words(text: &str) -> bool {
    text.contains(char::is_alphanumeric)
}

/// One row, with its parentheses set aside.
struct ParsedRow {
    text: String,
    /// As long as `text`, and blank except for the parentheses that name no agent.
    asides: String,
    names: Vec<Range<usize>>,
    /// As in `all passed except p8-b`. They are not among `names`.
    excepted: Vec<String>,
}

type Group<'a> = &'a [Range<usize>];

impl ParsedRow {
    fn new(row: &str, words: &Vocabulary, is_known: IsKnown<'_>) -> Self {
        let (mut text, mut asides) = (String::with_capacity(row.len()), String::with_capacity(row.len()));
        let blank = |target: &mut String, part: &str| target.extend(std::iter::repeat_n(' ', part.len()));
        let mut rest = row;
        while let Some((before, after)) = rest.split_once('(')
            && let Some((inside, after)) = after.split_once(')')
        {
            text.push_str(before);
            blank(&mut asides, before);
            blank(&mut text, &rest[before.len()..rest.len() - after.len()]);
            asides.push(' ');
            if mentions(inside, words, is_known).is_empty() {
                asides.push_str(inside)
            } else {
                blank(&mut asides, inside)
            }
            asides.push(',');
            rest = after;
        }
        text.push_str(rest);
        blank(&mut asides, rest);
        // An agent that is called `ok` must not hide the verdict.
        let mut names = mentions(&text, words, is_known);
        names.retain(|name| !words.verdicts.accepted.has(&text[name.clone()]));
        let is_excepted = |group: &Group<'_>| {
            words.verdicts.exceptions.ends(text[..group[0].start].trim_end_matches([' ', '*', '`']))
        };
        let (excepted, names): (Vec<_>, Vec<_>) =
            groups(&text, &names, words).into_iter().partition(is_excepted);
        let excepted = excepted.concat().into_iter().map(|name| text[name].to_owned()).collect();
        Self { names: names.concat(), text, asides, excepted }
    }

    fn verdict_of(&self, span: Range<usize>, words: &Vocabulary) -> Option<Verdict> {
        first_verdict(&self.text[span.clone()], &words.verdicts)
            .or_else(|| first_verdict(self.asides.get(span)?, &words.verdicts))
    }

    fn has_only_names(&self, words: &Vocabulary) -> bool {
        let span = extent(&self.names);
        groups(&self.text, &self.names, words).len() == 1
            && !self.text[..span.start].contains(char::is_alphabetic)
            && !has_words(&self.text[span.end..])
    }

    /// The verdict of each group of names.
    fn verdicts(&self, says_accept: bool, words: &Vocabulary) -> Vec<(Group<'_>, Option<Verdict>)> {
        let groups = groups(&self.text, &self.names, words);
        if let [group] = groups[..]
            && let Some(verdict) = says_accept.then(|| self.verdict_of_fields(group, words)).flatten()
        {
            return vec![(group, Some(verdict))];
        }
        // Each group's own text starts with the part of its clause that stands before it.
        let mut previous_end = None;
        let leads: Vec<Range<usize>> = (groups.iter().map(|group| extent(group)))
            .map(|names| self.lead(previous_end.replace(names.end), names.start))
            .collect();
        let verdict = |index: usize| {
            let (names, lead) = (extent(groups[index]), &self.text[leads[index].clone()]);
            let until = leads.get(index + 1).map_or(self.text.len(), |next| next.start);
            if words.verdicts.handovers.ends(lead.trim_end()) {
                return None;
            }
            let before = of_clause(lead, &words.verdicts);
            let is_lone = groups.len() == 1 && !words.verdicts.handovers.occurs_in(lead);
            let is_heading = !lead.trim_end().ends_with(char::is_alphanumeric);
            (before.filter(|verdict| !verdict.accepts()))
                .or_else(|| self.verdict_of(names.end..until, words))
                .or(before.filter(|_| is_heading))
                .or_else(|| self.verdict_of(0..names.start, words).filter(|_| is_lone))
        };
        (0..groups.len()).map(|index| (groups[index], verdict(index))).collect()
    }

    /// The start of the clause that holds a name, unless those words follow straight on from an earlier name.
    fn lead(&self, previous_end: Option<usize>, name: usize) -> Range<usize> {
        let from = previous_end.unwrap_or(0);
        let between = &self.text[from..name];
        let last = clauses(between)
            .last()
            .filter(|last| !between[last.clone()].ends_with([',', ';', '.', '!', '?', '|']));
        match last {
            Some(last) if previous_end.is_none() || last.start > 0 => from + last.start..name,
            _ => name..name,
        }
    }

    /// `[ACCEPT] p8-a | task: T-1` accepts, unless a field such as `result` says otherwise.
    fn verdict_of_fields(&self, group: Group<'_>, words: &Vocabulary) -> Option<Verdict> {
        let names = extent(group);
        let (gap, fields) = self.text[names.end..].split_once('|')?;
        let fields: Option<Vec<(&str, &str)>> =
            fields.split('|').filter(|field| has_words(field)).map(|field| field.split_once(':')).collect();
        let judge = |(key, value): (&str, &str)| match key.trim() {
            key if words.verdicts.fields.has(key) => first_verdict(value, &words.verdicts),
            key if words.verdicts.accepted.has(key) => of_clause(&format!("{key}:{value}"), &words.verdicts),
            _ => None,
        };
        let verdict = fields?.into_iter().filter_map(judge).max();
        (!has_words(gap) && !has_words(&self.text[..names.start]))
            .then_some(verdict.unwrap_or(Verdict::Accepted))
    }
}
