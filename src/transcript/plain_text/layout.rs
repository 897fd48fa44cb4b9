//! `TextLayout`: the ways in which a chat is saved as text.

use super::dialogue::Dialogue;

/// A way of saving a chat, which decides whose words each line holds.
pub trait TextLayout {
    fn line(&mut self, number: u32, text: &str, dialogue: &mut Dialogue<'_>);

    fn finish(&mut self, _dialogue: &mut Dialogue<'_>) {}
}

pub struct Plain;

impl TextLayout for Plain {
    fn line(&mut self, number: u32, text: &str, dialogue: &mut Dialogue<'_>) {
        dialogue.line(number, text);
    }
}
