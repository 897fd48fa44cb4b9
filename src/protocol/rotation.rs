//! Words that rotate a P9 out: in so many words, or by saying that it goes or that another takes over.

use std::ops::Range;

use super::line::Tag;
use super::mention::levelled;
use super::name;
use super::verdict::{clauses, is_negated};
use super::vocabulary::Vocabulary;
use super::word_list::Words;

/// How near to a word of rotation another has to be to change its sense.
const REACH: usize = 24;

pub struct Announced {
    /// The outgoing P9, where the line names it.
    pub outgoing: Option<String>,
}

/// The rotation that a line announces, if any. `text` is in lower case.
pub fn announced(tag: Option<&Tag>, text: &str, words: &Vocabulary) -> Option<Announced> {
    let key = tag.map_or("", |tag| &tag.key);
    let is_tagged = words
        .rotation
        .words
        .find_all(key)
        .any(|word| !is_negated(&key[..word.start].replace('-', " "), &words.verdicts));
    if !is_tagged && !words.rotation.words.occurs_in(text) {
        return None;
    }
    let line = RotationLine::new(text, words);
    let (mut is_said, mut is_denied) = (false, false);
    for clause in clauses(text) {
        for word in words.rotation.words.find_all(&text[clause.clone()]) {
            let word = clause.start + word.start..clause.start + word.end;
            match line.is_denied(&clause, &word) {
                true => is_denied = true,
                false => is_said = is_said || line.is_of_a_lead(&clause, &word),
            }
        }
    }
    (is_said || (is_tagged && !is_denied)).then(|| Announced { outgoing: line.outgoing() })
}

/// A change of lead that is not called a rotation. It is one only if the old lead has a team.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Succession {
    pub outgoing: Option<String>,
    /// Set if the line says only that this P9 takes over. That rotates a lead out only if this one is new.
    pub newcomer: Option<String>,
    /// The line says that the old lead has no team.
    pub is_teamless: bool,
}

pub fn succession(text: &str, words: &Vocabulary) -> Option<Succession> {
    if !text.contains("p9") {
        return None;
    }
    let line = RotationLine::new(text, words);
    let stated = |list: &'_ Words| -> Vec<(Range<usize>, Range<usize>)> {
        let in_clause = |clause: Range<usize>| {
            let word = list.find_all(&text[clause.clone()]).next()?;
            let word = clause.start + word.start..clause.start + word.end;
            // A passive is no hedge here: it only puts the old lead first.
            let before = &text[clause.start..word.start];
            let is_hedged =
                words.assignment.hedges.find_all(before).any(|it| !matches!(&before[it], "被" | "由"));
            (!line.is_denied(&clause, &word) && !is_hedged).then_some((clause, word))
        };
        clauses(text).filter_map(in_clause).take(8).collect()
    };
    let named = |lead: &Range<usize>| Some(text[lead.clone()].to_owned()).filter(|it| name::is_labelled(it));
    let removals = stated(&words.rotation.removals);
    if let Some(lead) = removals.iter().find_map(|(clause, word)| line.removed(clause, word)) {
        return Some(Succession { outgoing: named(lead), ..Succession::default() });
    }
    // An English verb after the name may have a file or a task for its object.
    let transferred = |(_, word): &(_, Range<usize>)| {
        line.object(word).or(line.subject(word).filter(|_| !text[word.clone()].is_ascii()))
    };
    let is_sent = |lead: &&Range<usize>| {
        words.rotation.directions.at(text[lead.end..].trim_start_matches([' ', '`', '*']), 0).is_some()
    };
    let sent = |(_, word): &(_, Range<usize>)| {
        let is_passive = words.rotation.directions.at(text[word.end..].trim_start(), 0).is_some();
        line.object(word)
            .filter(is_sent)
            .or(line.subject(word).filter(|lead| is_passive && lead.end + 1 < word.start))
    };
    let transfers = stated(&words.rotation.transfers);
    if let Some(lead) = transfers
        .iter()
        .find_map(transferred)
        .or_else(|| stated(&words.rotation.movers).iter().find_map(sent))
    {
        return Some(Succession { outgoing: named(lead), ..Succession::default() });
    }
    let moved = words.rotation.moves.find(text).filter(|word| !line.is_denied(&(0..word.end), word));
    if let Some(lead) = moved.and_then(|word| line.moved(&word)) {
        return Some(Succession { outgoing: named(lead), ..Succession::default() });
    }
    let takeovers = stated(&words.rotation.takeovers);
    let newcomer = takeovers.iter().find_map(|(_, word)| line.subject(word))?;
    let is_called_new = words.rotation.newcomers.ends(text[..newcomer.start].trim_end());
    let outgoing =
        line.leads.iter().filter(|lead| text[(*lead).clone()] != text[newcomer.clone()]).find_map(named);
    (!words.rotation.stays.occurs_in(text) && (is_called_new || named(newcomer).is_some())).then(|| {
        Succession { outgoing, newcomer: Some(text[newcomer.clone()].to_owned()), is_teamless: false }
    })
}

