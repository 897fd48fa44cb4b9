//! Codex: rollouts with either version of the agent tools, early rollouts, `codex exec --json` and its hooks.

mod detect;
mod header;
mod hooks;
mod layout;
mod messages;
mod reader;
mod trust;

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use self::detect::CodexDetector;
use self::hooks::CodexHooks;
use self::layout::{ARCHIVES, INFO, ROLLOUT_PREFIX};
use super::files;
use super::hooks::Hooks;
use super::host::{Detector, Host, HostInfo};
use super::scope::Scope;
use crate::base::paths;
use crate::input::{self, Source};
use crate::transcript::{Candidate, Provenance};

pub struct Codex;

impl Host for Codex {
    fn info(&self) -> &'static HostInfo {
        &INFO
    }

    fn detector(&self) -> Box<dyn Detector> {
        Box::new(CodexDetector::default())
    }

    fn nearby_files(&self, session: &Path) -> Vec<PathBuf> {
        layout::rollouts_since(session)
    }

    fn related_files(&self, file: &Path, listed: &mut FxHashSet<PathBuf>) -> Vec<PathBuf> {
        let folder = paths::folder_of(file);
        let archives = layout::archives(folder).into_iter().filter(|archive| listed.insert(archive.clone()));
        let mut found: Vec<PathBuf> = archives.flat_map(|archive| layout::rollouts(&archive, None)).collect();
        if listed.insert(folder.join(ROLLOUT_PREFIX)) {
            found.extend(files::session_files_in(folder, ""));
        }
        found
    }

    fn history_folders(&self) -> Vec<PathBuf> {
        INFO.home().iter().flat_map(|home| ARCHIVES.map(|name| paths::resolve(&home.join(name)))).collect()
    }

    fn history(&self, scope: &Scope) -> Vec<Candidate> {
        let folders = self.history_folders();
        let all: Vec<_> =
            folders.iter().flat_map(|folder| files::session_files_under(folder, |_| true)).collect();
        all.into_par_iter().filter_map(|path| candidate(scope, path)).collect()
    }

    fn hooks(&self) -> Option<&'static dyn Hooks> {
        Some(&CodexHooks)
    }
}

/// An agent that worked in another folder may still be the child of a wanted session, so it is kept, unselected.
fn candidate(scope: &Scope, path: PathBuf) -> Option<Candidate> {
    let read = || {
        input::find_in_opening(&Source::disk(&*path), |record| {
            let [own, payload] = record.get_many(["cwd", "payload"]);
            let cwd = own.or(payload.get("cwd")).non_blank_string()?;
            Some((scope.contains(Path::new(&cwd)), payload.get("source").get("subagent").exists()))
        })
    };
    let (is_ours, is_child) = if scope.is_everywhere() { (true, false) } else { read()? };
    let is_selected = is_ours && scope.is_recent(&path);
    (is_ours || is_child).then(|| Candidate::on_disk(path, Provenance::Expected, is_selected))
}
