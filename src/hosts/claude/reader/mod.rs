//! Reads Claude Code's records.
//!
//! A `FileReader` sorts one file's records by the agent that wrote them, and an `AgentReader` turns one agent's records
//! into events. `tools`, `notices` and `tasks` each handle one kind of record.

mod agent;
mod file;
mod notices;
mod tasks;
mod tools;

use self::file::{FileReader, STREAM_JSON_NAME};
use crate::base::parallel;
use crate::messages::FormatName;
use crate::model::{Settings, Transcript};
use crate::transcript::{Format, ParsedFile, SessionFile, merge_files};

pub static SESSION: Format = Format {
    name: FormatName::HostSession { host: "Claude Code" },
    has_reliable_times: true,
    read,
    parse_file: Some(|file, settings| parse_file(file, settings).logs),
};

pub static STREAM_JSON: Format =
    Format { name: STREAM_JSON_NAME, has_reliable_times: false, read, parse_file: None };

fn read(files: &[SessionFile], settings: &Settings) -> Option<Transcript> {
    let mut parts: Vec<_> =
        files.iter().zip(parallel::map_files(files, |file| parse_file(file, settings))).collect();
    // Records that forks share are attributed to the fork that ends first, and agents' to the one that began first.
    parts.sort_by_key(|(file, part)| {
        let log = &part.logs[0];
        let time = if file.is_agent { log.started } else { log.last.time };
        (file.is_agent, !file.is_agent && !file.candidate.is_selected, time.is_none(), time)
    });
    Some(merge_files(parts.into_iter().map(|(_, part)| part).collect()))
}

fn parse_file(file: &SessionFile, settings: &Settings) -> ParsedFile {
    let mut reader = FileReader::new(file, settings);
    let transcript = file.read(|record| reader.take(record));
    reader.finish(transcript)
}
