//! Claude Code: session files of 1.0, 2.0 and 2.1, their agents' files, and stream-json.

mod file;
mod meta;
mod notices;
mod opening;
mod tasks;
mod tools;
mod turns;

pub use meta::lineage;
pub use opening::{Opening, is_side_file};

use super::family::map_files;
use super::member::Member;
use super::session::Transcript;
use super::weave::{Part, weave};
use crate::config::Settings;

pub fn read(members: &[Member], settings: &Settings) -> Transcript {
    let mut parts: Vec<_> =
        members.iter().zip(map_files(members, |member| read_part(member, settings))).collect();
    // What forks share goes to the one that ends first.
    parts.sort_by_key(|(member, part)| {
        let end = part.streams.first().and_then(|stream| stream.last.time);
        (member.is_agent, !member.candidate.is_selected, end.is_none(), end)
    });
    weave(parts.into_iter().map(|(_, part)| part).collect())
}

pub fn read_part(member: &Member, settings: &Settings) -> Part {
    let mut file = file::File::new(member, settings);
    let transcript = member.read(|record| file.take(record));
    file.finish(transcript)
}
