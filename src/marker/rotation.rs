//! Words that rotate a P9 out, and the user's command that moves one to another project.

use super::Protocol;
use super::line::Tag;
use super::name;
use super::verdict::{clauses, is_negated};
use super::vocabulary::Vocabulary;

/// If the line, in lower case, announces a rotation: the first P9 that it names, unless that is a bare `P9`.
pub fn announced(tag: Option<&Tag>, text: &str, words: &Vocabulary) -> Option<Option<String>> {
    let rotation = &words.rotation;
    let leads: Vec<_> =
        (super::mention::mentions(text, words, &|_| false).into_iter().chain(name::words(text)))
            .filter(|word| name::label(&text[word.clone()]) == Some(9))
            .collect();
    let (mut is_said, mut is_denied) = (false, false);
    for clause in clauses(text) {
        for word in rotation.words.find_all(&text[clause.clone()]) {
            let (start, end) = (clause.start + word.start, clause.start + word.end);
            let is_beside = |lead: &std::ops::Range<usize>| {
                let between =
                    if lead.end <= start { text.get(lead.end..start) } else { text.get(end..lead.start) };
                let starts_clean = lead.end <= start
                    || rotation.fillers.fill(&text[clause.start..start])
                    || text[end..lead.start.max(end)].trim().is_empty();
                starts_clean
                    && between.is_some_and(|between| between.len() < 64 && rotation.fillers.fill(between))
            };
            let stands_alone = rotation.fillers.fill(&text[clause.start..start])
                && rotation.fillers.fill(&text[end..clause.end]);
            if is_negated(&text[clause.start..start], &words.verdicts)
                || words.untagged.conditions.occurs_in(&text[..clause.end])
                || text[..clause.end].ends_with('?')
            {
                is_denied = true;
            } else if !leads.is_empty() {
                is_said |=
                    stands_alone || rotation.certain.has(&text[start..end]) || leads.iter().any(is_beside);
            }
        }
    }
    let is_tagged = tag.is_some_and(|tag| rotation.words.occurs_in(&tag.key));
    let named = leads
        .iter()
        .filter(|lead| name::is_labelled(&text[(*lead).clone()]))
        .min_by_key(|lead| (lead.start, lead.end));
    // In `P9 换届，由 p9-pay 接手` the first one named is the bare one, and p9-pay is its successor.
    let is_first = |lead: &&std::ops::Range<usize>| {
        let is_successor =
            text[lead.end..].trim_start().starts_with("接") || text[..lead.start].trim_end().ends_with(" by");
        !is_successor
            && leads.iter().all(|other| {
                other.start >= lead.start
                    || text.get(other.end..lead.start).is_some_and(|gap| rotation.fillers.fill(gap))
            })
    };
    (is_said || (is_tagged && !is_denied))
        .then(|| named.filter(is_first).map(|lead| text[lead.clone()].to_owned()))
}

impl Protocol {
    /// The arguments of the user's `/pua:p9`, typed or as Claude Code records it.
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