struct RotationLine<'a> {
    text: &'a str,
    words: &'a Vocabulary,
    /// Each P9's name and each bare `P9`, in order.
    leads: Vec<Range<usize>>,
    first_condition: usize,
    is_refused: bool,
}

impl<'a> RotationLine<'a> {
    fn new(text: &'a str, words: &'a Vocabulary) -> Self {
        let mut leads = levelled(text, words);
        leads.retain(|word| name::declared_level(&text[word.clone()]) == Some(9));
        let first_condition =
            words.verdicts.conditions.find_all(text).next().map_or(text.len(), |word| word.start);
        let is_refusal = |clause: Range<usize>| {
            let opening = text[clause].split(':').next().unwrap_or_default();
            words.rotation.refusals.has(opening.trim_matches(|c: char| !c.is_alphanumeric()))
        };
        Self { text, words, leads, first_condition, is_refused: clauses(text).any(is_refusal) }
    }

    fn is_filler(&self, span: Range<usize>) -> bool {
        self.text.get(span).is_some_and(|gap| gap.len() < 64 && self.words.rotation.fillers.covers(gap))
    }

    fn is_denied(&self, clause: &Range<usize>, word: &Range<usize>) -> bool {
        let near = self.text.floor_char_boundary(word.start.saturating_sub(REACH)).max(clause.start)
            ..self.text.ceil_char_boundary(word.end + REACH).min(clause.end);
        self.is_refused
            || is_negated(&self.text[clause.start..word.start], &self.words.verdicts)
            || self.words.rotation.deliberations.occurs_in(&self.text[near])
            || self.first_condition < clause.end
            || self.text[..clause.end].ends_with('?')
    }

    /// Keys and logs are rotated too, so the word has to stand beside a lead, or in a clause of its own.
    fn is_of_a_lead(&self, clause: &Range<usize>, word: &Range<usize>) -> bool {
        let opens_clause = self.is_filler(clause.start..word.start);
        let is_beside = |lead: &Range<usize>| {
            let is_object = self
                .text
                .get(word.end..lead.start)
                .is_some_and(|gap| gap.trim_matches([' ', '*', '`']).is_empty());
            self.is_filler(lead.end..word.start)
                || is_object
                || (opens_clause && self.is_filler(word.end..lead.start))
        };
        let needs_no_name = self.words.rotation.certain.has(&self.text[word.clone()])
            || (opens_clause && self.is_filler(word.end..clause.end));
        self.leads.iter().any(|lead| needs_no_name || is_beside(lead))
    }

    /// The P9 that stands right before a word.
    fn subject(&self, word: &Range<usize>) -> Option<&Range<usize>> {
        self.leads
            .iter()
            .rfind(|lead| lead.end <= word.start)
            .filter(|lead| self.is_filler(lead.end..word.start))
    }

