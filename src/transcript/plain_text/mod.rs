//! Reads chats that were saved or pasted as text or Markdown.
//!
//! A `TextLayout` splits the file into turns, and the `Dialogue` follows who is speaking and collects the events.

mod colours;
mod dialogue;
mod layout;
mod recognise;
mod specstory;

use std::io;
use std::ops::ControlFlow;

pub use self::dialogue::Dialogue;
pub use self::layout::TextLayout;
pub use self::recognise::is_session;

use self::colours::strip_colours;
use self::layout::Plain;
use self::specstory::SpecStory;
use super::candidate::{Candidate, Provenance};
use super::session_file::MAX_EVENTS;
use crate::input::{self, LineDecoder, Source};
use crate::messages::{Action, Error, FormatName, InputFault};
use crate::model::{Settings, Transcript};
use crate::protocol::{MAX_GAP, Protocol};

/// Recognises a host's own layout from the start of a file.
pub type FindLayout = fn(&str, &Protocol) -> Option<Box<dyn TextLayout>>;

pub fn read(candidate: &Candidate, settings: &Settings, host_layout: FindLayout) -> Transcript {
    let source = &candidate.source;
    let mut transcript = Transcript::new(FormatName::Text, source.path.clone());
    transcript.is_found_by_content = candidate.provenance == Provenance::Recognised;
    let mut dialogue = Dialogue::new(&source.path, settings);
    if let Err(cause) = read_lines(source, settings, host_layout, &mut dialogue, &mut transcript) {
        transcript.is_refused = InputFault::is_limit(&cause);
        transcript.problems.push(Error::io(Action::Read, &source.path, cause));
    }
    dialogue.finish_into(&mut transcript);
    transcript
}

fn read_lines(
    source: &Source,
    settings: &Settings,
    host_layout: FindLayout,
    dialogue: &mut Dialogue<'_>,
    transcript: &mut Transcript,
) -> io::Result<()> {
    let opened = source.open()?;
    let head = strip_colours(&input::decode(&opened.head).text).into_owned();
    let mut layout: Box<dyn TextLayout> = if specstory::is_specstory(&head) {
        Box::new(SpecStory::default())
    } else {
        host_layout(&head, &settings.protocol).unwrap_or_else(|| Box::new(Plain))
    };
    // Text saved with carriage returns alone is one physical line, in which each part can open with a marker.
    let has_only_returns = head.contains('\r') && !head.trim_end().contains('\n');
    let (mut blanks, mut decoder) = (0, LineDecoder::default());
    let outcome = input::each_line(opened, |number, bytes| {
        blanks = if bytes.trim_ascii().is_empty() { blanks + 1 } else { 0 };
        // No marker continues across this many blank lines, so the rest of a long gap can be skipped.
        if blanks > 2 * MAX_GAP {
            return ControlFlow::Continue(());
        }
        let decoded = decoder.decode(bytes);
        transcript.guessed_encoding = decoded.guessed_encoding().or(transcript.guessed_encoding);
        let text = strip_colours(&decoded.text);
        let most_parts = if has_only_returns { MAX_EVENTS } else { 1 };
        text.trim_end_matches('\r')
            .splitn(most_parts, '\r')
            .for_each(|part| layout.line(number, part, dialogue));
        if dialogue.event_count() > MAX_EVENTS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    layout.finish(dialogue);
    dialogue.start_turn(None);
    if dialogue.event_count() > MAX_EVENTS {
        return Err(io::Error::other(InputFault::Events { limit: MAX_EVENTS }));
    }
    outcome
}
