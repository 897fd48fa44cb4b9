//! What a hook can learn of one agent from the end of its file.

use std::path::Path;
use std::{fs, io};

use super::detect;
use crate::input::{MAX_LINE, Source};
use crate::model::{Settings, UnlinkedAgent};
use crate::transcript::{Candidate, Provenance};

const FIRST_TAIL: u64 = 64 << 10;

/// When an agent last wrote to its own file, and whether it was left in a call.
pub fn last_activity(path: &Path, settings: &Settings) -> Option<UnlinkedAgent> {
    let candidate = Candidate::on_disk(path, Provenance::Named, true);
    let mut file = path.is_file().then(|| detect::detect(&candidate).ok())??.file;
    let (size, mut length) = (path.metadata().ok()?.len(), FIRST_TAIL);
    let mut first = [0];
    let is_plain = fs::File::open(path).and_then(|mut file| io::Read::read(&mut file, &mut first));
    let can_seek = is_plain.is_ok() && first == *b"{";
    loop {
        let is_whole = !can_seek || length >= size.min(MAX_LINE as u64);
        file.candidate.source =
            if is_whole { Source::disk(path) } else { Source::tail(path, length).ok()? };
        let logs = (file.format.parse_file?)(&file, settings);
        let log = logs.first()?;
        if log.has_turns || is_whole {
            return Some(log.as_unlinked());
        }
        length *= 8;
    }
}
