//! What a prompt tells an agent about itself.

use std::ops::Range;

use super::name::{self, Level};
use super::vocabulary::BriefingWords;
use super::word_list::Words;
use super::words::Protocol;

/// The plugins speak to an agent at the start of its prompt and at the end, so only this much of each is read.
const END_LENGTH: usize = 2 << 10;
/// How far after "you are" its level may stand.
const REACH: usize = 48;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Briefing {
    pub level: Option<Level>,
    /// The labelled name that it is addressed by.
    pub name: Option<String>,
    /// It holds the text with which the plugins load the protocol into an agent.
    pub loads_protocol: bool,
    /// It says that the agent takes another's place.
    pub is_succession: bool,
    /// Its level, if it is for a P7 or a P8 and names the level above too.
    pub level_from_above: Option<Level>,
}

impl Protocol {
    pub fn briefing(&self, prompt: &str) -> Briefing {
        let head = prompt.floor_char_boundary(END_LENGTH);
        let tail = prompt.ceil_char_boundary(prompt.len().saturating_sub(END_LENGTH)).max(head);
        let ends = [&prompt[..head], &prompt[tail..]];
        if !ends.iter().any(|end| name::may_hold_level(end)) {
            return Briefing::default();
        }
        let (text, words) = (ends.concat().to_ascii_lowercase(), &self.words().briefing);
        let levelled: Vec<(Level, Range<usize>)> = name::words(&text)
            .filter_map(|word| Some((name::declared_level(&text[word.clone()])?, word)))
            .collect();
        let addressed = levelled.iter().find(|(_, word)| is_addressed(&text, word, words));
        let levels_before = |list: &Words| -> Vec<Level> {
            let is_before = |(level, word): &&(Level, Range<usize>)| {
                let after_level = text[word.start..].strip_prefix(&format!("p{level}"));
                after_level.is_some_and(|rest| list.at(rest.trim_start_matches([' ', '-']), 0).is_some())
                    && !words.suggestions.occurs_in(clause_before(&text, word))
            };
            levelled.iter().filter(is_before).map(|(level, _)| *level).collect()
        };
        let (by_page, by_mode) = (levels_before(&words.pages), levels_before(&words.modes));
        let loaded = if by_page.is_empty() { &by_mode } else { &by_page };
        // With the pages of both it may be a P8 that has P7s, or a P7 whose prompt was copied from a P8's.
        let by_loading = loaded.iter().max().copied().filter(|level| *level != 8 || !loaded.contains(&7));
        let level = addressed.map(|(level, _)| *level).or(by_loading);
        let is_above = |(other, word): &(Level, Range<usize>)| {
            level == Some(other - 1) && (addressed.is_some() || name::is_labelled(&text[word.clone()]))
        };
        Briefing {
            level,
            name: addressed.map(|(_, word)| text[word.clone()].to_owned()).filter(|it| name::is_labelled(it)),
            loads_protocol: (!by_page.is_empty() && !by_mode.is_empty())
                || (!loaded.is_empty() && words.injections.occurs_in(&text)),
            is_succession: words.successions.occurs_in(&text),
            level_from_above: level.filter(|level| *level < 9 && levelled.iter().any(is_above)),
        }
    }

    /// Whether an agent of this type and description only looks things up.
    pub fn is_lookup(&self, kind: &str, description: &str) -> bool {
        let (lookups, description) = (&self.words().briefing.lookups, description.to_ascii_lowercase());
        lookups.occurs_in(&kind.to_ascii_lowercase())
            || lookups.at(&description, 0).is_some()
            || lookups.ends(&description)
    }
}

fn is_addressed(text: &str, word: &Range<usize>, words: &BriefingWords) -> bool {
    words.addresses.occurs_in(clause_before(text, word))
        && words.possessives.at(text[word.end..].trim_start(), 0).is_none()
}

fn clause_before<'a>(text: &'a str, word: &Range<usize>) -> &'a str {
    let before = &text[text.ceil_char_boundary(word.start.saturating_sub(REACH))..word.start];
    before.rsplit(['\n', '.', '。', ',', '，']).next().unwrap_or_default()
}
