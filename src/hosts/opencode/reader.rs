//! Reads OpenCode's sessions from whichever store holds them.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::database::Database;
use super::layout::{self, INFO, MESSAGES, PARTS};
use super::messages::OpenCodeFault;
use super::parts::PartReader;
use super::session::SessionInfo;
use crate::base::{parallel, paths};
use crate::hosts::files;
use crate::json::{Index, Json};
use crate::messages::{Error, FormatName};
use crate::model::{Settings, Transcript};
use crate::transcript::{FileTurns, Format, Origin, SessionFile, Turns, merge_turns};

pub static SESSION: Format =
    Format { name: FormatName::HostSession { host: INFO.title }, has_reliable_times: true, read };

pub static RUN_JSON: Format = Format {
    name: FormatName::Proper { name: "opencode run --format json" },
    has_reliable_times: true,
    read: |files, settings| Some(read_run(&files[0], settings)),
};

/// The sessions of one family that a file holds.
pub struct Sessions {
    pub store: Store,
    pub infos: Vec<SessionInfo>,
}

pub enum Store {
    Database(Arc<Database>),
    Export,
    /// The `storage` folder of a version before 1.2.
    Files(PathBuf),
}

fn read(files: &[SessionFile], settings: &Settings) -> Option<Transcript> {
    let held = files.iter().filter_map(|file| Some((file, file.header::<Sessions>()?)));
    let mut copies: Vec<_> = held
        .flat_map(|(file, sessions)| sessions.infos.iter().map(move |info| (file, &sessions.store, info)))
        .collect();
    // Of a session's copies, read the latest.
    copies.sort_by_key(|(_, store, info)| (Reverse(info.updated), !matches!(store, Store::Database(_))));
    let mut seen = FxHashSet::default();
    copies.retain(|(_, _, info)| seen.insert(&info.id));
    copies.sort_by_key(|(_, _, info)| Reverse(&info.id));
    let parts = parallel::map_files(&copies, |(file, store, info)| read_session(file, store, info, settings));
    (!parts.is_empty()).then(|| merge_turns(parts))
}

fn read_session<'a>(
    file: &SessionFile,
    store: &Store,
    info: &SessionInfo,
    settings: &'a Settings,
) -> FileTurns<'a> {
    let (path, is_root) = (file.path(), info.parent.is_empty());
    let mut reader = PartReader::new(if is_root {
        Turns::root(path, settings)
    } else {
        Turns::agent(path, info.identity(), settings)
    });
    reader.facts.cwd = Some(info.directory.clone());
    let mut transcript =
        Transcript { has_reliable_times: true, ..Transcript::new(SESSION.name, path.clone()) };
    match store {
        Store::Database(database) => from_database(database, &info.id, &mut reader, &mut transcript),
        Store::Files(storage) => from_files(storage, &info.id, &mut reader, &mut transcript),
        Store::Export => {
            transcript = file.read(|record| {
                let ([message, parts], lines) = (record.json.get_many(["info", "parts"]), record.lines());
                let at = |value| Origin { path, line: lines.line_of(value), time: None, id: None };
                reader.message(message, &at(message));
                parts.items().for_each(|part| reader.part(part, &at(part.get("text").or(part))));
                reader.turns.log.events.len()
            });
        }
    }
    reader.end_message();
    let mut transcript = reader.facts.add_to(transcript);
    transcript.session_ids.extend(is_root.then(|| info.id.clone()));
    if matches!(store, Store::Database(_)) {
        let events = reader.turns.log.events.iter_mut().flatten().map(|event| &mut event.site.location);
        let session = Arc::new(info.id.clone());
        events.chain(&mut transcript.unknown_record).for_each(|location| location.move_to_session(&session));
        transcript.shares_file = true;
    }
    FileTurns { transcript, agents: vec![reader.turns] }
}

fn from_database(
    database: &Database,
    session: &str,
    reader: &mut PartReader<'_>,
    transcript: &mut Transcript,
) {
    let (path, mut index) = (&database.path, Index::default());
    let outcome = database.each_row(session, |row| {
        let (data, at) = (index.read(row.data), Origin { path, line: 1, time: row.updated, id: None });
        match (data.is_object(), row.is_part) {
            (false, _) => {
                transcript.problems.push(Error::at(path, OpenCodeFault::InvalidRow { id: row.id.into() }))
            }
            (true, true) => reader.part(data, &at),
            (true, false) => reader.message(data, &at),
        }
    });
    transcript.problems.extend(outcome.err());
}

fn from_files(storage: &Path, session: &str, reader: &mut PartReader<'_>, transcript: &mut Transcript) {
    let mut take = |path: Arc<Path>, is_part: bool| {
        let at = Origin { path: &path, line: 1, time: None, id: None };
        let before = reader.turns.log.events.len();
        let read = |data: Json<'_>| if is_part { reader.part(data, &at) } else { reader.message(data, &at) };
        if files::read_json(&path, read).is_none() {
            transcript.problems.push(Error::at(&path, OpenCodeFault::InvalidFile));
        }
        if is_part && reader.turns.log.events.len() > before {
            reader.turns.log.events[before..]
                .iter_mut()
                .flatten()
                .for_each(|event| event.site.location.path = path.clone());
            transcript.files.push(path);
        }
    };
    for message in layout::stored(storage, MESSAGES, session) {
        let parts = layout::stored(storage, PARTS, &paths::stem_and_extension(&message).0);
        take(message.into(), false);
        parts.into_iter().for_each(|part| take(part.into(), true));
    }
}

/// It prints the root's finished parts, and no messages.
fn read_run(file: &SessionFile, settings: &Settings) -> Transcript {
    let path = file.path();
    let mut reader = PartReader::new(Turns::root(path, settings));
    let transcript = file.read(|record| {
        let [session, part, time] = record.json.get_many(["sessionID", "part", "timestamp"]);
        reader.facts.note(session, Json::default());
        if part.is_object() {
            reader.part(
                part,
                &Origin { path, line: record.line, time: settings.zone.parse(time.raw()), id: None },
            );
            reader.end_message();
        }
        reader.turns.log.events.len()
    });
    merge_turns(vec![FileTurns { transcript: reader.facts.add_to(transcript), agents: vec![reader.turns] }])
}
