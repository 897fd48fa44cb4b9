//! The agent programs that are supported. Each has a folder here, and no code outside this folder names one.
//!
//! A `Host` recognises and reads its own files and finds its saved sessions. If it has `Hooks`, it also turns a hook's
//! payload into a `HookEvent` and a `Reply` into its own output, and says where its hooks are installed. A host only
//! translates: every decision is made by shared code.

mod claude;
mod codebuddy;
mod codex;
mod copilot;
mod files;
mod gemini;
mod hooks;
mod host;
mod opencode;
mod qwen;
mod scope;
mod stream;
mod wire;

pub use self::files::is_session_file;
pub use self::hooks::{HookCommand, HookEvent, HookKind, InstallScope, OR_EMPTY_REPLY, Reply, SettingsFile};
pub use self::host::{HookHost, Host};
pub use self::scope::Scope;

use std::path::Path;

use crate::json::Json;

pub static HOSTS: &[&dyn Host] = &[
    &claude::Claude,
    &codex::Codex,
    &codebuddy::CodeBuddy,
    &qwen::Qwen,
    &opencode::OpenCode,
    &copilot::Copilot,
    &gemini::Gemini,
];

/// The hosts that can run hooks.
pub fn with_hooks() -> impl Iterator<Item = HookHost> + Clone {
    HOSTS.iter().filter_map(|host| Some(HookHost { info: host.info(), hooks: host.hooks()? }))
}

/// The host that a payload comes from, which need not be the one that the hook was installed for.
pub fn sender(named: HookHost, payload: Json<'_>) -> HookHost {
    std::iter::once(named).chain(with_hooks()).find(|host| host.hooks.is_sender(payload)).unwrap_or(named)
}

/// The host that saved this session, if it can run hooks.
pub fn owner_of(session: &Path) -> Option<HookHost> {
    let is_owner =
        |host: &&&dyn Host| host.history_folders().iter().any(|folder| session.starts_with(folder));
    let host = HOSTS.iter().find(is_owner)?;
    Some(HookHost { info: host.info(), hooks: host.hooks()? })
}

pub fn titles() -> Vec<&'static str> {
    HOSTS.iter().map(|host| host.info().title).collect()
}

/// The environment variables that move the hosts' folders.
pub fn home_variables() -> Vec<&'static str> {
    HOSTS.iter().map(|host| host.info().home_variable).collect()
}
