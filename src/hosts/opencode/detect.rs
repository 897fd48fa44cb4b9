//! Recognises OpenCode's files, and finds the sessions in each.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use memchr::memmem;
use rustc_hash::FxHashMap;

use super::database::{Database, MAGIC};
use super::layout::{self, MESSAGES};
use super::reader::{RUN_JSON, SESSION, Sessions, Store};
use super::session::{SessionInfo, time_in};
use crate::base::paths;
use crate::hosts::files::{self, MAX_ANCESTORS};
use crate::hosts::host::Detector;
use crate::input;
use crate::json::{self, Index, Json};
use crate::messages::{Action, Error, Result};
use crate::transcript::{Candidate, GroupKey, JsonLayout, Provenance, SessionFile};

/// For `opencode run --format json`.
pub struct RunDetector;

impl Detector for RunDetector {
    fn take(&mut self, record: Json<'_>) -> bool {
        let [session, part] = record.get_many(["sessionID", "part"]);
        session.is_string() && part.get("messageID").is_string()
    }

    fn finish(self: Box<Self>, candidate: &Candidate, layout: JsonLayout) -> SessionFile {
        SessionFile::new(candidate, &RUN_JSON, layout)
    }
}

pub fn by_head(candidate: &Candidate, head: &[u8]) -> Option<Result<Vec<SessionFile>>> {
    let has_own_name = layout::is_database(paths::name_of(&candidate.source.path));
    if head.starts_with(MAGIC) || (has_own_name && !head.is_empty()) {
        // Another program's database is no fault, unless it was meant to be read.
        let is_meant =
            has_own_name || candidate.provenance == Provenance::Named || candidate.sessions.is_some();
        return Some(in_database(candidate)).filter(|found| found.is_ok() || is_meant);
    }
    let first_key = head.trim_ascii_start().strip_prefix(b"{")?.trim_ascii_start();
    let is_export = first_key.starts_with(b"\"info\"");
    let may_be_session = is_export || layout::is_session(paths::name_of(&candidate.source.path));
    memmem::find(may_be_session.then_some(head)?, b"\"ses_")?;
    let (store, info) = if is_export { export(candidate)? } else { older(candidate)? };
    Some(Ok(vec![session_file(candidate, store, vec![info])]))
}

/// Only the start is parsed, so that an export that is cut short is still known for one.
fn export(candidate: &Candidate) -> Option<(Store, SessionInfo)> {
    let bytes = candidate.source.peek().ok()?.read_all().ok()?;
    let (text, mut index) = (input::decode(&bytes).text, Index::default());
    let mut first_info = |from: usize| {
        let key = from + text[from..].find("\"info\"")?;
        let value = json::skip_space(text.as_bytes(), key + text[key..].find(':')? + 1);
        let (_, end) = index.add_prefix(text.as_bytes(), value, 0).ok()?;
        Some((&text[value..end], end))
    };
    let (session, end) = first_info(0)?;
    let first_message =
        first_info(end).and_then(|(message, _)| time_in(Index::default().read(message), "created"));
    Some((
        Store::Export,
        SessionInfo { first_message, ..SessionInfo::from_json(Index::default().read(session))? },
    ))
}

fn older(candidate: &Candidate) -> Option<(Store, SessionInfo)> {
    let (storage, bytes) =
        (layout::storage_of(&candidate.source.path)?, candidate.source.peek().ok()?.read_all().ok()?);
    let mut info = SessionInfo::from_json(Index::default().read(&input::decode(&bytes).text))?;
    let first = layout::stored(storage, MESSAGES, &info.id).into_iter().next();
    info.first_message =
        first.and_then(|path| files::read_json(&path, |message| time_in(message, "created"))?);
    Some((Store::Files(storage.into()), info))
}

/// One `SessionFile` for each wanted root, with its forks and everything below them.
fn in_database(candidate: &Candidate) -> Result<Vec<SessionFile>> {
    let source = &candidate.source;
    let is_packed = matches!(source.path.extension().and_then(|ending| ending.to_str()), Some("gz" | "zst"));
    let content = || {
        source
            .open()
            .and_then(|opened| opened.read_all())
            .map_err(|cause| Error::io(Action::Read, &source.path, cause))
    };
    let bytes = (is_packed || !source.is_on_disk()).then(content).transpose()?;
    let database = Arc::new(Database::new(source, bytes));
    let sessions = database.sessions()?;
    let by_id: FxHashMap<&str, &SessionInfo> = sessions.iter().map(|info| (&*info.id, info)).collect();
    let mut families = BTreeMap::<String, Vec<SessionInfo>>::new();
    for info in &sessions {
        let line = std::iter::successors(Some(info), |child| by_id.get(&*child.parent).copied());
        let root = line.take(MAX_ANCESTORS).last().unwrap_or(info);
        families.entry(root.fork_key().unwrap_or_else(|| root.id.clone())).or_default().push(info.clone());
    }
    let is_wanted =
        |info: &SessionInfo| candidate.sessions.as_ref().is_none_or(|wanted| wanted.contains(&info.id));
    let wanted = families.into_values().filter(|family| family.iter().any(is_wanted));
    Ok(wanted.map(|family| session_file(candidate, Store::Database(database.clone()), family)).collect())
}

/// The keys are the same in every store, so a session that is in several is read once.
fn session_file(candidate: &Candidate, store: Store, infos: Vec<SessionInfo>) -> SessionFile {
    let mut file = SessionFile::new(candidate, &SESSION, JsonLayout::Document);
    let ids = infos
        .iter()
        .flat_map(|info| [info.id.clone(), info.parent.clone(), info.fork_key().unwrap_or_default()]);
    let key = |id| GroupKey { kind: "opencode session", folder: PathBuf::new(), id };
    file.keys.extend(ids.filter(|id| !id.is_empty()).map(key));
    file.is_agent = infos.iter().all(|info| !info.parent.is_empty());
    file.header = Some(Arc::new(Sessions { store, infos }));
    file
}
