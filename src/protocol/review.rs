//! Lines that give verdicts. They are read once the names dispatched before them are known.

use std::ops::Range;

use super::mention::{extent, groups, mentions};
use super::name::{self, Level};
use super::ruling::{Decision, Row, Ruling, Subject};
use super::speaker::IsKnown;
use super::team::{self, Presence};
use super::untagged;
use super::verdict::{Verdict, clauses, of_clause, of_statement};
use super::vocabulary::Vocabulary;
use super::words::Protocol;

#[derive(Debug, Clone)]
pub struct Review {
    pub form: Form,
    /// The level in the line's tag, such as the 9 of `[P9-验收]`.
    pub tag_level: Option<Level>,
    /// The line itself, and then the list or table that comes next.
    pub rows: Vec<Row>,
    /// It may be a quotation, so it is no evidence by itself that the protocol is running.
    pub may_be_quoted: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Tagged {
        says_accept: bool,
    },
    /// A lead's tag that we do not know. Only a verdict on a name counts.
    OtherTag,
    /// Sentences, with no tag or under one that opens no review.
    Untagged,
}

impl Review {
    pub fn rulings(&self, protocol: &Protocol, is_known: IsKnown<'_>) -> Vec<Ruling> {
        match (self.form, self.rows.first()) {
            (_, None) => Vec::new(),
            (Form::Untagged, Some(row)) => untagged::rulings(row, protocol.words()),
            (Form::Tagged { says_accept }, _) => self.tagged_rulings(says_accept, protocol.words(), is_known),
            (Form::OtherTag, _) => {
                let mut rulings = self.tagged_rulings(false, protocol.words(), is_known);
                rulings.retain(|ruling| {
                    matches!(ruling.subject, Subject::Named(_)) && ruling.outcome != Decision::Unclear
                });
                rulings
            }
        }
    }

    pub fn presence(&self, protocol: &Protocol) -> impl Iterator<Item = Presence> {
        self.rows.iter().map(|row| team::presence(&row.words, protocol.words()))
    }

    pub fn is_in_plain_words(&self) -> bool {
        self.form == Form::Untagged || (self.form == Form::OtherTag && self.tag_level.is_none())
    }

    /// Whether it opens with a name and the protocol's own word for an acceptance.
    pub fn has_protocol_word(&self, protocol: &Protocol) -> bool {
        let (text, words) = (self.rows.first().map_or("", |row| row.words.trim()), protocol.words());
        let name = mentions(text, words, &|_| false).into_iter().next().filter(|name| name.start == 0);
        name.is_some_and(|name| words.untagged.alone.at(text[name.end..].trim_start(), 0).is_some())
    }

    /// Whether a review that names nobody is of an agent's delivery. A lead that works alone reviews its own subtasks.
    pub fn is_of_a_delivery(&self, protocol: &Protocol) -> bool {
        let (text, words) = (self.rows.first().map_or("", |row| &row.words), &protocol.words().verdicts);
        name::words(text).any(|word| name::bare_level(&text[word]) == Some(8))
            || clauses(text).map(|clause| &text[clause]).any(|clause| {
                (words.decisive.occurs_in(clause) || words.everyone.occurs_in(clause))
                    && !words.tests.occurs_in(clause)
            })
    }

    fn tagged_rulings(&self, says_accept: bool, words: &Vocabulary, is_known: IsKnown<'_>) -> Vec<Ruling> {
        let rows: Vec<ParsedRow> =
            self.rows.iter().map(|row| ParsedRow::new(&row.words, words, is_known)).collect();
        let head = &rows[0];
        let opens_with_name = head.names.first().is_some_and(|name| !has_words(&head.text[..name.start]));
        let heads_a_list =
            rows.len() > 1 && head.names.is_empty() && (self.tag_level.is_some() || !has_words(&head.text));
        if self.tag_level.is_none() && !opens_with_name && !heads_a_list && !head.is_enclosed {
            return Vec::new();
        }
        // The first line's verdict applies to the rows that only name an agent.
        let overall = head.names.is_empty().then(|| head.verdict_of(0..head.text.len(), words)).flatten();
        let by_tag = (says_accept && overall.is_none()).then_some(Verdict::Accepted);
        let lists_criteria = words.verdicts.criteria.occurs_in(&head.text);
        let conclusion = rows[1..].iter().rev().find_map(|row| row.conclusion(words));
        let is_of_one = rows.iter().map(|row| row.names.len()).sum::<usize>() == 1;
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
                let outcome = Decision::from(conclusion.filter(|_| is_of_one).or(verdict));
                // A name further on, or further down, may be only mentioned.
                let is_reviewed = index == 0 && opens_with_name && group.first() == head.names.first();
                if outcome != Decision::Unclear || is_reviewed {
                    rulings.extend(group.iter().map(|name| self.rows[index].ruling(index, name, outcome)));
                }
            }
        }
        if rows.iter().all(|row| row.names.is_empty()) && self.tag_level.is_some() {
            let details = || of_details(rows[1..].iter(), words).filter(|_| !lists_criteria);
            let verdict = conclusion.or(overall).or_else(details);
            let is_of_everyone = clauses(&head.text).map(|clause| &head.text[clause]).any(|clause| {
                words.verdicts.everyone.occurs_in(clause)
                    && !words.verdicts.tests.occurs_in(clause)
                    && of_clause(clause, &words.verdicts).is_some()
            });
            let subject = match is_of_everyone || !head.excepted.is_empty() {
                true => Subject::Everyone { except: head.excepted.clone() },
                false => Subject::Unnamed,
            };
            let (row, span) = (0, self.rows[0].start..self.rows[0].text.len());
            rulings.extend(verdict.map(|_| Ruling { subject, outcome: verdict.into(), row, span }));
        }
        rulings
    }
}

