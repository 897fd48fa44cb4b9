//! Reading `teardown.jsonl`: all of it, or only its end.

use std::io;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use super::contents::{InvalidEntry, TeardownLog};
use crate::base::fingerprint::{Fingerprint, Repeats};
use crate::base::location::Location;
use crate::base::time::{Time, Zone};
use crate::input::{self, JsonRecord, Overlay, Source};
use crate::messages::{Action, Error, InputFault, Unwritable};
use crate::model::Settings;
use crate::store::disk::{self, FileStamp};
use crate::store::names::LOG;
use crate::sys::user_state;

/// The part of the log's end that is read first, in bytes.
const FIRST_WINDOW: u64 = 64 << 10;

/// The log is only roughly in order of time. Reading back stops once this many lines in a row are too old to matter.
const OLDER_LINES: u32 = 100;

/// Past this the file is no log, and reporting on would only fill memory.
const MAX_INVALID_LINES: usize = 100_000;

/// How much of the log to read.
#[derive(Debug, Clone, Copy)]
pub enum LogSpan {
    Nothing,
    /// At least the lines from this time on. Their numbers count from the first that was read.
    Since(Time),
    Whole,
}

pub fn read(
    dir: &Path,
    overlay: &Overlay,
    settings: &Settings,
    span: LogSpan,
    problems: &mut Vec<Error>,
) -> TeardownLog {
    let path = dir.join(LOG);
    let (stamp, source) = (FileStamp::read(&path), overlay.source(&path));
    let is_there = !source.is_on_disk() || path.is_file();
    let log = if is_there { read_span(&source, span, &settings.zone) } else { Ok(TeardownLog::default()) };
    let mut log = log.unwrap_or_else(|cause| {
        if !matches!(span, LogSpan::Nothing) {
            problems.push(Error::io(Action::Read, &path, cause));
        }
        TeardownLog { unwritable: Some(Unwritable::Unreadable), ..TeardownLog::default() }
    });
    log.unwritable = disk::why_unwritable(&path).or(log.unwritable);
    log.is_in_state_folder = log.unwritable.is_some() && user_state::holds(dir);
    (log.stored.stamp, log.stored.zone, log.read_at) =
        (stamp, settings.zone.clone(), settings.clock.again().now);
    log
}

fn read_span(source: &Source, span: LogSpan, zone: &Zone) -> io::Result<TeardownLog> {
    // UTF-16 is converted by the first write, which needs all of it.
    let is_utf16 = input::decode_utf16(&source.read_range(0..2)?).is_some();
    match span {
        LogSpan::Nothing if !is_utf16 => Ok(TeardownLog::default()),
        LogSpan::Since(time) if !is_utf16 && source.is_on_disk() => read_end(source, time, zone),
        _ => {
            let mut log = read_lines(source, zone)?;
            if is_utf16 || !log.damaged.is_empty() || !log.invalid.is_empty() {
                log.hold_for_repair(source.read_range(0..u64::MAX)?.into(), zone);
            }
            Ok(log)
        }
    }
}

/// Reads ever more of the file's end, so that the cost depends on `since` and not on the file's size.
fn read_end(source: &Source, since: Time, zone: &Zone) -> io::Result<TeardownLog> {
    let (length, mut window) = (source.path.metadata()?.len(), FIRST_WINDOW);
    loop {
        let start = length.saturating_sub(window);
        let bytes = source.read_range(start..length)?;
        // The cut line's end is kept, so that a byte-order mark further on is not taken for the file's own.
        let cut_line = memchr::memchr(b'\n', &bytes).filter(|_| start > 0).unwrap_or(0);
        let bytes: Arc<[u8]> = bytes[cut_line..].into();
        let mut log = read_lines(&Source::memory(source.path.clone(), bytes.clone()), zone)?;
        let first_wanted =
            log.dates.iter().find(|(_, time)| *time >= since).map_or(log.line_count, |(line, _)| *line);
        if start == 0 || first_wanted > OLDER_LINES {
            log.hold_for_repair(bytes, zone);
            // Only a whole log can be repaired.
            (log.damaged, log.invalid) = (Vec::new(), Vec::new());
            return Ok(log);
        }
        window *= 4;
    }
}

fn read_lines(source: &Source, zone: &Zone) -> io::Result<TeardownLog> {
    let (path, opened) = (&source.path, source.open()?);
    let mut log = TeardownLog { modified: opened.modified, ..TeardownLog::default() };
    log.stored.source = Some(source.clone());
    let (mut damaged, mut repeats) = (Vec::new(), Repeats::default());
    input::read_records(path, opened, &mut damaged, |JsonRecord { json, line, is_salvaged, .. }| {
        log.line_count = line;
        json.items().filter(|_| json.is_array()).for_each(|item| _ = log.take(item, line, zone));
        // A damaged line is one fault, whatever is salvaged from it.
        if let Some((cause, convertible)) = log.take(json, line, zone).filter(|_| !is_salvaged) {
            log.invalid.push(InvalidEntry {
                location: Location::line(path, line).quoting_all(json.raw()),
                cause,
                agent: json.first_of(["agent", "agent_id"]).non_blank_string(),
                convertible,
                anchor: repeats.distinguish(Fingerprint::new(&[json.raw().as_bytes()])),
            });
        }
        if log.invalid.len() > MAX_INVALID_LINES { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    if log.invalid.len() > MAX_INVALID_LINES {
        return Err(io::Error::other(InputFault::InvalidLogLines { limit: MAX_INVALID_LINES }));
    }
    log.line_count = log.line_count.max(damaged.last().and_then(|damage| damage.location.line).unwrap_or(0));
    Ok(TeardownLog { damaged, ..log })
}
