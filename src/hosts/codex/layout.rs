//! Where Codex keeps its files: a rollout for each agent, in `sessions/YYYY/MM/DD` or the flat `archived_sessions`.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::base::paths;
use crate::hosts::files;
use crate::hosts::host::HostInfo;

pub const ARCHIVES: [&str; 2] = ["sessions", "archived_sessions"];
pub const ROLLOUT_PREFIX: &str = "rollout-";

pub static INFO: HostInfo = HostInfo {
    id: "codex",
    title: "Codex",
    home_folder: ".codex",
    home_variable: "CODEX_HOME",
    home_subfolder: "",
    sidecar_suffix: None,
    agent_worktrees: None,
};

pub fn is_rollout(path: &Path) -> bool {
    files::has_prefix(paths::name_of(path), ROLLOUT_PREFIX)
}

/// The rollouts that started no earlier than this one, as those of its agents did.
pub fn rollouts_since(session: &Path) -> Vec<PathBuf> {
    if !is_rollout(session) {
        return Vec::new();
    }
    let (folder, start) = (paths::folder_of(session), start_in_name(paths::name_of(session)));
    let mut found = match archives(folder).as_slice() {
        [] => files::session_files_in(folder, ROLLOUT_PREFIX),
        all => all.iter().flat_map(|archive| rollouts(archive, Some(folder))).collect(),
    };
    found.retain(|other| start_in_name(paths::name_of(other)) >= start);
    found
}

/// The rollout of thread `id`. It usually lies beside `relative`, so that folder is searched first.
pub fn find_rollout(relative: &Path, id: &str) -> Option<PathBuf> {
    let folder = paths::folder_of(relative);
    let elsewhere = archives(folder).into_iter().flat_map(|archive| rollouts(&archive, None));
    let mut all = files::session_files_in(folder, "").into_iter().chain(elsewhere);
    all.find(|path| is_of_thread(path, id))
}

/// A thread that was reverted goes on in `rollout-<time>-<thread>_<rollout>.jsonl`.
fn is_of_thread(path: &Path, id: &str) -> bool {
    let stem = paths::stem_and_extension(path).0;
    stem.ends_with(id) || stem.rsplit_once('_').is_some_and(|(thread, _)| thread.ends_with(id))
}

/// The folders that hold every day's rollouts, given one day's folder or the flat archive.
pub fn archives(folder: &Path) -> Vec<PathBuf> {
    let is_number =
        |part: &Path| paths::name_of(part).to_str().is_some_and(|name| name.parse::<u16>().is_ok());
    let archive = match folder.ancestors().nth(3) {
        Some(archive) if folder.ancestors().take(3).all(is_number) => archive,
        _ if paths::name_of(folder) == ARCHIVES[1] => folder,
        _ => return Vec::new(),
    };
    if ARCHIVES.iter().any(|known| paths::name_of(archive) == *known) {
        ARCHIVES.iter().map(|name| archive.with_file_name(name)).collect()
    } else {
        vec![archive.to_owned()]
    }
}

/// Leaves out the days before `first_day`, a folder of the same archive.
pub fn rollouts(archive: &Path, first_day: Option<&Path>) -> Vec<PathBuf> {
    let first_day = first_day.filter(|day| day.starts_with(archive));
    let enters = |folder: &Path| {
        paths::name_of(folder).as_encoded_bytes().iter().all(u8::is_ascii_digit)
            && first_day.is_none_or(|day| folder >= day || day.starts_with(folder))
    };
    let mut files = files::session_files_under(archive, enters);
    files.retain(|path| is_rollout(path));
    files
}

/// `rollout-2026-06-15T11:50:00`, which sorts by time. Any other name has none.
fn start_in_name(name: &OsStr) -> &[u8] {
    let start = name.as_encoded_bytes().get(.."rollout-2026-06-15T11-50-00".len());
    start.filter(|start| start["rollout-2026-06-15".len()] == b'T').unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reverted_thread_s_file_is_its_own() {
        assert!(is_of_thread(Path::new("rollout-2026-06-15T11-50-00-t1_r2.jsonl"), "t1"));
        assert!(!is_of_thread(Path::new("rollout-2026-06-15T11-50-00-t1_r2.jsonl"), "t3"));
    }
}
