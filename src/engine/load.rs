//! Reads a `FileGroup` into a `Session`.

use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use crate::base::parallel;
use crate::discover::{FileGroup, Inventory, Pairing, group_files};
use crate::messages::Error;
use crate::model::Settings;
use crate::roster::Session;

pub struct SessionSource {
    pub group: FileGroup,
    key: String,
}

pub struct LoadedSession {
    pub source: SessionSource,
    /// None for chat JSON that turned out to be no transcript.
    pub session: Option<Session>,
    pub started: SystemTime,
}

impl SessionSource {
    pub fn new(group: FileGroup, pairing: &mut Pairing) -> Self {
        Self { key: pairing.key_of(group.root()), group }
    }

    pub fn read(self, settings: &Settings) -> LoadedSession {
        let started = SystemTime::now();
        LoadedSession { session: self.session(settings), source: self, started }
    }

    pub fn session(&self, settings: &Settings) -> Option<Session> {
        self.session_ending_in(None, settings)
    }

    pub fn session_ending_in(&self, last_message: Option<&str>, settings: &Settings) -> Option<Session> {
        let mut transcript = self.group.read(settings)?;
        if let Some(words) = last_message {
            transcript.add_last_message(words, settings);
        }
        let unselected =
            self.group.candidates().filter(|file| !file.is_selected).map(|file| &file.source.path);
        let unselected_forks: Vec<Arc<Path>> =
            unselected.filter(|path| transcript.forks.contains(path)).cloned().collect();
        Some(Session { unselected_forks, ..Session::build(transcript, self.key.clone(), settings) })
    }

    /// File systems keep coarse times, so a write just before the read also counts as a change.
    pub fn has_changed_since(&self, started: SystemTime) -> bool {
        let is_newer = |modified: SystemTime| {
            started.duration_since(modified).is_ok_and(|gap| gap.as_millis() < 20)
                || (modified > started && modified <= SystemTime::now())
        };
        let has_changed =
            |path: &Path| path.metadata().and_then(|metadata| metadata.modified()).is_ok_and(is_newer);
        self.group.candidates().all(|file| file.source.is_on_disk())
            && self.group.candidates().any(|file| {
                // SQLite writes to a log beside its database.
                has_changed(&file.source.path) || has_changed(&file.source.path.with_extension("db-wal"))
            })
    }
}

/// Reads each selected session and keeps only what `keep` makes of it. The errors are of files that could not be read.
pub fn map_sessions<T: Send>(
    inventory: Inventory,
    settings: &Settings,
    keep: impl Fn(&Session) -> T + Sync + Send,
) -> (Vec<T>, Vec<Error>) {
    let (grouping, mut pairing) = (group_files(inventory.candidates), Pairing::new(settings));
    let sources: Vec<SessionSource> =
        grouping.groups.into_iter().map(|group| SessionSource::new(group, &mut pairing)).collect();
    let read = |source: SessionSource| {
        source
            .session(settings)
            .filter(|session| session.is_selected)
            .map(|session| (keep(&session), session.transcript.problems))
    };
    let (kept, problems): (Vec<T>, Vec<Vec<Error>>) =
        parallel::map(sources, 2, read).into_iter().flatten().unzip();
    (kept, [inventory.problems, grouping.problems, problems.concat()].concat())
}
