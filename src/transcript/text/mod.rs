//! Text and Markdown: saved or pasted chat, Claude Code's `/export`, SpecStory.

mod dialogue;
mod screen;
mod specstory;

use std::io;

pub use dialogue::Dialogue;

use super::session::{Format, Transcript};
use crate::config::Settings;
use crate::error::Error;
use crate::input::{self, GO_ON, STOP, Source};
use crate::marker::MAX_GAP;

const MAX_EVENTS: usize = 1_000_000;

/// A way of saving a chat, which decides whose words each line holds.
trait Layout {
    fn line(&mut self, number: u32, text: &str, dialogue: &mut Dialogue<'_>);

    fn finish(&mut self, _dialogue: &mut Dialogue<'_>) {}
}

struct Plain;

impl Layout for Plain {
    fn line(&mut self, number: u32, text: &str, dialogue: &mut Dialogue<'_>) {
        dialogue.line(number, text);
    }
}

pub fn read(source: &Source, settings: &Settings) -> Transcript {
    let mut transcript = Transcript::new(Format::Text, source.path.clone());
    let mut dialogue = Dialogue::new(&source.path, settings);
    if let Err(cause) = read_lines(source, settings, &mut dialogue) {
        transcript.problems.push(Error::io("read", &source.path, &cause));
    }
    dialogue.finish_into(&mut transcript);
    transcript
}

fn read_lines(source: &Source, settings: &Settings, dialogue: &mut Dialogue<'_>) -> io::Result<()> {
    let opened = source.open()?;
    let head = input::strip_colours(&input::decode_line(&opened.head)).into_owned();
    let mut layout: Box<dyn Layout> = if specstory::is_specstory(&head) {
        Box::new(specstory::SpecStory::default())
    } else if screen::is_screen(&head, &settings.protocol) {
        Box::new(screen::Screen::default())
    } else {
        Box::new(Plain)
    };
    // Text saved with carriage returns alone is one physical line, in which each part can open with a marker.
    let has_only_returns = head.contains('\r') && !head.trim_end().contains('\n');
    let mut blanks = 0;
    let outcome = input::each_line(opened, |number, bytes| {
        blanks = if bytes.trim_ascii().is_empty() { blanks + 1 } else { 0 };
        // Any marker is over by then, so the rest of a long gap says nothing.
        if blanks > 2 * MAX_GAP {
            return GO_ON;
        }
        let decoded = input::decode_line(bytes);
        let text = input::strip_colours(&decoded);
        let most_parts = if has_only_returns { MAX_EVENTS } else { 1 };
        text.trim_end_matches('\r')
            .splitn(most_parts, '\r')
            .for_each(|part| layout.line(number, part, dialogue));
        if dialogue.event_count() > MAX_EVENTS { STOP } else { GO_ON }
    });
    layout.finish(dialogue);
    if dialogue.event_count() > MAX_EVENTS {
        return Err(io::Error::other(format!("it has more than {MAX_EVENTS} events, which is the limit")));
    }
    outcome
}
