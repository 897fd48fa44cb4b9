//! Claude Code: session files of 1.0, 2.0 and 2.1, their agents' files, stream-json, its screen and its hooks.

mod detect;
mod history;
mod hooks;
mod layout;
mod links;
mod meta;
mod reader;
mod screen;
mod teammate;
mod teams;

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use self::detect::ClaudeDetector;
use self::hooks::ClaudeHooks;
use self::layout::INFO;
use self::screen::Screen;
use super::files;
use super::hooks::Hooks;
use super::host::{Detector, Host, HostInfo};
use super::scope::Scope;
use crate::base::paths;
use crate::messages::{Result, SkipReason};
use crate::model::OrphanProcess;
use crate::protocol::Protocol;
use crate::sys::listing;
use crate::transcript::{Candidate, SessionFile, TextLayout};

pub struct Claude;

impl Host for Claude {
    fn info(&self) -> &'static HostInfo {
        &INFO
    }

    fn detect_by_path(&self, candidate: &Candidate) -> Option<Result<SessionFile, SkipReason>> {
        detect::by_path(candidate)
    }

    fn detector(&self) -> Box<dyn Detector> {
        Box::new(ClaudeDetector::default())
    }

    fn text_layout(&self, head: &str, protocol: &Protocol) -> Option<Box<dyn TextLayout>> {
        screen::is_screen(head, protocol).then(|| Box::new(Screen::default()) as _)
    }

    fn agent_files(&self, session: &Path) -> Vec<Candidate> {
        let files = layout::agent_files(&layout::session_folder(session));
        files.into_iter().map(|path| layout::candidate(path, true)).collect()
    }

    fn link_files(&self, files: &mut [SessionFile]) {
        links::link_files(files);
    }

    fn nearby_files(&self, session: &Path) -> Vec<PathBuf> {
        links::neighbours(session)
    }

    fn related_files(&self, file: &Path, listed: &mut FxHashSet<PathBuf>) -> Vec<PathBuf> {
        let project = paths::folder_of(layout::enclosing_session_folder(file).unwrap_or(file));
        if !listed.insert(project.to_owned()) {
            return Vec::new();
        }
        let files_in = |project: PathBuf| {
            let agents =
                listing::folders(&project).into_iter().flat_map(|session| layout::agent_files(&session));
            files::session_files_in(&project, "").into_iter().chain(agents)
        };
        [project.to_owned()]
            .into_iter()
            .chain(layout::worktree_projects(project))
            .flat_map(files_in)
            .collect()
    }

    fn session_file_of(&self, path: &Path) -> Option<PathBuf> {
        layout::session_file_of(path)
    }

    fn skips_folder(&self, folder: &Path) -> bool {
        layout::is_tool_results(folder)
    }

    fn history_folders(&self) -> Vec<PathBuf> {
        history::projects_folder().into_iter().collect()
    }

    fn history(&self, scope: &Scope) -> Vec<Candidate> {
        history::sessions(scope)
    }

    fn orphans(&self, session_ids: &[String]) -> Vec<OrphanProcess> {
        teams::orphans(session_ids)
    }

    /// `claude agent agent-a1 (pid 25 start 522541)`.
    fn lock_holder(&self, reason: &str) -> Option<(u32, Option<u64>)> {
        let (_, process) = reason.strip_prefix("claude agent ")?.split_once("(pid ")?;
        let mut numbers = process.trim_end_matches(')').split(" start ");
        Some((numbers.next()?.parse().ok()?, numbers.next().and_then(|started| started.parse().ok())))
    }

    fn hooks(&self) -> Option<&'static dyn Hooks> {
        Some(&ClaudeHooks)
    }
}
