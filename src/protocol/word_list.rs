//! `Words`: one list of the vocabulary, and the ways to look for its words in a text.

use std::ops::Range;

use serde::Deserialize;

/// Words in lower case, the longest first. They are looked for in text that is in lower case too.
#[derive(Debug, Deserialize)]
#[serde(from = "Vec<String>")]
pub struct Words {
    words: Vec<String>,
    /// For each first byte, a bit for each second byte that follows it in some word. Most places in a text fail this.
    openings: Box<[u32; 256]>,
}

impl From<Vec<String>> for Words {
    fn from(mut words: Vec<String>) -> Self {
        words.iter_mut().for_each(|word| word.make_ascii_lowercase());
        words.sort_by_key(|word| std::cmp::Reverse(word.len()));
        let mut openings = Box::new([0; 256]);
        for word in &words {
            match *word.as_bytes() {
                [first, second, ..] => openings[usize::from(first)] |= bit_of(second),
                [only] => openings[usize::from(only)] = u32::MAX,
                [] => {}
            }
        }
        Self { words, openings }
    }
}

fn bit_of(byte: u8) -> u32 {
    1 << (byte % 32)
}

impl Words {
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.words.iter().map(String::as_str)
    }

    fn may_open(&self, rest: &[u8]) -> bool {
        let second = rest.get(1).copied().unwrap_or(0);
        rest.first().is_some_and(|first| self.openings[usize::from(*first)] & bit_of(second) != 0)
    }

    pub fn has(&self, word: &str) -> bool {
        self.words.iter().any(|listed| listed.eq_ignore_ascii_case(word))
    }

    /// The length of the word that starts at `at`.
    pub fn at(&self, text: &str, at: usize) -> Option<usize> {
        let rest = text.as_bytes().get(at..).filter(|rest| self.may_open(rest))?;
        let starts =
            |word: &&String| word.as_bytes().first() == rest.first() && rest.starts_with(word.as_bytes());
        self.words.iter().filter(starts).map(String::len).find(|length| is_whole(text, at..at + length))
    }

    pub fn ends(&self, text: &str) -> bool {
        self.words
            .iter()
            .any(|word| text.ends_with(word) && is_whole(text, text.len() - word.len()..text.len()))
    }

    /// The text without these words, and the marks around them, at its end.
    pub fn trim_end<'a>(&self, text: &'a str) -> &'a str {
        let mut text = text;
        loop {
            text = text.trim_end_matches(|c: char| !c.is_alphanumeric() && c != '?');
            let whole =
                |word: &String| text.strip_suffix(word).filter(|rest| is_whole(text, rest.len()..text.len()));
            match self.words.iter().find_map(whole) {
                Some(rest) if rest.len() < text.len() => text = rest,
                _ => return text,
            }
        }
    }

    pub fn find_all<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> {
        let places = (0..text.len()).filter(move |at| self.may_open(&text.as_bytes()[*at..]));
        places.filter_map(move |at| Some(at..at + self.at(text, at)?))
    }

    pub fn occurs_in(&self, text: &str) -> bool {
        self.find_all(text).next().is_some()
    }

    /// Whether the text has no words but these.
    pub fn covers(&self, text: &str) -> bool {
        is_made_of(text, &[self])
    }
}

/// Whether the text has no words but those of these lists.
pub fn is_made_of(text: &str, lists: &[&Words]) -> bool {
    let mut covered = 0;
    text.char_indices().all(|(at, c)| {
        if at >= covered {
            covered = at + lists.iter().filter_map(|list| list.at(text, at)).max().unwrap_or(0);
        }
        at < covered || !c.is_alphanumeric()
    })
}

/// Chinese has no spaces, so only an end in ASCII has to be the end of a word.
fn is_whole(text: &str, span: Range<usize>) -> bool {
    let is_part = |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_alphanumeric);
    let runs_on = |at: usize| at > 0 && is_part(at - 1) && is_part(at);
    !runs_on(span.start) && !runs_on(span.end)
}
