//! Agents' names and the levels that they carry.

use std::ops::Range;

/// 8 for a P8. Agents with no declared level that nest too deep go below 7.
pub type Level = i32;

/// The form in which names are compared.
pub fn normalise(name: &str) -> String {
    // Names are compared often, and most are ASCII.
    if name.is_ascii() {
        let mut name = name.trim().replace('_', "-");
        name.make_ascii_lowercase();
        return name;
    }
    name.trim().chars().flat_map(char::to_lowercase).map(|c| if c == '_' { '-' } else { c }).collect()
}

/// The level of a bare `P8`.
pub fn bare_level(word: &str) -> Option<Level> {
    match word.as_bytes() {
        [b'p' | b'P', digit @ b'7'..=b'9'] => Some(Level::from(digit - b'0')),
        [b'p' | b'P', b'1', b'0'] => Some(10),
        _ => None,
    }
}

/// A quick filter: false if no word of the text can declare a level.
pub fn may_hold_level(text: &str) -> bool {
    let bytes = text.as_bytes();
    memchr::memchr2_iter(b'p', b'P', bytes)
        .any(|at| matches!(bytes[at + 1..], [b'7'..=b'9', ..] | [b'1', b'0', ..]))
}

/// The level that is the first or last part of a name, as in `p8-backend` and `tech-lead-p9`.
pub fn declared_level(name: &str) -> Option<Level> {
    // A plugin's agent is `plugin:name`, a teammate `name@team`, and some hosts write `/root/name`.
    let name = name.split('@').next()?.rsplit([':', '/']).next()?.trim();
    let mut parts = name.split(['-', '_', ' ']);
    bare_level(parts.next()?).or_else(|| bare_level(parts.next_back()?)).or_else(|| suffixed_level(name))
}

/// The level of `后端P8` or `观音P9`. Phones are named so too, so such a name is no sign of the protocol by itself.
pub fn suffixed_level(name: &str) -> Option<Level> {
    let level = name.trim_start_matches(is_han);
    bare_level(level).filter(|_| (2..=4).contains(&name[..name.len() - level.len()].chars().count()))
}

/// The level that an agent declares: in its name, else its type, else a name that opens its description.
pub fn declared_level_of(name: &str, kind: &str, description: &str) -> Option<Level> {
    // `P7-2` is as likely a step of a plan.
    let described = || opening_name(description).filter(|word| stem(word).contains(char::is_alphabetic));
    declared_level(name).or_else(|| declared_level(kind)).or_else(|| declared_level(described()?))
}

/// The `P8` that opens a description. Plans number their phases so too, so it counts only where the protocol runs.
/// `P10` is more often a percentile than a director, whom nobody below would dispatch.
pub fn hinted_level(description: &str) -> Option<Level> {
    opening_level(description).filter(|level| *level < 10)
}

fn opening_level(description: &str) -> Option<Level> {
    let opening = description.trim_start_matches(['[', '【', '(', '*', ' ']);
    bare_level(opening.split(|c: char| !c.is_ascii_alphanumeric()).next()?)
}

/// The labelled word that opens a description, as `P8-api` does `P8-api endpoints`.
pub fn opening_name(description: &str) -> Option<&str> {
    let word = &description[words(description).next()?];
    (is_labelled(word) && declared_level(word) == opening_level(description)).then_some(word)
}

/// Whether the text is a name such as `p8-api`, and nothing else.
pub fn is_only_a_name(text: &str) -> bool {
    opening_name(text) == Some(text)
}

/// A name without its level, normalised: `api` for `P8-api` and for `api_p8`.
pub fn stem(name: &str) -> String {
    if suffixed_level(name).is_some() {
        return name.chars().filter(|c| is_han(*c)).collect();
    }
    let name = normalise(name);
    let parts = name.split(['-', ' ']).filter(|part| !part.is_empty() && bare_level(part).is_none());
    parts.collect::<Vec<_>>().join("-")
}

pub fn is_han(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{323af}')
}

fn is_joiner(c: char) -> bool {
    c == '-' || c == '_'
}

/// The words that could be names. An ASCII name ends where the ASCII does. Chinese after a hyphen is part of the
/// name, to the end of the run.
pub fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at + text[at..].find(|c: char| c.is_alphanumeric() && !is_han(c))?;
        let (mut end, mut previous) = (start, ' ');
        for (offset, c) in text[start..].char_indices() {
            let goes_on = match is_han(c) {
                true => is_han(previous) || is_joiner(previous),
                false => is_joiner(c) || (c.is_alphanumeric() && (!is_han(previous) || c.is_ascii_digit())),
            };
            if !goes_on {
                break;
            }
            previous = c;
            end = if is_joiner(c) { end } else { start + offset + c.len_utf8() };
        }
        at = end;
        Some(start..end)
    })
}

/// Whether a word declares a level and is more than a bare `P8`, or a range such as `P7-P8`.
pub fn is_labelled(word: &str) -> bool {
    declared_level(word).is_some() && !word.split(is_joiner).all(|part| bare_level(part).is_some())
}
