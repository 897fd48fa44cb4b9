//! Qwen Code: its session files, its agents' files, its stream-json and its hooks.

mod detect;
mod hooks;
mod layout;
mod meta;
mod reader;
mod tools;

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use self::detect::QwenDetector;
use self::hooks::QwenHooks;
use self::layout::INFO;
use super::files;
use super::hooks::Hooks;
use super::host::{self, Detector, Host, HostInfo};
use super::scope::Scope;
use crate::transcript::{Candidate, Provenance};

pub struct Qwen;

impl Host for Qwen {
    fn info(&self) -> &'static HostInfo {
        &INFO
    }

    fn detector(&self) -> Box<dyn Detector> {
        Box::new(QwenDetector::default())
    }

    fn agent_files(&self, session: &Path) -> Vec<Candidate> {
        let files = layout::agents_in(&layout::agents_folder(session)).into_iter();
        files.map(|path| Candidate::on_disk(path, Provenance::Expected, true)).collect()
    }

    fn related_files(&self, file: &Path, listed: &mut FxHashSet<PathBuf>) -> Vec<PathBuf> {
        let project = layout::project_folder(file);
        if listed.insert(project.to_owned()) { layout::project_files(project) } else { Vec::new() }
    }

    fn history_folders(&self) -> Vec<PathBuf> {
        let moved = host::folder_in("QWEN_RUNTIME_DIR").map(|folder| folder.join("projects"));
        moved.or_else(|| INFO.folder("projects")).into_iter().collect()
    }

    fn history(&self, scope: &Scope) -> Vec<Candidate> {
        files::history_by_project(scope, &self.history_folders(), layout::project_files)
    }

    fn hooks(&self) -> Option<&'static dyn Hooks> {
        Some(&QwenHooks)
    }
}
