//! What Codex asks for before it runs a hook. Trust is the user's to give, so it is only ever read.

use std::path::Path;

use toml::{Table, Value};

use super::layout::INFO;
use crate::base::paths;
use crate::hosts::hooks::InstallScope;

/// The user's `config.toml`.
pub struct CodexConfig(Table);

impl CodexConfig {
    pub fn read() -> Self {
        let text = INFO.home().and_then(|home| std::fs::read_to_string(home.join("config.toml")).ok());
        Self(text.and_then(|text| text.parse().ok()).unwrap_or_default())
    }

    pub fn are_hooks_off(&self) -> bool {
        self.entries("features", None)
            .any(|(name, on)| name.ends_with("hooks") && on.as_bool() == Some(false))
    }

    /// Whether any trust in the file's hooks is on record. Codex alone can tell if it is up to date.
    pub fn trusts(&self, hooks_file: &Path, scope: InstallScope) -> bool {
        let has_trusted_project = self.entries("projects", None).any(|(folder, project)| {
            hooks_file.starts_with(paths::resolve(Path::new(folder)))
                && project.get("trust_level").and_then(Value::as_str) == Some("trusted")
        });
        let has_trusted_hook = self.entries("hooks", Some("state")).any(|(key, hook)| {
            key.starts_with(&*hooks_file.to_string_lossy()) && hook.get("trusted_hash").is_some()
        });
        has_trusted_hook && (scope == InstallScope::User || has_trusted_project)
    }

    fn entries(&self, table: &str, inner: Option<&str>) -> impl Iterator<Item = (&String, &Value)> {
        let table = self.0.get(table).and_then(|table| inner.map_or(Some(table), |inner| table.get(inner)));
        table.and_then(Value::as_table).into_iter().flatten()
    }
}
