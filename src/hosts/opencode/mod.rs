//! OpenCode: its database, the JSON files that it wrote before 1.2, its exports, and `opencode run --format json`.
//!
//! The first three hold the same objects: a session for each agent, its messages, and their parts.

mod database;
mod detect;
mod layout;
mod messages;
mod parts;
mod reader;
mod session;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use self::database::Database;
use self::detect::RunDetector;
use self::layout::INFO;
use self::session::SessionInfo;
use super::files;
use super::host::{Detector, Host, HostInfo};
use super::scope::Scope;
use crate::base::paths;
use crate::input::Source;
use crate::messages::Result;
use crate::transcript::{Candidate, Provenance, SessionFile};

pub struct OpenCode;

impl Host for OpenCode {
    fn info(&self) -> &'static HostInfo {
        &INFO
    }

    fn has_file_name(&self, name: &OsStr) -> bool {
        layout::is_database(name) || layout::is_session(name)
    }

    fn detect_by_head(&self, candidate: &Candidate, head: &[u8]) -> Option<Result<Vec<SessionFile>>> {
        detect::by_head(candidate, head)
    }

    fn detector(&self) -> Box<dyn Detector> {
        Box::new(RunDetector)
    }

    fn related_files(&self, file: &Path, listed: &mut FxHashSet<PathBuf>) -> Vec<PathBuf> {
        let folder = paths::folder_of(file);
        let is_new = layout::is_session(paths::name_of(file)) && listed.insert(folder.to_owned());
        if is_new { layout::sessions_in(folder) } else { Vec::new() }
    }

    fn skips_folder(&self, folder: &Path) -> bool {
        layout::holds_messages(folder)
    }

    fn history_folders(&self) -> Vec<PathBuf> {
        INFO.home().into_iter().collect()
    }

    fn history(&self, scope: &Scope) -> Vec<Candidate> {
        let is_ours =
            |info: &SessionInfo| scope.is_everywhere() || scope.contains(Path::new(&info.directory));
        let is_wanted =
            |info: &SessionInfo| is_ours(info) && scope.since.is_none_or(|since| info.updated >= Some(since));
        let databases = layout::databases().into_iter().filter_map(|path| {
            let mut candidate = Candidate::on_disk(&*path, Provenance::Expected, true);
            // One that cannot be read is reported when it is checked.
            if let Ok(sessions) = Database::new(&Source::disk(path), None).sessions() {
                let wanted: FxHashSet<String> =
                    sessions.into_iter().filter(is_wanted).map(|info| info.id).collect();
                candidate.sessions = Some(Arc::new(Some(wanted).filter(|wanted| !wanted.is_empty())?));
            }
            Some(candidate)
        });
        let older = layout::older_sessions().into_iter().filter_map(|path| {
            let info = files::read_json(&path, SessionInfo::from_json).flatten();
            let is_selected = info.as_ref().is_none_or(is_wanted);
            info.as_ref()
                .map_or(scope.is_everywhere(), is_ours)
                .then(|| Candidate::on_disk(path, Provenance::Expected, is_selected))
        });
        databases.chain(older).collect()
    }
}
