//! Claude Code: session files of 1.0, 2.0 and 2.1, their agents' files, and stream-json.

mod file;
mod meta;
mod notices;
mod opening;
mod tasks;
mod tools;
mod turns;

pub use meta::lineage;
pub use opening::{Opening, is_saved_result, known_by_path};

use super::family::map_files;
use super::member::Member;
use super::session::Transcript;
use super::weave::{Part, weave};
use crate::config::Settings;

pub fn read(members: &[Member], settings: &Settings) -> Transcript {
    let mut parts: Vec<_> =
        members.iter().zip(map_files(members, |member| read_part(member, settings))).collect();
    // What forks share goes to the one that ends first, and what agents share to the one that began first.
    parts.sort_by_key(|(member, part)| {
        let stream = &part.streams[0];
        let time = if member.is_agent { stream.started } else { stream.last.time };
        (member.is_agent, !member.is_agent && !member.candidate.is_selected, time.is_none(), time)
    });
    weave(parts.into_iter().map(|(_, part)| part).collect())
}

pub fn read_part(member: &Member, settings: &Settings) -> Part {
    let mut file = file::File::new(member, settings);
    let transcript = member.read(|record| file.take(record));
    file.finish(transcript)
}
