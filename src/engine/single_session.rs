//! Reads and checks one session, for the hooks.

use std::path::Path;

use super::baseline::Baseline;
use super::collect::is_open;
use super::load::SessionSource;
use crate::base::paths;
use crate::discover::{self, Pairing, group_files};
use crate::model::Settings;
use crate::roster::{Context, Session};
use crate::rules::{self, RuleFinding};
use crate::store::Snapshot;

/// Reads one session with its agents' files. `last_message` is the root's, which the file may not hold yet.
pub fn read_session(path: &Path, settings: &Settings, last_message: Option<&str>) -> Option<Session> {
    let path = paths::resolve(path);
    let groups = group_files(discover::session_files(&path)).groups;
    let group = groups.into_iter().find(|group| group.candidates().any(|file| *file.source.path == path))?;
    SessionSource::new(group, &mut Pairing::new(settings)).session_ending_in(last_message, settings)
}

/// Runs the rules on one session and its data directory, reading nothing more. Settled and baselined findings are left out.
pub fn check_session<T>(
    session: &Session,
    snapshot: Option<&Snapshot>,
    settings: &Settings,
    conclude: impl FnOnce(&Context<'_>, Vec<RuleFinding>) -> T,
) -> T {
    let context = Context::join(std::slice::from_ref(session), snapshot, settings);
    let mut found = rules::check_all(&context);
    // A baseline that cannot be read is for `check` to report.
    let mut baseline = settings.baseline.as_deref().and_then(|path| Baseline::read(path).ok());
    found.retain(|found| {
        is_open(&context, found) && !baseline.as_mut().is_some_and(|baseline| baseline.take(&found.finding))
    });
    conclude(&context, found)
}
