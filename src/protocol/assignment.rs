//! Dispatches that are told and not made: a lead's assignment line, a sentence, or a trace of arrows.

use std::ops::Range;

use super::dispatch;
use super::mention::{groups, levelled, mentions};
use super::name::{self, Level};
use super::untagged::is_quoted;
use super::verdict::{clauses, is_negated};
use super::vocabulary::Vocabulary;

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
    words.assignment.working.find_all(clause).any(|word| is_negated(&clause[..word.start], &words.verdicts))
}

pub fn is_denied(before: &str, words: &Vocabulary) -> bool {
    is_negated(before, &words.verdicts) || (!before.is_ascii() && words.untagged.denials.occurs_in(before))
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

pub fn is_example(text: &str, words: &Vocabulary) -> bool {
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
        let mut children = children_after(&text[verb.clone()], &text[verb.end..clause.end], words);
        if children.iter().all(|child| !name::is_labelled(child))
            && forms.counts.occurs_in(&text[verb.start..clause.end])
        {
            children =
                named_next(&text[clause.end..], words).map_or(children, |child| vec![child.to_owned()]);
        }
        // Software spawns agents too, so one with no level counts only as the deed of an agent of ours.
        let is_own = parent.is_some()
            || (forms.fillers.covers(before)
                && forms.recipients.at(text[verb.end..].trim_start(), 0).is_none())
            || words.rotation.selves.occurs_in(before);
        children.retain(|child| is_own || name::declared_level(child).is_some());
        children.retain(|child| !is_general || name::is_labelled(child));
        let child_start = children.first().and_then(|child| text[verb.start..].find(child.as_str()))?;
        let is_handover =
            forms.recipients.ends(text[..verb.start + child_start].trim_end_matches([' ', '`', '*']));
        let form = if is_handover { AssignmentForm::Handover } else { AssignmentForm::Stated };
        Some(Assignment { parent, children, lead: None, form })
    })
}

/// The name in `another lead, p9-pay, to …`, which is a clause by itself.
fn named_next<'a>(rest: &'a str, words: &Vocabulary) -> Option<&'a str> {
    let clause = &rest[clauses(rest).next()?];
    let name = mentions(clause, words, &|_| false).into_iter().next()?;
    let is_alone = words.assignment.namings.covers(&clause[..name.start])
        && !clause[name.end..].contains(char::is_alphanumeric);
    is_alone.then(|| &clause[name])
}

fn children_after(verb: &str, text: &str, words: &Vocabulary) -> Vec<String> {
    let is_object = |word: &Range<usize>| {
        let gap = &text[..word.start];
        let forms = &words.assignment;
        // In `一个同级的 p9-pay` the words before 的 describe the child.
        let is_described =
            [verb, gap].iter().any(|part| part.contains('个')) && !forms.recipients.occurs_in(gap);
        let is_related = forms.relations.find_all(gap).any(|it| !(is_described && &gap[it] == "的"));
        gap.len() <= REACH && !is_related && !is_negated(gap, &words.verdicts)
    };
    let names = mentions(text, words, &|_| false);
    let named = groups(text, &names, words).into_iter().next().filter(|group| is_object(&group[0]));
    // `派 P8` and `spawning agents` are what a rule is about. A deed has a count or a purpose.
    let is_specific = |word: &Range<usize>| {
        let forms = &words.assignment;
        // In `a notice to the agent` the count is of something else.
        let start = forms.recipients.find_all(&text[..word.start]).last().map_or(0, |it| it.end);
        [verb, &text[start..word.end]].iter().any(|part| forms.counts.occurs_in(part))
            || forms.purposes.at(text[word.end..].trim_start_matches([' ', ')']), 0).is_some()
    };
    let nameless = || {
        let bare = levelled(text, words).into_iter().next();
        bare.or_else(|| words.assignment.nameless.find_all(text).next()).filter(is_specific)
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
