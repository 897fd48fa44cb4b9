//! Dispatches that are told and not made: a lead's assignment line, a sentence, or a trace of arrows.

use std::ops::Range;

use super::line::ascii_forms;
use super::mention::{groups, levelled, mentions};
use super::name::{self, Level};
use super::untagged::is_quoted;
use super::verdict::{clauses, is_negated};
use super::vocabulary::Vocabulary;
use super::words::Protocol;

/// How far after its verb a child's name may stand.
const REACH: usize = 48;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Assignment {
    /// Who dispatches, where that is not simply the speaker.
    pub parent: Option<String>,
    /// Labelled names. In a sentence also a bare `P7`, or words such as `sub-agent`.
    pub children: Vec<String>,
    /// The P9 whose team they are, where a lead's line names it.
    pub lead: Option<String>,
    pub form: AssignmentForm,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum AssignmentForm {
    #[default]
    Stated,
    /// An arrow with no verb.
    Arrow,
    /// It says only that they are at work, and not who dispatched them.
    Status,
}

/// Reads what follows `[P9-分配]`. All text in this file is in lower case, with ASCII punctuation.
pub fn under_tag(text: &str, level: Level, words: &Vocabulary) -> Assignment {
    let mut assignment = Assignment::default();
    for clause in clauses(text).map(|clause| &text[clause]) {
        let is_delayed = words.assignment.delays.occurs_in(clause);
        for word in levelled(clause, words) {
            let written = &clause[word.clone()];
            match name::declared_level(written) {
                Some(9) if level == 9 && name::is_labelled(written) => {
                    assignment.lead.get_or_insert_with(|| written.to_owned());
                }
                Some(below) if below < level && !is_delayed && !is_denied(&clause[..word.start], words) => {
                    assignment.children.push(written.to_owned());
                }
                _ => {}
            }
        }
    }
    assignment
}

fn is_denied(before: &str, words: &Vocabulary) -> bool {
    is_negated(before, &words.verdicts) || (!before.is_ascii() && words.untagged.denials.occurs_in(before))
}

/// The dispatches that a line tells of.
pub fn told(text: &str, words: &Vocabulary) -> Vec<Assignment> {
    let traced = in_trace(text, words);
    if traced.is_empty() {
        in_sentence(text, words).map_or_else(|| at_work(text, words), |told| vec![told])
    } else {
        traced
    }
}

impl Protocol {
    pub fn tells_of_team_at_work(&self, report: &str) -> bool {
        report.lines().any(|line| !at_work(&ascii_forms(line).to_ascii_lowercase(), self.words()).is_empty())
    }
}

/// `P8-api、P8-web 都还在跑`.
fn at_work(text: &str, words: &Vocabulary) -> Vec<Assignment> {
    let working = &words.assignment.working;
    if !working.occurs_in(text) || words.verdicts.conditions.occurs_in(text) || is_example(text, words) {
        return Vec::new();
    }
    let is_stated = |clause: &&str| {
        working.find_all(clause).next().is_some_and(|word| !is_denied(&clause[..word.start], words))
            && !clause.ends_with('?')
    };
    // In `p8-a 在调参数, p8-b 在改缓存, 都还在跑` the last clause speaks of the whole sentence.
    let is_of_all = |clause: &str| {
        words.verdicts.everyone.occurs_in(clause) && mentions(clause, words, &|_| false).is_empty()
    };
    let (mut teams, mut lead) = (Vec::<Assignment>::new(), under_tag(text, 9, words).lead);
    for sentence in text.split_inclusive([';', '.', '!', '?']) {
        let is_whole = sentence.split_inclusive(',').filter(is_stated).any(is_of_all);
        for clause in sentence.split_inclusive(',') {
            let mut named = under_tag(clause, 9, words);
            lead = named.lead.or(lead);
            named.children.retain(|child| name::is_labelled(child) && (is_whole || is_stated(&clause)));
            match teams.last_mut().filter(|team| team.lead == lead) {
                Some(team) => team.children.extend(named.children),
                None => teams.push(Assignment { lead: lead.clone(), form: AssignmentForm::Status, ..named }),
            }
        }
    }
    teams.retain(|team| !team.children.is_empty());
    teams
}

fn is_example(text: &str, words: &Vocabulary) -> bool {
    let quoting = &words.quoting;
    quoting.suppositions.occurs_in(text)
        || (text.contains(':') && quoting.examples.occurs_in(text.split(':').next().unwrap_or(text)))
}

/// A call of the team tool, or a sentence that says that the speaker made one.
pub fn creates_team(text: &str, words: &Vocabulary) -> bool {
    let forms = &words.assignment;
    let Some((before, after)) = text.split_once(&words.team_tool.to_ascii_lowercase()) else { return false };
    let before = before.trim_matches([' ', '`', '*', ':']);
    let clause = clauses(before).last().map_or("", |clause| &before[clause]);
    let is_told = forms.uses.ends(clause)
        && !is_denied(clause, words)
        && !forms.hedges.occurs_in(clause)
        && levelled(clause, words).is_empty();
    (is_told || (before.is_empty() && after.starts_with('(')))
        && !forms.refusals.occurs_in(text)
        && !words.verdicts.conditions.occurs_in(before)
}

fn in_sentence(text: &str, words: &Vocabulary) -> Option<Assignment> {
    let forms = &words.assignment;
    if !forms.verbs.occurs_in(text) || forms.refusals.occurs_in(text) || is_example(text, words) {
        return None;
    }
    let first_condition = words.verdicts.conditions.find_all(text).next().map_or(text.len(), |it| it.start);
    clauses(text).filter(|clause| !text[clause.clone()].ends_with('?')).find_map(|clause| {
        let verb = forms.verbs.find_all(&text[clause.clone()]).next()?;
        let verb = clause.start + verb.start..clause.start + verb.end;
        let before = &text[clause.start..verb.start];
        let is_unreal =
            first_condition < verb.start || is_denied(before, words) || forms.hedges.occurs_in(before);
        if is_unreal || is_quoted(text, verb.start) {
            return None;
        }
        let parent = match levelled(before, words).last() {
            Some(word) if forms.fillers.covers(&before[word.end..]) => Some(before[word.clone()].to_owned()),
            Some(_) => return None,
            None => None,
        };
        // `P7 dispatches nobody` is a rule, and `P7-db dispatches` a deed.
        let is_general = parent.as_deref().is_some_and(|parent| !name::is_labelled(parent));
        let mut children = children_after(&text[verb.end..clause.end], words);
        children.retain(|child| !is_general || name::is_labelled(child));
        (!children.is_empty()).then_some(Assignment { parent, children, ..Assignment::default() })
    })
}

fn children_after(text: &str, words: &Vocabulary) -> Vec<String> {
    let is_object = |word: &Range<usize>| {
        let gap = &text[..word.start];
        gap.len() <= REACH && !words.assignment.relations.occurs_in(gap) && !is_negated(gap, &words.verdicts)
    };
    let names = mentions(text, words, &|_| false);
    let named = groups(text, &names, words).into_iter().next().filter(|group| is_object(&group[0]));
    let nameless = || {
        levelled(text, words).into_iter().next().or_else(|| words.assignment.nameless.find_all(text).next())
    };
    let children = named.map_or_else(|| nameless().filter(is_object).into_iter().collect(), <[_]>::to_vec);
    children.into_iter().map(|word| text[word].to_owned()).collect()
}

/// `P9 → dispatch_task → P8-api`. With no verb an arrow may be a report or an order of work, so it counts only if it
/// points down, or from one P7 to another.
fn in_trace(text: &str, words: &Vocabulary) -> Vec<Assignment> {
    if !text.contains(['→', '>', '▶']) || words.assignment.refusals.occurs_in(text) {
        return Vec::new();
    }
    let (names, has_verb) = (levelled(text, words), words.assignment.verbs.occurs_in(text));
    if names
        .first()
        .is_none_or(|first| text[..first.start].chars().filter(|c| c.is_alphabetic()).count() > 12)
    {
        return Vec::new();
    }
    let link = |pair: &[Range<usize>]| {
        let (parent, child) = (&text[pair[0].clone()], &text[pair[1].clone()]);
        let gap = &text[pair[0].end..pair[1].start];
        let is_arrow =
            ["→", "->", "=>", "▶"].iter().any(|arrow| gap.contains(arrow)) && gap.len() <= 2 * REACH;
        let (from, to) = (name::declared_level(parent)?, name::declared_level(child)?);
        let is_dispatch = to < from || (to == from && (to == 7 || has_verb));
        (is_arrow && is_dispatch && !gap.contains([',', ';']) && name::is_labelled(child)).then(|| {
            Assignment {
                parent: Some(parent.to_owned()),
                children: vec![child.to_owned()],
                lead: None,
                form: if has_verb { AssignmentForm::Stated } else { AssignmentForm::Arrow },
            }
        })
    };
    names.windows(2).map_while(link).collect()
}
