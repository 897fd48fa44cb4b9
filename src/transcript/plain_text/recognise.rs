//! Tells the record of a session from a page, a prompt or a post that only quotes the protocol.

use crate::protocol::name::is_labelled;
use crate::protocol::{Line, Marker, Protocol, Scanner, Speaker, Topic};

/// What the lines of a text show.
#[derive(Default)]
struct Signs {
    has_user: bool,
    has_agent: bool,
    has_command: bool,
    /// Outside the markers, it uses the words of someone who writes about the protocol.
    has_page_words: bool,
    has_placeholder: bool,
}

/// Whether the text holds markers that were said and not quoted, and enough of a session around them.
pub fn is_session(text: &str, protocol: &Protocol) -> bool {
    if is_definition(text) {
        return false;
    }
    let (mut scanner, mut signs) = (Scanner::new(protocol), Signs::default());
    for (number, text) in text.lines().enumerate() {
        let line = Line::new(text, protocol, &|_| false);
        if !scanner.is_in_fence() {
            signs.note(&line, protocol);
        }
        scanner.feed(&number, &line);
    }
    scanner.end_message();
    let found = scanner.take();
    let said = found.iter().filter(|found| !found.is_fenced && is_said(&found.marker));
    let mut lines: Vec<usize> = said.map(|found| found.context).collect();
    lines.dedup();
    let has_speakers = (signs.has_user && signs.has_agent) || signs.has_command;
    !signs.has_placeholder
        && if has_speakers { !lines.is_empty() } else { lines.len() >= 2 && !signs.has_page_words }
}

impl Signs {
    fn note(&mut self, line: &Line<'_>, protocol: &Protocol) {
        let (text, rest) = (line.text.trim_start(), line.rest());
        let is_prompt = line.speaker == Some(Speaker::User) || text.starts_with(['>', '❯']);
        self.has_user |= line.speaker == Some(Speaker::User) || text.starts_with('❯');
        self.has_agent |= line.speaker.as_ref().is_some_and(|speaker| *speaker != Speaker::User);
        // Only a terminal draws these.
        self.has_command |= text.starts_with(['⏺', '●']) && self.has_user || text.starts_with(['⏺', '⎿']);
        self.has_command |= is_prompt && protocol.lead_command(rest).is_some() && !self.has_page_words;
        match line.tag() {
            Some(_) => {
                self.has_placeholder |= ["-<", "-xxx", "-XXX", "-{", "] <"].iter().any(|it| rest.contains(it))
            }
            None => self.has_page_words |= protocol.is_about_protocol(rest),
        }
    }
}

/// Only the protocol's own tags, and what a labelled agent does, count. Prose can say anything.
fn is_said(marker: &Marker) -> bool {
    match marker {
        Marker::Narration(narration) => narration.shows_protocol && narration.topic != Topic::Unknown,
        Marker::Signal(signal) => signal.targets.iter().any(|target| is_labelled(target)),
        Marker::Dispatch(dispatch) => is_labelled(&dispatch.child),
        _ => false,
    }
}

/// A skill, an agent or a post starts with front matter that describes it.
fn is_definition(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim_end);
    lines.next() == Some("---")
        && lines.take_while(|line| *line != "---").any(|line| {
            ["description:", "layout:", "author:", "categories:"].iter().any(|key| line.starts_with(key))
        })
}
