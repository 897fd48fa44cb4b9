//! Reads Claude Code's records.
//!
//! A `FileReader` sorts one file's records by the agent that wrote them, and an `AgentReader` turns one agent's records
//! into events. `tools`, `notices` and `tasks` each handle one kind of record.

mod agent;
mod clues;
mod file;
mod notices;
mod tasks;
mod tools;
mod workflows;

use self::file::{FileReader, STREAM_JSON_NAME};
use self::workflows::Workflow;
use crate::base::parallel;
use crate::messages::FormatName;
use crate::model::{Settings, Transcript};
use crate::transcript::{Format, ParsedFile, SessionFile, merge_files};

pub static SESSION: Format =
    Format { name: FormatName::HostSession { host: "Claude Code" }, has_reliable_times: true, read };

pub static STREAM_JSON: Format = Format { name: STREAM_JSON_NAME, has_reliable_times: false, read };

fn read(files: &[SessionFile], settings: &Settings) -> Option<Transcript> {
    let mut parts: Vec<_> =
        files.iter().zip(parallel::map_files(files, |file| parse_file(file, settings))).collect();
    // Records that forks share are attributed to the fork that ends first, and agents' to the one that began first.
    parts.sort_by_key(|(file, (part, _))| {
        let log = &part.logs[0];
        let time = if file.is_agent { log.started } else { log.last.time };
        (file.is_agent, !file.is_agent && !file.candidate.is_selected, time.is_none(), time)
    });
    let (mut parts, workflows): (Vec<_>, Vec<_>) = parts.into_iter().map(|(_, parsed)| parsed).unzip();
    workflows::add_dispatches(&mut parts, workflows);
    Some(merge_files(parts))
}

fn parse_file(file: &SessionFile, settings: &Settings) -> (ParsedFile, Vec<Workflow>) {
    let mut reader = FileReader::new(file, settings);
    let transcript = file.read(|record| reader.take(record));
    reader.finish(transcript)
}
