//! What git should be told of a data directory that lies in a repository.

use std::path::Path;

use crate::base::paths;
use crate::discover;
use crate::messages::{AnyMessage, SetupMessage};
use crate::model::Settings;
use crate::store::{LOG, REGISTRY};
use crate::sys::{git, user_state};

/// The lines that `.gitignore` and `.gitattributes` lack.
pub fn tracking_advice(dir: &Path) -> Vec<AnyMessage> {
    let ask = |question: &[&str]| git::output(git::elsewhere(dir).args(question));
    let Ok(prefix) = ask(&["rev-parse", "--show-prefix"]) else { return Vec::new() };
    let prefix = String::from_utf8_lossy(&prefix).trim_end().to_owned();
    // `check-ignore` takes no pathspec options, and it fails for a file that is tracked.
    let is_ignored = |name: &str| ask(&["--no-literal-pathspecs", "check-ignore", name]).is_ok();
    let merges =
        || ask(&["check-attr", "merge", LOG]).is_ok_and(|answer| answer.trim_ascii_end().ends_with(b"union"));
    let ignore = (!is_ignored(REGISTRY)).then(|| SetupMessage::Ignore {
        registry: format!("{prefix}{REGISTRY}"),
        state: format!("{prefix}agent-*.state"),
    });
    let merge = (!is_ignored(LOG) && !merges())
        .then(|| SetupMessage::MergeLog { line: format!("{prefix}{LOG} merge=union") });
    ignore.into_iter().chain(merge).map(Into::into).collect()
}

/// For the directory that the agent hooks would write to.
pub fn hooks_tracking_advice(settings: &Settings) -> Vec<AnyMessage> {
    let dir = discover::registry_dir(settings, paths::working_dir(), true);
    if user_state::holds(&dir) { Vec::new() } else { tracking_advice(&dir) }
}
