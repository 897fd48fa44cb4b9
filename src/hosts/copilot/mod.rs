//! GitHub Copilot CLI: its event log, which holds every agent of a session, and its hooks.

mod detect;
mod hooks;
mod layout;
mod reader;

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use self::detect::CopilotDetector;
use self::hooks::CopilotHooks;
use self::layout::{EVENTS, INFO, SESSIONS};
use super::hooks::Hooks;
use super::host::{Detector, Host, HostInfo};
use super::scope::Scope;
use crate::input::{self, Source};
use crate::sys::listing;
use crate::transcript::{Candidate, Provenance};

pub struct Copilot;

impl Host for Copilot {
    fn info(&self) -> &'static HostInfo {
        &INFO
    }

    fn detector(&self) -> Box<dyn Detector> {
        Box::new(CopilotDetector)
    }

    fn history_folders(&self) -> Vec<PathBuf> {
        INFO.folder(SESSIONS).into_iter().collect()
    }

    fn history(&self, scope: &Scope) -> Vec<Candidate> {
        let sessions = self.history_folders().into_iter().flat_map(|all| listing::folders(&all));
        let files: Vec<PathBuf> = sessions.map(|session| session.join(EVENTS)).collect();
        let is_ours = |file: &Path| {
            let cwd = input::find_in_opening(&Source::disk(file), |record| {
                reader::cwd_in(record).non_blank_string()
            });
            cwd.is_some_and(|cwd| scope.contains(Path::new(&cwd)))
        };
        let is_wanted = |file: &PathBuf| {
            file.is_file() && scope.is_recent(file) && (scope.is_everywhere() || is_ours(file))
        };
        files
            .into_par_iter()
            .filter(is_wanted)
            .map(|file| Candidate::on_disk(file, Provenance::Expected, true))
            .collect()
    }

    fn hooks(&self) -> Option<&'static dyn Hooks> {
        Some(&CopilotHooks)
    }
}
