//! The hooks of Claude Code and Codex.

use std::path::PathBuf;

use super::hook_settings::HookSettings;
use super::{Done, codex, program};
use crate::discover::{self, Host};
use crate::error::{Error, Result};
use crate::paths;

/// The project's file, or the user's.
pub fn settings_path(host: Host, for_user: bool) -> Result<PathBuf> {
    let project = discover::project_of(paths::working_dir());
    let folder = match host {
        _ if for_user => host.home().ok_or_else(|| Error::new("there is no home folder; set HOME"))?,
        Host::Claude => host.folder_in(&project),
        Host::Codex => host.folder_in(&codex::hooks_checkout(project)),
    };
    Ok(folder.join(match host {
        Host::Claude => "settings.json",
        Host::Codex => "hooks.json",
    }))
}

pub fn install(host: Host, for_user: bool) -> Result<Done> {
    let settings = HookSettings::read(&settings_path(host, for_user)?, host)?;
    let mut notes = Vec::new();
    // The bare name holds on a teammate's machine too, and a host runs identical commands only once.
    if program::on_path().is_some() {
        settings.add(program::NAME)?;
    } else {
        let word = program::full_word()?;
        settings.add(&word)?;
        notes.push(format!(
            "`teardown` is not on PATH, so the hooks name {word}. Before you share this file, put the program \
             on PATH and install again."
        ));
    }
    let is_changed = settings.save()?;
    if !settings.is_strict_json() {
        notes.push(format!("The file has comments or trailing commas, which {} may refuse.", host.title()));
    }
    if is_changed {
        notes.push(format!("They take effect in the next {} session.", host.title()));
    }
    if host == Host::Codex {
        if let Some(folder) = codex::missing_worktree_folder().filter(|_| !for_user) {
            std::fs::create_dir(&folder).map_err(|cause| Error::io("make", &folder, &cause))?;
        }
        notes.push(codex::trust_advice(for_user).to_owned());
    }
    Ok(Done { file: settings.path, is_changed, notes })
}

pub fn uninstall(host: Host, for_user: bool) -> Result<Done> {
    let settings = HookSettings::read(&settings_path(host, for_user)?, host)?;
    settings.remove();
    let is_changed = settings.save()?;
    let other = settings_path(host, !for_user).and_then(|path| HookSettings::read(&path, host));
    let note = other.ok().filter(|other| !other.handlers().is_empty()).map(|other| {
        let (file, flag) = (paths::show(&other.path), if for_user { "" } else { " --user" });
        format!("{file} still has them: `teardown uninstall {}{flag}` removes those.", host.word())
    });
    Ok(Done { file: settings.path, is_changed, notes: note.into_iter().collect() })
}
