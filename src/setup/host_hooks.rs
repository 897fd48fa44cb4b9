//! Installs and removes a host's hooks.

use std::path::Path;

use super::done::Done;
use super::hook_settings::HookSettings;
use super::program;
use crate::base::paths;
use crate::config::{self, Flags};
use crate::discover;
use crate::hosts::{HookHost, InstallScope};
use crate::messages::{Choices, Error, Result, SetupMessage};

/// The host and scope as they are typed after `install`.
pub fn target_words(host: HookHost, scope: InstallScope) -> String {
    format!("{}{}", host.info.id, if scope == InstallScope::User { " --user" } else { "" })
}

fn read_settings(host: HookHost, scope: InstallScope) -> Result<HookSettings> {
    let files = host.hooks.settings_files(scope, &discover::project_of(paths::working_dir()));
    HookSettings::read(files.first().ok_or(Error::NoHome { variables: Choices(vec!["HOME"]) })?, host)
}

/// Says so if the host, started in the working directory, would not read the project's hooks.
pub fn missed_from_here(host: HookHost, scope: InstallScope, project: &Path) -> Option<SetupMessage> {
    let is_missed = scope == InstallScope::Project
        && !host.hooks.looks_above_start_folder()
        && project != paths::working_dir();
    is_missed.then(|| SetupMessage::OnlyFromRoot {
        host: host.info.title,
        root: project.into(),
        target: host.info.id,
    })
}

pub fn install(host: HookHost, scope: InstallScope) -> Result<Done> {
    let (settings, mut notes) = (read_settings(host, scope)?, Vec::new());
    // A configuration that cannot be read is for `doctor` to report.
    let configured = config::load(&Flags::default(), paths::working_dir());
    let tools = configured.as_ref().map_or(&[][..], |settings| settings.protocol.configured_dispatch_tools());
    // The bare name also works on a colleague's machine, and a host runs identical commands only once.
    if program::on_path().is_some() {
        settings.add(program::NAME, tools)?;
    } else {
        let word = program::portable_word()?;
        settings.add(&word, tools)?;
        notes.push(SetupMessage::NamedByPath { word }.into());
    }
    let is_changed = settings.save()?;
    if !settings.is_strict_json() {
        notes.push(SetupMessage::LooseJson { host: host.info.title }.into());
    }
    if is_changed {
        notes.push(SetupMessage::NextSession { host: host.info.title }.into());
    }
    let project = discover::project_of(paths::working_dir());
    notes.extend(missed_from_here(host, scope, &project).map(Into::into));
    if scope == InstallScope::Project && host.hooks.needs_trusted_folder() {
        notes.push(SetupMessage::TrustFolder { host: host.info.title }.into());
    }
    notes.extend(host.hooks.finish_install(scope, &project)?);
    Ok(Done { file: settings.path, is_changed, notes })
}

pub fn uninstall(host: HookHost, scope: InstallScope) -> Result<Done> {
    let settings = read_settings(host, scope)?;
    settings.remove();
    let is_changed = settings.save()?;
    let other_scope = if scope == InstallScope::User { InstallScope::Project } else { InstallScope::User };
    let other = read_settings(host, other_scope).ok().filter(|other| !other.handlers().is_empty());
    let target = target_words(host, other_scope);
    let note = other.map(|other| SetupMessage::StillInstalled { file: other.path.into(), target }.into());
    Ok(Done { file: settings.path, is_changed, notes: note.into_iter().collect() })
}
