//! Words that rotate a P9 out, and the user's command that moves one to another project.

use std::ops::Range;

use super::line::Tag;
use super::mention::mentions;
use super::name;
use super::verdict::{clauses, is_negated};
use super::vocabulary::Vocabulary;
use super::words::Protocol;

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

struct RotationLine<'a> {
    text: &'a str,
    words: &'a Vocabulary,
    /// Each P9's name and each bare `P9`, in order.
    leads: Vec<Range<usize>>,
    first_condition: usize,
}

impl<'a> RotationLine<'a> {
    fn new(text: &'a str, words: &'a Vocabulary) -> Self {
        let bare = name::words(text).filter(|word| name::bare_level(&text[word.clone()]).is_some());
        let mut leads: Vec<_> = mentions(text, words, &|_| false).into_iter().chain(bare).collect();
        leads.retain(|word| name::declared_level(&text[word.clone()]) == Some(9));
        leads.sort_by_key(|word| word.start);
        let first_condition =
            words.untagged.conditions.find_all(text).next().map_or(text.len(), |word| word.start);
        Self { text, words, leads, first_condition }
    }

    fn is_filler(&self, span: Range<usize>) -> bool {
        self.text.get(span).is_some_and(|gap| gap.len() < 64 && self.words.rotation.fillers.covers(gap))
    }

    fn is_denied(&self, clause: &Range<usize>, word: &Range<usize>) -> bool {
        is_negated(&self.text[clause.start..word.start], &self.words.verdicts)
            || self.first_condition < clause.end
            || self.text[..clause.end].ends_with('?')
    }

    /// Keys and logs are rotated too, so the word has to stand beside a lead, or in a clause of its own.
    fn is_of_a_lead(&self, clause: &Range<usize>, word: &Range<usize>) -> bool {
        let opens_clause = self.is_filler(clause.start..word.start);
        let is_beside = |lead: &Range<usize>| {
            let is_object = self.text.get(word.end..lead.start).is_some_and(|gap| gap.trim().is_empty());
            self.is_filler(lead.end..word.start)
                || is_object
                || (opens_clause && self.is_filler(word.end..lead.start))
        };
        let needs_no_name = self.words.rotation.certain.has(&self.text[word.clone()])
            || (opens_clause && self.is_filler(word.end..clause.end));
        self.leads.iter().any(|lead| needs_no_name || is_beside(lead))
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

impl Protocol {
    /// The arguments of the user's `/pua:p9`, as typed or as a host records a command.
    pub fn lead_command<'a>(&self, text: &'a str) -> Option<&'a str> {
        let between = |open: &str, close: &str| Some(text.split_once(open)?.1.split_once(close)?.0.trim());
        let text = text.trim_start();
        if !text.starts_with(['/', '<']) {
            return None;
        }
        let command = self.words().lead_command.as_str();
        if text.starts_with("<command-") {
            let is_ours =
                between("<command-name>", "</command-name>")?.trim_start_matches('/') == &command[1..];
            return is_ours.then(|| between("<command-args>", "</command-args>").unwrap_or(""));
        }
        text.strip_prefix(command)
            .filter(|rest| rest.is_empty() || rest.starts_with(char::is_whitespace))
            .map(str::trim)
    }

    /// Whether the command's arguments are just a path or a project's name, or say to switch.
    pub fn names_a_project(&self, arguments: &str) -> bool {
        let (text, words) =
            (arguments.trim_end_matches(['。', '.']).to_ascii_lowercase(), &self.words().rotation);
        let is_one_word = !text.contains(|c: char| c.is_whitespace() || "，。；、,;".contains(c));
        let is_path = text.starts_with(['/', '~', '.'])
            || text.get(1..2) == Some(":")
            || (text.is_ascii() && text.contains(['/', '\\']));
        // Chinese has no spaces, so a long run is a sentence and not a name.
        let is_name = words.projects.occurs_in(&text) && (text.is_ascii() || text.chars().count() <= 10);
        words.switches.occurs_in(&text)
            || (is_one_word
                && (is_path
                    || (is_name || text.is_ascii() && text.contains("project"))
                        && !words.same_project.occurs_in(&text)))
    }
}