    /// The P9 that stands right after a word, and not as the owner of something.
    fn object(&self, word: &Range<usize>) -> Option<&Range<usize>> {
        let next = self
            .leads
            .iter()
            .find(|lead| lead.start > word.end)
            .filter(|lead| self.is_filler(word.end..lead.start))?;
        Some(next).filter(|lead| !self.text[lead.end..].trim_start().starts_with(['的', '\'', '’']))
    }

    /// The P9 before words that move it, or right after their verb, as in `moving p9-a to the other project`.
    fn moved(&self, words: &Range<usize>) -> Option<&Range<usize>> {
        let verb = words.start..words.start + self.text[words.clone()].find(' ').unwrap_or(0);
        let is_hedged = self.words.assignment.hedges.occurs_in(&self.text[..words.start]);
        // `Switching projects: I am now the P9 of …`.
        let is_heading = words.start == 0 && self.text[words.end..].starts_with([':', '.', ',']);
        let object = || self.object(&verb).filter(|_| !is_hedged);
        // `I'm moving off the shop project, to be the P9 of …`.
        let clause_start = self.text[..words.start].rfind([',', ';', '.', '!']).map_or(0, |at| at + 1);
        let is_own = self.is_filler(clause_start..words.start)
            && self.words.selves.occurs_in(&self.text[clause_start..words.start])
            && !name::is_labelled(&self.text[self.leads.first()?.clone()]);
        self.subject(words).or_else(object).or(self.leads.first().filter(|_| is_heading || is_own))
    }

    /// The P9 that a word such as "replace" is said of. In `P9-a replaces the cache` there is none.
    fn removed<'s>(&'s self, clause: &Range<usize>, word: &Range<usize>) -> Option<&'s Range<usize>> {
        let next = self.leads.iter().find(|lead| (word.end..clause.end).contains(&lead.start));
        let is_owner =
            |lead: &Range<usize>| self.text[lead.end..].trim_start().starts_with(['的', '\'', '’']);
        // In `P9-a 换成 P9-b` the one after the word comes in.
        let is_exchange = self.text[word.clone()].ends_with('成');
        let object =
            next.filter(|lead| self.is_filler(word.end..lead.start) && !is_owner(lead) && !is_exchange);
        let ends_clause = self.is_filler(word.end..clause.end);
        let is_of_a_lead = ends_clause || next.is_some_and(|lead| !is_owner(lead));
        let stands_alone = ends_clause && self.is_filler(clause.start..word.start);
        let first = self.leads.first().filter(|lead| stands_alone && lead.start < word.start);
        let is_takeover = self.words.rotation.takeovers.has(&self.text[word.clone()]);
        // In `P9-a 由 P9-b 替换` it is the earlier one that goes.
        let replaced =
            |lead: &'s Range<usize>| match self.text[..lead.start].trim_end().ends_with(['由', '被', '用'])
            {
                true => self.leads.iter().rfind(|earlier| earlier.end < lead.start),
                // In `P9-b 接替` it is the one that comes.
                false if is_takeover && !self.text[lead.end..word.start].contains('被') => None,
                false => Some(lead),
            };
        object.or(self.subject(word).filter(|_| is_of_a_lead).and_then(replaced)).or(first)
    }

    /// The outgoing P9 is the first one named. In `P9 换届，由 p9-pay 接手` that is the bare `P9`, and p9-pay succeeds it.
    fn outgoing(&self) -> Option<String> {
        let first = self.leads.first()?;
        let named = self.leads.iter().find(|lead| name::is_labelled(&self.text[(*lead).clone()]))?;
        let is_successor = self.text[named.end..].trim_start().starts_with('接')
            || self.text[..named.start].trim_end().ends_with(" by");
        let is_first = named == first || self.is_filler(first.end..named.start);
        (is_first && !is_successor).then(|| self.text[named.clone()].to_owned())
    }
}
