//! Follows code fences and quoted examples, in which a marker is shown and not said.

use super::line::Line;
use super::vocabulary::Vocabulary;

#[derive(Debug, Default)]
pub struct Quotation {
    /// The character and length of the open code fence.
    fence: Option<(char, usize)>,
    passage: Option<Passage>,
}

/// The lines that a line ending in a colon introduces.
#[derive(Debug, Clone, Copy)]
struct Passage {
    is_example: bool,
    has_begun: bool,
    is_after_gap: bool,
}

impl Quotation {
    pub fn is_in_fence(&self) -> bool {
        self.fence.is_some()
    }

    pub fn is_example(&self) -> bool {
        self.is_in_fence() || self.passage.is_some_and(|passage| passage.is_example)
    }

    pub fn is_introduced(&self) -> bool {
        self.passage.is_some()
    }

    /// Whether this line could open or close a quotation.
    pub fn wants(&self, text: &str) -> bool {
        self.passage.is_some() || fence_of(text).is_some() || ends_in_colon(text)
    }

    /// Returns whether the line opens or closes a fence.
    pub fn follow_fence(&mut self, text: &str) -> bool {
        let Some((mark, length, is_bare)) = fence_of(text) else { return false };
        match self.fence {
            None => self.fence = Some((mark, length)),
            Some((opener, least)) if opener == mark && length >= least && is_bare => self.fence = None,
            Some(_) => return false,
        }
        self.passage = None;
        true
    }

    pub fn end_passage(&mut self) {
        self.passage = None;
    }

    /// A passage is one paragraph, or several if they are block quotes.
    pub fn before_line(&mut self, line: &Line<'_>) {
        let Some(passage) = &mut self.passage else { return };
        if line.rest().is_empty() && line.speaker.is_none() {
            passage.is_after_gap = passage.has_begun;
        } else if !line.is_block_quote() && (passage.is_after_gap || line.speaker.is_some()) {
            self.passage = None;
        } else {
            (passage.has_begun, passage.is_after_gap) = (true, false);
        }
    }

    pub fn after_line(&mut self, line: &Line<'_>, words: &Vocabulary) {
        if self.is_example() || line.rest().is_empty() || !ends_in_colon(line.text) || line.tag().is_some() {
            return;
        }
        let sentence = line.rest().rsplit(". ").next().unwrap_or_default().to_ascii_lowercase();
        let is_example = words.quoting.examples.occurs_in(&sentence);
        self.passage = Some(Passage { is_example, has_begun: false, is_after_gap: false });
    }
}

fn ends_in_colon(text: &str) -> bool {
    text.trim_end_matches([' ', '*', '\r']).ends_with([':', '：'])
}

/// A fence's character and length, and whether nothing follows it.
fn fence_of(text: &str) -> Option<(char, usize, bool)> {
    let text = text.trim_start_matches([' ', '\t', '>', '▎', '●', '⏺', '-', '*']);
    let mark = text.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let after = text.trim_start_matches(mark);
    let length = text.len() - after.len();
    (length >= 3 && !after.contains(mark)).then(|| (mark, length, after.trim().is_empty()))
}
