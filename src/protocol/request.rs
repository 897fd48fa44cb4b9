//! What the user asks of the plugin: its commands, and a move to another project.

use std::ops::Range;

use super::line::ascii_forms;
use super::name::Level;
use super::verdict::is_negated;
use super::words::Protocol;

/// A longer prompt is a task or a pasted page, in which these words ask for nothing.
const MAX_REQUEST: usize = 400;

/// `P9 模式是什么` is a question, though it opens like an order.
const QUESTION_REACH: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Request {
    Director,
    DismissAll,
    /// Any other command of the plugin.
    Plugin,
    /// In plain words: go on to another project.
    Move,
    /// In plain words: work as a P9.
    Lead,
    /// The prompt for an agent of this level, from the one above it.
    Briefed(Level),
    /// `/pua:p7`.
    HelperMode,
    /// A question about the protocol, whose answer will quote it.
    Explain,
}

/// The name and arguments of a command, as typed or as a host records it.
fn command(text: &str) -> Option<(&str, &str)> {
    let between = |open: &str, close: &str| Some(text.split_once(open)?.1.split_once(close)?.0.trim());
    if text.trim_start().starts_with("<command-") {
        let name = between("<command-name>", "</command-name>")?.trim_start_matches('/');
        return Some((name, between("<command-args>", "</command-args>").unwrap_or("")));
    }
    // People say a sentence first, and then give the command.
    let slash = text[..text.floor_char_boundary(MAX_REQUEST)].find('/')?;
    let before = text[..slash].trim_end();
    let rest = (before.is_empty() || before.ends_with(['。', '，', '.', ','])).then(|| &text[slash + 1..])?;
    let (name, arguments) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
    Some((name, arguments.trim()))
}

impl Protocol {
    /// The arguments of the user's `/pua:p9`.
    pub fn lead_command<'a>(&self, text: &'a str) -> Option<&'a str> {
        command(text)
            .filter(|(name, _)| *name == &self.words().lead_command[1..])
            .map(|(_, arguments)| arguments)
    }

    pub fn request(&self, text: &str) -> Option<Request> {
        let words = self.words();
        match command(text).map(|(name, _)| name) {
            Some(name) if name == &words.director_command[1..] => Some(Request::Director),
            Some(name) if name == &words.dismiss_command[1..] => Some(Request::DismissAll),
            Some(name) if name == &words.helper_command[1..] => Some(Request::HelperMode),
            Some(name) if name.split(':').next() == Some(&words.any_command[1..]) => Some(Request::Plugin),
            _ if let Some(level) = self.briefing(text).level_from_above => Some(Request::Briefed(level)),
            _ if text.len() > MAX_REQUEST => None,
            _ if self.asks_to_move(text) => Some(Request::Move),
            _ => self.request_about_protocol(&text.trim().to_ascii_lowercase()),
        }
    }

    /// Whichever comes first: `用 P9 模式看看如何提速` asks for work, and `如何用 P9 模式` for an answer.
    fn request_about_protocol(&self, text: &str) -> Option<Request> {
        let words = &self.words().requests;
        if !words.subjects.occurs_in(text) {
            return None;
        }
        let question = words.questions.find_all(text).next();
        let is_asked =
            |lead: &Range<usize>| question.as_ref().is_some_and(|it| it.start < lead.end + QUESTION_REACH);
        match words.lead.find(text) {
            Some(lead) if !is_asked(&lead) => Some(Request::Lead),
            _ => question.map(|_| Request::Explain),
        }
    }

    /// Whether the words say to go on to another project.
    pub fn asks_to_move(&self, text: &str) -> bool {
        let (text, words) = (ascii_forms(text).to_ascii_lowercase(), self.words());
        let has_project =
            words.rotation.projects.occurs_in(&text) || text.contains("repo") || text.contains("仓库");
        has_project
            && words.rotation.moves.find(&text).is_some_and(|found| {
                !is_negated(&text[..found.start], &words.verdicts)
                    && !words.verdicts.conditions.occurs_in(&text[..found.start])
                    && !words.rotation.same_project.occurs_in(&text[found])
                    && !text.trim_end().ends_with('?')
            })
    }

    /// Whether the command's arguments are just a path or a project's name, or open by saying to switch.
    pub fn names_a_project(&self, arguments: &str) -> bool {
        let (text, words) =
            (arguments.trim_end_matches(['。', '.']).to_ascii_lowercase(), &self.words().rotation);
        let is_one_word = !text.contains(|c: char| c.is_whitespace() || "，。；、,;".contains(c));
        let is_path = text.starts_with(['/', '~', '.'])
            || text.get(1..2) == Some(":")
            || (text.is_ascii() && text.contains(['/', '\\']));
        // Chinese has no spaces, so a long run is a sentence and not a name.
        let is_name = words.projects.occurs_in(&text) && (text.is_ascii() || text.chars().count() <= 10);
        let mut clauses = text.split(['，', '。', ',']).map(str::trim_start);
        let has_outside_path =
            text.split_whitespace().any(|word| word.starts_with("../") || word.starts_with("~/"));
        let is_sent_on =
            has_outside_path || words.projects.occurs_in(&text) || words.leading.occurs_in(&text);
        (has_outside_path && words.projects.occurs_in(&text))
            || (is_sent_on && clauses.clone().next().is_some_and(|first| words.abandons.occurs_in(first)))
            || clauses.any(|clause| words.switches.at(clause, 0).is_some())
            || (is_one_word
                && (is_path
                    || (is_name || text.is_ascii() && text.contains("project"))
                        && !words.same_project.occurs_in(&text)))
    }
}
