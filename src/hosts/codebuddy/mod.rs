//! CodeBuddy Code: its session files, its agents' files, its stream-json and its hooks.

mod detect;
mod hooks;
mod layout;
mod reader;
mod tools;

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use self::detect::CodeBuddyDetector;
use self::hooks::CodeBuddyHooks;
use self::layout::INFO;
use super::files;
use super::hooks::Hooks;
use super::host::{Detector, Host, HostInfo};
use super::scope::Scope;
use crate::transcript::{Candidate, Provenance};

pub struct CodeBuddy;

impl Host for CodeBuddy {
    fn info(&self) -> &'static HostInfo {
        &INFO
    }

    fn detector(&self) -> Box<dyn Detector> {
        Box::new(CodeBuddyDetector::default())
    }

    fn agent_files(&self, session: &Path) -> Vec<Candidate> {
        let files = layout::descendants(session).into_iter();
        files.map(|path| Candidate::on_disk(path, Provenance::Expected, true)).collect()
    }

    fn related_files(&self, file: &Path, listed: &mut FxHashSet<PathBuf>) -> Vec<PathBuf> {
        let project = layout::project_folder(file);
        if listed.insert(project.to_owned()) { layout::project_files(project) } else { Vec::new() }
    }

    fn history_folders(&self) -> Vec<PathBuf> {
        INFO.folder("projects").into_iter().collect()
    }

    fn history(&self, scope: &Scope) -> Vec<Candidate> {
        files::history_by_project(scope, &self.history_folders(), layout::project_files)
    }

    fn hooks(&self) -> Option<&'static dyn Hooks> {
        Some(&CodeBuddyHooks)
    }
}
