//! Installs and removes hooks in git and in the hosts' settings, and checks on them for `doctor`.
//!
//! A `Target` is git or a host. `HookSettings` edits a host's JSON settings, and `GitHook` the pre-commit script.

mod doctor;
mod done;
mod file;
mod git_hook;
mod hook_command;
mod hook_settings;
mod host_hooks;
mod program;
mod tracking;

pub use self::doctor::{examine, has_hooks};
pub use self::done::Done;
pub use self::tracking::tracking_advice;

use crate::base::paths;
use crate::config::{self, Flags};
use crate::hosts::{self, HookHost, InstallScope};
use crate::messages::{Result, UsageFault};

#[derive(Clone, Copy)]
pub enum Target {
    Git,
    Host(HookHost),
}

impl Target {
    pub fn install(self, scope: InstallScope) -> Result<Done> {
        let Some(host) = self.host(scope)? else { return git_hook::install() };
        let mut done = host_hooks::install(host, scope)?;
        done.notes.extend(
            config::load(&Flags::default(), paths::working_dir())
                .iter()
                .flat_map(tracking::hooks_tracking_advice),
        );
        Ok(done)
    }

    pub fn uninstall(self, scope: InstallScope) -> Result<Done> {
        self.host(scope)?.map_or_else(git_hook::uninstall, |host| host_hooks::uninstall(host, scope))
    }

    fn host(self, scope: InstallScope) -> Result<Option<HookHost>> {
        match self {
            Self::Git if scope == InstallScope::User => {
                let hosts = hosts::with_hooks().map(|host| format!("`{}`", host.info.id)).collect();
                Err(UsageFault::GitHookForUser { hosts }.into())
            }
            Self::Git => Ok(None),
            Self::Host(host) => Ok(Some(host)),
        }
    }
}
