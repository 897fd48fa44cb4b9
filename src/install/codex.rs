//! What Codex asks for before it runs a hook. Trust is the user's to give, so it is only ever read.

use std::path::{Path, PathBuf};

use toml::{Table, Value};

use crate::discover::{self, Host, git};
use crate::paths;

pub fn trust_advice(for_user: bool) -> &'static str {
    if for_user {
        "Codex runs a hook only once you trust it: start Codex and review them with /hooks."
    } else {
        "Codex runs a project's hooks only once you trust the project and each hook: start Codex here, trust \
         the folder, and review them with /hooks."
    }
}

/// In a linked worktree, Codex takes the hooks from the main checkout.
pub fn hooks_checkout(project: PathBuf) -> PathBuf {
    git::main_checkout(&project).unwrap_or(project)
}

/// The `.codex` that a linked worktree lacks. Without one, even an empty one, Codex runs no project hook there.
pub fn missing_worktree_folder() -> Option<PathBuf> {
    let project = discover::project_of(paths::working_dir());
    git::main_checkout(&project).map(|_| Host::Codex.folder_in(&project)).filter(|folder| !folder.exists())
}

/// The user's `config.toml`.
pub struct Config(Table);

impl Config {
    pub fn read() -> Self {
        let text = Host::Codex.home().and_then(|home| std::fs::read_to_string(home.join("config.toml")).ok());
        Self(text.and_then(|text| text.parse().ok()).unwrap_or_default())
    }

    pub fn are_hooks_off(&self) -> bool {
        self.entries("features", None)
            .any(|(name, on)| name.ends_with("hooks") && on.as_bool() == Some(false))
    }

    /// Whether any trust in the file's hooks is on record. Codex alone can tell if it is up to date.
    pub fn trusts(&self, hooks_file: &Path, for_user: bool) -> bool {
        let has_trusted_project = self.entries("projects", None).any(|(folder, project)| {
            hooks_file.starts_with(paths::resolve(Path::new(folder)))
                && project.get("trust_level").and_then(Value::as_str) == Some("trusted")
        });
        let has_trusted_hook = self.entries("hooks", Some("state")).any(|(key, hook)| {
            key.starts_with(&*hooks_file.to_string_lossy()) && hook.get("trusted_hash").is_some()
        });
        has_trusted_hook && (for_user || has_trusted_project)
    }

    fn entries(&self, table: &str, inner: Option<&str>) -> impl Iterator<Item = (&String, &Value)> {
        let table = self.0.get(table).and_then(|table| inner.map_or(Some(table), |inner| table.get(inner)));
        table.and_then(Value::as_table).into_iter().flatten()
    }
}
