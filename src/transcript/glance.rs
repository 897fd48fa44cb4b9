//! What a hook can learn of one agent without reading its transcript through.

use std::path::Path;

use super::member::Member;
use super::session::{Bystander, Format};
use super::sniff::sniff;
use super::stream::Identity;
use super::{claude, codex};
use crate::config::Settings;
use crate::input::{Candidate, MAX_LINE, Source, Standing};

/// Far deeper than any host lets agents nest.
pub(super) const MAX_ANCESTORS: usize = 64;
const FIRST_TAIL: u64 = 64 << 10;

/// Where a host says who dispatched an agent.
#[derive(Debug, Clone, Copy)]
pub enum Pedigree<'a> {
    /// The session's file, and the agent's id.
    Claude { session: &'a Path, agent_id: &'a str },
    /// The agent's own rollout.
    Codex { rollout: &'a Path },
}

/// The agent and then its ancestors, without the root. One whose record is missing has only its id, and ends the list.
pub fn lineage(pedigree: Pedigree<'_>) -> Vec<Identity> {
    match pedigree {
        Pedigree::Claude { session, agent_id } => claude::lineage(session, agent_id),
        Pedigree::Codex { rollout } => codex::lineage(rollout),
    }
}

pub(super) fn member_at(path: &Path) -> Option<Member> {
    let candidate = Candidate { source: Source::disk(path), standing: Standing::Named, is_selected: true };
    path.is_file().then(|| sniff(&candidate).ok())?
}

/// When an agent last wrote to its own Claude Code or Codex file, and whether it was left in flight.
pub fn last_sign(path: &Path, settings: &Settings) -> Option<Bystander> {
    let mut member = member_at(path)?;
    let (size, mut length) = (path.metadata().ok()?.len(), FIRST_TAIL);
    let mut first = [0];
    let is_plain = std::fs::File::open(path).and_then(|mut file| std::io::Read::read(&mut file, &mut first));
    let can_seek = is_plain.is_ok() && first == *b"{";
    loop {
        let is_whole = !can_seek || length >= size.min(MAX_LINE as u64);
        member.candidate.source =
            if is_whole { Source::disk(path) } else { Source::tail(path, length).ok()? };
        let part = match member.format {
            Format::Claude => claude::read_part(&member, settings),
            Format::Codex => codex::read_part(&member, None, settings),
            _ => return None,
        };
        let stream = part.streams.first()?;
        if stream.has_turns || is_whole {
            return Some(stream.as_bystander());
        }
        length *= 8;
    }
}
