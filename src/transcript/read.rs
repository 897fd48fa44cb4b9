//! Hands a family to the reader of its format.

use super::family::Family;
use super::session::{Format, Transcript};
use super::{claude, codex, generic, text};
use crate::config::Settings;

/// Nothing, if it is chat JSON that nobody pointed to and that has no dispatch or marker.
pub fn read(family: &Family, settings: &Settings) -> Option<Transcript> {
    let first = &family.members[0];
    Some(match first.format {
        Format::Claude | Format::ClaudeStream => claude::read(&family.members, settings),
        Format::Codex => codex::read(&family.members, settings),
        Format::CodexExec => codex::read_exec(first, settings),
        Format::Chat | Format::EventLines | Format::OtherJsonl => generic::read(first, settings)?,
        Format::Text => text::read(&first.candidate.source, settings),
    })
}
