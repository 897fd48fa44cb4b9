//! Gemini CLI: its chats as lines or as one document, its agents' files, its stream-json and its hooks.

mod detect;
mod hooks;
mod layout;
mod reader;
mod stream;

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use self::detect::GeminiDetector;
use self::hooks::GeminiHooks;
use self::layout::INFO;
use super::files;
use super::hooks::Hooks;
use super::host::{Detector, Host, HostInfo};
use super::scope::Scope;
use crate::base::paths;
use crate::messages::Result;
use crate::sys::listing;
use crate::transcript::{Candidate, Provenance, SessionFile};

pub struct Gemini;

impl Host for Gemini {
    fn info(&self) -> &'static HostInfo {
        &INFO
    }

    fn detect_by_head(&self, candidate: &Candidate, head: &[u8]) -> Option<Result<Vec<SessionFile>>> {
        detect::document(candidate, head).map(|file| Ok(vec![file]))
    }

    fn detector(&self) -> Box<dyn Detector> {
        Box::new(GeminiDetector::default())
    }

    fn agent_files(&self, session: &Path) -> Vec<Candidate> {
        let files = layout::agent_files(session).into_iter();
        files.map(|path| Candidate::on_disk(path, Provenance::Expected, true)).collect()
    }

    fn related_files(&self, file: &Path, listed: &mut FxHashSet<PathBuf>) -> Vec<PathBuf> {
        let chats = layout::chats_folder(file).filter(|chats| listed.insert(chats.to_path_buf()));
        chats.map_or_else(Vec::new, layout::chat_files)
    }

    fn history_folders(&self) -> Vec<PathBuf> {
        // Its sandbox on macOS writes below the cache folder.
        let sandboxed =
            paths::home().map(|home| home.join(".cache/.gemini/tmp")).filter(|folder| folder.is_dir());
        INFO.folder("tmp").into_iter().chain(sandboxed).collect()
    }

    fn history(&self, scope: &Scope) -> Vec<Candidate> {
        let projects = self.history_folders().into_iter().flat_map(|all| listing::folders(&all));
        let wanted = projects.filter(|project| layout::is_in_scope(project, scope));
        let chats = wanted.flat_map(|project| layout::chat_files(&project.join(layout::CHATS)));
        chats.map(|path| files::saved(scope, path)).collect()
    }

    fn hooks(&self) -> Option<&'static dyn Hooks> {
        Some(&GeminiHooks)
    }
}
