//! Tells the record of a session from a page, a prompt or a post that only quotes the protocol.

use crate::protocol::name::{declared_level, is_labelled};
use crate::protocol::{Line, Marker, Protocol, Request, Scanner, Speaker, Topic};

/// What the lines of a text show.
#[derive(Default)]
struct Signs {
    has_user: bool,
    has_agent: bool,
    has_lead: bool,
    has_labelled_speaker: bool,
    /// A line asks for a lead, though we may not know its speaker for the user.
    has_request: bool,
    /// It has the marks that only a terminal draws, or the user's command.
    is_screen: bool,
    /// Before anybody speaks, it uses the words of someone who writes about the protocol.
    has_page_words: bool,
    /// Those words are in a request after `>`, which on a screen is the user's prompt.
    has_quoted_page_words: bool,
    has_placeholder: bool,
}

/// Whether the text is a conversation that holds a marker, or else has two lines of the protocol, one of them in the
/// protocol's own form. Markers that are quoted do not count.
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
    let mut found = scanner.take();
    found.retain(|found| !found.is_fenced);
    let is_conversation = signs.is_conversation() && !found.is_empty();
    let has_own_form = found.iter().any(|found| is_own_form(&found.marker));
    found.retain(|found| is_own_form(&found.marker) || is_in_plain_words(&found.marker, protocol));
    found.dedup_by_key(|found| found.context);
    let lines = found.len() + usize::from(signs.has_request);
    let is_record = (has_own_form || signs.has_request) && lines >= 2;
    let is_page = signs.has_page_words || (signs.has_quoted_page_words && !signs.is_screen);
    !signs.has_placeholder && !is_page && (is_conversation || is_record)
}

impl Signs {
    fn is_conversation(&self) -> bool {
        self.is_screen || (self.has_user && self.has_agent) || (self.has_lead && self.has_labelled_speaker)
    }

    fn note(&mut self, line: &Line<'_>, protocol: &Protocol) {
        let (text, rest) = (line.text.trim_start(), line.rest());
        match &line.speaker {
            Some(Speaker::User) => self.has_user |= !line.is_item,
            Some(Speaker::Agent(speaker)) if !line.is_item => {
                self.has_agent = true;
                self.has_lead |= declared_level(speaker) >= Some(9);
                self.has_labelled_speaker |= is_labelled(speaker) && declared_level(speaker) < Some(9);
            }
            Some(Speaker::Assistant) => self.has_agent = true,
            _ => {}
        }
        let is_command = text.starts_with(['>', '❯']) && protocol.lead_command(rest).is_some();
        self.is_screen |=
            is_command || text.starts_with(['⏺', '⎿']) || (self.has_user && text.starts_with('●'));
        self.has_user |= text.starts_with('❯');
        let request = protocol.request(rest);
        self.has_request |= line.heading == 0 && request == Some(Request::Lead);
        let has_begun = self.has_user || self.has_agent || self.is_screen;
        match line.tag() {
            Some(_) => {
                self.has_placeholder |= ["-<", "-xxx", "-XXX", "-{", "] <"].iter().any(|it| rest.contains(it))
            }
            None if has_begun || !protocol.is_about_protocol(rest) => {}
            None if text.starts_with('>') && matches!(request, Some(Request::Lead | Request::Briefed(_))) => {
                self.has_quoted_page_words = true
            }
            None => self.has_page_words = true,
        }
    }
}

/// A verdict, or a dispatch that is told.
fn is_in_plain_words(marker: &Marker, protocol: &Protocol) -> bool {
    let Marker::Review(review) = marker else {
        return matches!(marker, Marker::Assignment { has_list: false, .. });
    };
    !review.may_be_quoted
        && review.rulings(protocol, &|_| false).iter().any(|ruling| ruling.outcome.is_verdict())
}

fn is_own_form(marker: &Marker) -> bool {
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
