//! A dispatch that a sentence tells of. All text here is in lower case, with ASCII punctuation.

use std::ops::Range;

use super::mention::{groups, levelled, mentions};
use super::name;
use super::untagged::is_quoted;
use super::verdict::{clauses, is_negated};
use super::vocabulary::Vocabulary;

/// How far after its verb a child's name may stand.
pub const REACH: usize = 48;

pub struct ToldDispatch<'a> {
    pub parent: Option<&'a str>,
    pub children: Vec<&'a str>,
    /// The children are whom something is sent to.
    pub is_handover: bool,
}

pub fn dispatch_in<'a>(text: &'a str, words: &Vocabulary) -> Option<ToldDispatch<'a>> {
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
        let (object, rest) = (&text[verb.end..clause.end], &text[clause.end..]);
        Clause { before, verb: &text[verb], object, rest, words }.dispatch()
    })
}

pub fn is_denied(before: &str, words: &Vocabulary) -> bool {
    is_negated(before, &words.verdicts) || (!before.is_ascii() && words.untagged.denials.occurs_in(before))
}

pub fn is_example(text: &str, words: &Vocabulary) -> bool {
    let quoting = &words.quoting;
    quoting.suppositions.occurs_in(text)
        || (text.contains(':') && quoting.examples.occurs_in(text.split(':').next().unwrap_or(text)))
}

/// A clause, taken apart at its verb of dispatch.
struct Clause<'a, 'w> {
    before: &'a str,
    verb: &'a str,
    object: &'a str,
    /// The clauses after this one.
    rest: &'a str,
    words: &'w Vocabulary,
}

impl<'a> Clause<'a, '_> {
    fn dispatch(&self) -> Option<ToldDispatch<'a>> {
        let forms = &self.words.assignment;
        let parent = match levelled(self.before, self.words).pop() {
            Some(word) if forms.fillers.covers(&self.before[word.end..]) => Some(&self.before[word]),
            Some(_) => return None,
            None => None,
        };
        let (start, mut children) = self.children(parent)?;
        // `P7 dispatches nobody` is a rule, and `P7-db dispatches` a deed.
        children.retain(|child| parent.is_none_or(name::is_labelled) || name::is_labelled(child));
        children.retain(|child| Some(*child) != parent);
        let gap = self.object[..start].trim_end_matches([' ', '`', '*']);
        let is_handover = forms.recipients.ends(if gap.is_empty() { self.verb } else { gap });
        (!children.is_empty()).then_some(ToldDispatch { parent, children, is_handover })
    }

    /// Where the first child stands in the object, and the children.
    fn children(&self, parent: Option<&str>) -> Option<(usize, Vec<&'a str>)> {
        let names = mentions(self.object, self.words, &|_| false);
        if let Some(group) =
            groups(self.object, &names, self.words).first().filter(|it| self.is_object(&it[0]))
        {
            return Some((group[0].start, group.iter().map(|name| &self.object[name.clone()]).collect()));
        }
        if let Some(name) = self.named_next().filter(|_| self.has_count(0..self.object.len())) {
            return Some((self.object.len(), vec![name]));
        }
        // Software spawns agents too, so one with no level counts only as the deed of an agent of ours.
        let no_level = || {
            let word = self.words.assignment.nameless.find_all(self.object).next();
            word.filter(|_| parent.is_some() || self.is_by_speaker())
        };
        let child = levelled(self.object, self.words).into_iter().next().or_else(no_level)?;
        (self.is_object(&child) && self.is_specific(&child)).then(|| (child.start, vec![&self.object[child]]))
    }

    fn is_object(&self, word: &Range<usize>) -> bool {
        let (gap, forms) = (&self.object[..word.start], &self.words.assignment);
        // In `一个同级的 p9-pay` the words before 的 describe the child.
        let is_described =
            [self.verb, gap].iter().any(|it| it.contains('个')) && !forms.recipients.occurs_in(gap);
        let is_related = || forms.relations.find_all(gap).any(|it| !(is_described && &gap[it] == "的"));
        gap.len() <= REACH && !is_related() && !is_negated(gap, &self.words.verdicts)
    }

    /// `派 P8` and `spawning agents` are what a rule is about. A deed has a count or a purpose.
    fn is_specific(&self, child: &Range<usize>) -> bool {
        let forms = &self.words.assignment;
        // In `a notice to the agent` the count is of something else.
        let start = forms.recipients.find_all(&self.object[..child.start]).last().map_or(0, |it| it.end);
        let after = self.object[child.end..].trim_start_matches([' ', ')']);
        self.has_count(start..child.end) || forms.purposes.at(after, 0).is_some()
    }

    fn has_count(&self, span: Range<usize>) -> bool {
        [self.verb, &self.object[span]].iter().any(|part| self.words.assignment.counts.occurs_in(part))
    }

    /// With no subject, `dispatch to an agent` is a step of a design.
    fn is_by_speaker(&self) -> bool {
        let forms = &self.words.assignment;
        self.words.selves.occurs_in(self.before)
            || (forms.fillers.covers(self.before)
                && forms.recipients.at(self.object.trim_start(), 0).is_none())
    }

    /// The name in `another lead, p9-pay, to …`, which is a clause by itself.
    fn named_next(&self) -> Option<&'a str> {
        let clause = &self.rest[clauses(self.rest).next()?];
        let name = mentions(clause, self.words, &|_| false).into_iter().next()?;
        let is_alone = self.words.assignment.namings.covers(&clause[..name.start])
            && !clause[name.end..].contains(char::is_alphanumeric);
        is_alone.then(|| &clause[name])
    }
}