/// A checklist under a name: any rejection in it wins.
fn of_details<'a>(rows: impl Iterator<Item = &'a ParsedRow>, words: &Vocabulary) -> Option<Verdict> {
    let verdicts = rows.filter_map(|row| row.verdict_of(0..row.text.len(), words));
    verdicts.reduce(|first, next| if next == Verdict::Rejected { next } else { first })
}

/// What follows the key of a line such as `结论: 通过`.
pub fn conclusion_in<'a>(text: &'a str, words: &Vocabulary) -> Option<&'a str> {
    let (key, value) = text.split_once(':')?;
    words.verdicts.fields.has(key.trim_matches(|c: char| !c.is_alphanumeric())).then_some(value)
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
    /// Its only name ends it, in a parenthesis.
    is_enclosed: bool,
}

type Group<'a> = &'a [Range<usize>];

impl ParsedRow {
    fn new(row: &str, words: &Vocabulary, is_known: IsKnown<'_>) -> Self {
        let (mut text, mut asides) = (String::with_capacity(row.len()), String::with_capacity(row.len()));
        let blank = |target: &mut String, part: &str| target.extend(std::iter::repeat_n(' ', part.len()));
        // In `通过 (p8-api)` the parenthesis says whose verdict it is.
        let all = mentions(row, words, is_known);
        let is_enclosed = matches!(&all[..], [name]
            if row[..name.start].trim_end().ends_with('(') && row[name.end..].trim_matches([' ', '.']) == ")");
        let mut rest = row;
        while !is_enclosed
            && let Some((before, after)) = rest.split_once('(')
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
        // A P9 is reviewed only in a row of its own. In `p9-shop: p8-cart 通过` it is who says so.
        let is_lead = |name: &Range<usize>| name::declared_level(&row[name.clone()]) == Some(9);
        if let Some(first) = names.first()
            && (!names.iter().all(is_lead) || has_words(&text[..first.start]))
        {
            for lead in names.extract_if(.., |name| is_lead(name)) {
                text.replace_range(lead.clone(), &" ".repeat(lead.len()));
            }
        }
        let is_excepted = |group: &Group<'_>| {
            words.verdicts.exceptions.ends(text[..group[0].start].trim_end_matches([' ', '*', '`']))
        };
        let (excepted, names): (Vec<_>, Vec<_>) =
            groups(&text, &names, words).into_iter().partition(is_excepted);
        let excepted = excepted.concat().into_iter().map(|name| text[name].to_owned()).collect();
        Self { names: names.concat(), text, asides, excepted, is_enclosed }
    }

    fn verdict_of(&self, span: Range<usize>, words: &Vocabulary) -> Option<Verdict> {
        of_statement(&self.text[span.clone()], &words.verdicts)
            .or_else(|| of_statement(self.asides.get(span)?, &words.verdicts))
    }

    fn conclusion(&self, words: &Vocabulary) -> Option<Verdict> {
        of_statement(conclusion_in(&self.text, words)?, &words.verdicts)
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
            key if words.verdicts.fields.has(key) => of_statement(value, &words.verdicts),
            key if words.verdicts.accepted.has(key) => of_clause(&format!("{key}:{value}"), &words.verdicts),
            _ => None,
        };
        let verdict = fields?.into_iter().filter_map(judge).max();
        (!has_words(gap) && !has_words(&self.text[..names.start]))
            .then_some(verdict.unwrap_or(Verdict::Accepted))
    }
}
