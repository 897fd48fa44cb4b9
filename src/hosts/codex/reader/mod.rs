//! Reads Codex's records.
//!
//! Each agent has a rollout, which a `RolloutReader` turns into events. A forked child's rollout starts with a copy
//! of its parent's records, and `ParentRecords` tells those from its own.

mod collab;
mod exec;
mod inherited;
mod rollout;
mod tools;

use rustc_hash::FxHashMap;

use self::inherited::ParentRecords;
use self::rollout::RolloutReader;
use super::header::Header;
use crate::base::parallel;
use crate::messages::FormatName;
use crate::model::{AgentRef, Event, EventKind, Settings, Transcript};
use crate::transcript::{Format, ParsedFile, SessionFile, merge_files};

pub static ROLLOUT: Format =
    Format { name: FormatName::Proper { name: "Codex rollout" }, has_reliable_times: true, read };

pub static EXEC: Format = Format {
    name: FormatName::Proper { name: "codex exec --json" },
    has_reliable_times: false,
    read: |files, settings| Some(exec::read_exec(&files[0], settings)),
};

fn read(files: &[SessionFile], settings: &Settings) -> Option<Transcript> {
    let parents_records = inherited::parents_records(files, settings);
    let mut files: Vec<&SessionFile> = files.iter().collect();
    // A fork stamps what it copies with its own time, so the original has the better record.
    files.sort_by_key(|file| {
        (
            file.is_agent,
            !file.candidate.is_selected,
            file.header::<Header>().is_some_and(|header| header.is_fork()),
        )
    });
    let parts = parallel::map_files(&files, |file| {
        let header = file.header::<Header>().filter(|header| header.needs_parent_records());
        let parent_records = header.and_then(|header| parents_records.get(&*header.parent));
        let mut part = parse_file(file, parent_records, settings);
        // Without its parent's file, its own records cannot be told from inherited ones, so use only its activity.
        if parent_records.is_none() && header.is_some_and(Header::is_fork) {
            part.transcript.unlinked_agents.extend(part.logs.drain(..).map(|log| log.as_unlinked()));
        }
        part
    });
    let mut transcript = merge_files(parts);
    transcript.events = close_descendants(transcript.events);
    Some(transcript)
}

fn parse_file(file: &SessionFile, parent_records: Option<&ParentRecords>, settings: &Settings) -> ParsedFile {
    let mut rollout = RolloutReader::new(file, parent_records, settings);
    let transcript = file.read(|record| rollout.take(record));
    rollout.finish(transcript)
}

/// Closing an agent closes those below it, and no record says so.
fn close_descendants(events: Vec<Event>) -> Vec<Event> {
    let (mut calls, mut children) = (FxHashMap::default(), FxHashMap::<String, Vec<String>>::default());
    let mut all = Vec::with_capacity(events.len());
    for event in events {
        let mut below = Vec::new();
        match (&event.kind, &event.speaker) {
            (EventKind::Dispatch(dispatch), speaker) => {
                calls.insert(dispatch.id.clone(), dispatch.call.clone());
                if let AgentRef::Id(parent) = speaker {
                    children.entry(parent.clone()).or_default().push(dispatch.call.clone());
                }
            }
            (EventKind::Closed(AgentRef::Id(id)), _) => {
                below = children.remove(calls.get(id).unwrap_or(id)).unwrap_or_default()
            }
            _ => {}
        }
        while let Some(call) = below.pop() {
            below.extend(children.remove(&call).unwrap_or_default());
            all.push(Event { kind: EventKind::Closed(AgentRef::Id(call)), ..event.clone() });
        }
        all.push(event);
    }
    all
}
