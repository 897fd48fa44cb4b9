//! The files that may be of one family with a session's file. Their first records decide, later.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::names::{self, SUBAGENTS, name_of};
use super::{candidate, listing, merge};
use crate::input::{self, Candidate, GO_ON, STOP, Source, Standing};
use crate::json::Json;
use crate::paths::{self, folder_of};

/// Summaries and snapshots can come before a session's first real record.
const OPENING_RECORDS: u32 = 200;
pub const CODEX_FOLDERS: [&str; 2] = ["sessions", "archived_sessions"];

/// Lists each folder once, however many of its files are named.
#[derive(Default)]
pub struct Relatives {
    pub found: Vec<Candidate>,
    listed: FxHashSet<PathBuf>,
}

impl Relatives {
    pub fn add(&mut self, source: &Source) {
        let path = &*source.path;
        if !names::is_session_file(name_of(path)) {
            return;
        }
        self.found.extend(own_sub_agents(path));
        let folder = folder_of(session_folder_of(path).unwrap_or(path));
        if names::is_rollout(name_of(path)) {
            for archive in codex_archives(folder) {
                if self.listed.insert(archive.clone()) {
                    self.add_unselected(rollouts(&archive, None));
                }
            }
        }
        if !self.listed.contains(folder) && may_have_family(source) {
            self.add_folder(folder);
        }
    }

    /// A session's own folder holds its sub-agents and not its file.
    pub fn add_around_folder(&mut self, folder: &Path) {
        let session = session_folder_of(folder).or_else(|| folder.join(SUBAGENTS).is_dir().then_some(folder));
        self.add_unselected(session.and_then(session_file));
    }

    fn add_folder(&mut self, folder: &Path) {
        self.listed.insert(folder.to_owned());
        self.add_unselected(siblings(folder, |_| true));
        for session in listing::folders(folder) {
            self.add_unselected(sub_agent_files(&session));
        }
    }

    fn add_unselected(&mut self, files: impl IntoIterator<Item = PathBuf>) {
        self.found.extend(files.into_iter().map(unselected));
    }
}

/// A session's file and those that may be its agents', without the forks that only a wide search finds.
pub fn session_files(path: &Path) -> Vec<Candidate> {
    let path = paths::resolve(path);
    let (folder, name) = (folder_of(&path), name_of(&path));
    let mut files: Vec<Candidate> = own_sub_agents(&path).collect();
    if names::is_rollout(name) {
        let archives = codex_archives(folder);
        let nearby = if archives.is_empty() { siblings(folder, names::is_rollout) } else { Vec::new() };
        let others = archives.iter().flat_map(|archive| rollouts(archive, Some(folder))).chain(nearby);
        files.extend(
            others.filter(|other| start_in_name(name_of(other)) >= start_in_name(name)).map(unselected),
        );
    } else if names::is_session_file(name) {
        files.extend(siblings(folder, names::is_agent_file).into_iter().map(unselected));
    }
    files.extend(path.is_file().then(|| candidate(path, Standing::Expected, true)));
    merge(&mut files);
    files
}

fn unselected(path: PathBuf) -> Candidate {
    candidate(path, Standing::Speculative, false)
}

fn siblings(folder: &Path, test: impl Fn(&OsStr) -> bool) -> Vec<PathBuf> {
    listing::entries(folder, |name, file_type| {
        file_type.is_file() && test(name) && names::is_session_file(name)
    })
}

fn own_sub_agents(session: &Path) -> impl Iterator<Item = Candidate> + use<> {
    let files = sub_agent_files(&session.with_file_name(paths::stem_and_extension(session).0));
    files.into_iter().map(|path| {
        let standing = standing_among_sessions(&path);
        candidate(path, standing, true)
    })
}

fn sub_agent_files(session_folder: &Path) -> Vec<PathBuf> {
    listing::session_files_under(&session_folder.join(SUBAGENTS), |_| true)
}

/// Beside its agents' files, a session's folder holds journals of other kinds.
pub fn standing_among_sessions(path: &Path) -> Standing {
    let is_journal = session_folder_of(path).is_some() && !names::is_agent_file(name_of(path));
    if is_journal { Standing::Speculative } else { Standing::Expected }
}

/// The `<session>` of `<session>/subagents/**`.
pub fn session_folder_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|above| name_of(above) == SUBAGENTS)?.parent()
}

pub fn session_file(session_folder: &Path) -> Option<PathBuf> {
    let spellings =
        ["jsonl", "jsonl.gz", "jsonl.zst"].map(|ending| session_folder.with_added_extension(ending));
    spellings.into_iter().find(|path| path.is_file())
}

/// The folders that hold every day's rollouts, given one day's folder or the flat archive.
fn codex_archives(folder: &Path) -> Vec<PathBuf> {
    let is_number = |part: &Path| name_of(part).to_str().is_some_and(|name| name.parse::<u16>().is_ok());
    let archive = match folder.ancestors().nth(3) {
        Some(archive) if folder.ancestors().take(3).all(is_number) => archive,
        _ if name_of(folder) == CODEX_FOLDERS[1] => folder,
        _ => return Vec::new(),
    };
    if CODEX_FOLDERS.iter().any(|known| name_of(archive) == *known) {
        CODEX_FOLDERS.iter().map(|name| archive.with_file_name(name)).collect()
    } else {
        vec![archive.to_owned()]
    }
}

/// Leaves out the days before `first_day`, a folder of the same archive.
fn rollouts(archive: &Path, first_day: Option<&Path>) -> Vec<PathBuf> {
    let first_day = first_day.filter(|day| day.starts_with(archive));
    let enters = |folder: &Path| {
        name_of(folder).as_encoded_bytes().iter().all(u8::is_ascii_digit)
            && first_day.is_none_or(|day| folder >= day || day.starts_with(folder))
    };
    let mut files = listing::session_files_under(archive, enters);
    files.retain(|path| names::is_rollout(name_of(path)));
    files
}

/// `rollout-2026-06-15T11:50:00`, which sorts by time. Any other name has none.
fn start_in_name(name: &OsStr) -> &[u8] {
    let start = name.as_encoded_bytes().get(.."rollout-2026-06-15T11-50-00".len());
    start.filter(|start| start["rollout-2026-06-15".len()] == b'T').unwrap_or_default()
}

/// Chat JSON and event lines stand alone, so their neighbours need not be opened.
fn may_have_family(source: &Source) -> bool {
    let judge = |record: Json<'_>| {
        let [session, uuid, payload, role, event] =
            record.pick(["sessionId", "uuid", "payload", "role", "event"]);
        let is_native = session.exists() || uuid.exists() || payload.exists();
        (is_native || role.exists() || event.exists()).then_some(is_native)
    };
    session_folder_of(&source.path).is_some()
        || names::is_rollout(name_of(&source.path))
        || first_in(source, judge) == Some(true)
}

/// The first answer that `ask` has for one of a file's opening records.
pub fn first_in<T: Send>(source: &Source, ask: impl Fn(Json<'_>) -> Option<T> + Sync) -> Option<T> {
    let mut answer = None;
    // A file that cannot be read is reported when it is checked.
    drop(input::read_records(&source.path, source.peek().ok()?, &mut Vec::new(), |record| {
        answer = ask(record.json);
        if answer.is_some() || record.line >= OPENING_RECORDS { STOP } else { GO_ON }
    }));
    answer
}
