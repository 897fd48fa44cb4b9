//! Dispatches that are told and not made: a lead's assignment line, a sentence, a written call or a trace of arrows.

use std::ops::Range;

use super::dispatch;
use super::mention::levelled;
use super::name::{self, Level};
use super::sentence::{self, REACH, is_denied};
use super::verdict::{clauses, is_negated};
use super::vocabulary::Vocabulary;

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
    /// Work is sent to them, so they may have been there already.
    Handover,
    /// An arrow with no verb.
    Arrow,
    /// It says only that they are at work, and not who dispatched them.
    Status,
}

/// Reads what follows `[P9-分配]`. All text in this file is in lower case, with ASCII punctuation.
pub fn under_tag(text: &str, level: Level, words: &Vocabulary) -> Assignment {
    let mut assignment = Assignment::default();
    for clause in clauses(text).map(|clause| &text[clause]) {
        let is_delayed = words.assignment.delays.occurs_in(clause) || has_not_started(clause, words);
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

/// `p8-cart 没能启动`.
pub fn has_not_started(clause: &str, words: &Vocabulary) -> bool {
    let mut starts = words.assignment.starts.find_all(clause).chain(words.assignment.verbs.find_all(clause));
    starts.any(|word| is_negated(&clause[..word.start], &words.verdicts))
}

/// The dispatches that a line tells of.
pub fn told(text: &str, words: &Vocabulary) -> Vec<Assignment> {
    let traced = in_trace(text, words);
    if traced.is_empty() { stated(text, words).into_iter().collect() } else { traced }
}

pub fn stated(text: &str, words: &Vocabulary) -> Option<Assignment> {
    in_call(text, words).or_else(|| in_sentence(text, words)).filter(|_| !dispatch::has_failed(text, words))
}

/// `Agent(subagent_type="senior-engineer-p7", name="p7-tax")`. `Task(id=3)` is a line of any scheduler's log.
fn in_call(text: &str, words: &Vocabulary) -> Option<Assignment> {
    let (tool, arguments) = text.trim_start_matches([' ', '`', '*']).split_once('(')?;
    let is_call = tool == "agent" || (tool == "task" && dispatch::has_prompt_or_type(arguments));
    let child = || dispatch::labelled_child(arguments).unwrap_or(tool).to_owned();
    (is_call && !words.assignment.refusals.occurs_in(arguments.rsplit(')').next()?))
        .then(|| Assignment { children: vec![child()], ..Assignment::default() })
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
    let told = sentence::dispatch_in(text, words)?;
    Some(Assignment {
        parent: told.parent.map(str::to_owned),
        children: told.children.into_iter().map(str::to_owned).collect(),
        lead: None,
        form: if told.is_handover { AssignmentForm::Handover } else { AssignmentForm::Stated },
    })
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
