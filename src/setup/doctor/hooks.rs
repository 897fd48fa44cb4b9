//! What `doctor` says of the installed hooks, and of the program that they run.

use std::fs;
use std::path::Path;

use rustc_hash::FxHashSet;

use crate::base::paths;
use crate::discover;
use crate::hosts::{HookHost, InstallScope};
use crate::messages::{AnyMessage, DoctorMessage, Health, List, ShownPath};
use crate::setup::git_hook::GitHook;
use crate::setup::hook_settings::{self, HookSettings};
use crate::setup::{host_hooks, program};

pub fn own_program() -> (Health, AnyMessage) {
    let version = concat!("teardown ", env!("CARGO_PKG_VERSION"));
    let real = |path: &Path| dunce::canonicalize(path).ok();
    let (health, message) = match (program::on_path(), std::env::current_exe()) {
        (None, _) => (Health::Doubtful, DoctorMessage::ProgramNotOnPath { version }),
        (Some(found), Ok(running)) if real(&found) != real(&running) => {
            (Health::Doubtful, DoctorMessage::OtherCopyOnPath { version, path: found.into() })
        }
        (Some(found), _) => (Health::Good, DoctorMessage::ProgramAt { version, path: found.into() }),
    };
    (health, message.into())
}

pub fn of_git() -> (Health, AnyMessage) {
    let installed = match GitHook::find() {
        Ok(installed) => installed,
        Err(error) => return (Health::Absent, error.into()),
    };
    let hook = ShownPath::from(&installed.path);
    if installed.is_installed() {
        return match installed.fault() {
            Some(fault) => {
                (Health::Broken, DoctorMessage::Reinstall { file: hook, fault, target: "git".into() }.into())
            }
            None => (
                Health::Good,
                DoctorMessage::Runs { file: hook, command: "teardown check --staged".into() }.into(),
            ),
        };
    }
    let project = discover::project_of(paths::working_dir());
    let names_us =
        |name: &&str| fs::read_to_string(project.join(name)).is_ok_and(|text| text.contains(program::NAME));
    let (health, message) = match [".pre-commit-config.yaml", "lefthook.yml", ".husky/pre-commit"]
        .into_iter()
        .find(names_us)
    {
        Some(file) if installed.path.exists() => (Health::Good, DoctorMessage::ManagerRuns { hook, file }),
        Some(file) => (Health::Doubtful, DoctorMessage::ManagerNotInstalled { hook, file }),
        None => (Health::Absent, DoctorMessage::NoGitHook),
    };
    (health, message.into())
}

pub fn of_host(host: HookHost) -> Vec<(Health, AnyMessage)> {
    let project = discover::project_of(paths::working_dir());
    let (mut results, mut files, mut seen) = (Vec::new(), Vec::new(), FxHashSet::default());
    for scope in [InstallScope::User, InstallScope::Project] {
        // In the home folder, the project's file is the user's.
        for path in
            host.hooks.settings_files(scope, &project).into_iter().filter(|path| seen.insert(path.clone()))
        {
            match HookSettings::read(&path, host) {
                Ok(settings) => {
                    let file = settings.file();
                    results.extend(installed_in(&settings, host, scope, &project));
                    results.extend(host.hooks.enables_plugin(&file).then(|| of_plugin(path.into())));
                    files.push(file);
                }
                Err(error) => results.push((Health::Broken, error.into())),
            }
        }
    }
    if results.is_empty() {
        return vec![(Health::Absent, DoctorMessage::NoHooks { target: host.info.id }.into())];
    }
    let switched_off = host.hooks.switched_off(&files);
    results.extend(switched_off.map(|cause| (Health::Broken, DoctorMessage::SwitchedOff { cause }.into())));
    results
}

fn installed_in(
    settings: &HookSettings,
    host: HookHost,
    scope: InstallScope,
    project: &Path,
) -> Option<(Health, AnyMessage)> {
    let (handlers, file) = (settings.handlers(), ShownPath::from(&settings.path));
    let (command, target) = (handlers.first()?.command.clone(), host_hooks::target_words(host, scope));
    let mut programs: Vec<_> = handlers.iter().filter_map(|handler| handler.program()).collect();
    programs.dedup();
    let events = hook_settings::definitions(host).into_iter().map(|(event, _)| event);
    let missing: Vec<String> =
        events.filter(|event| !handlers.iter().any(|handler| handler.event == *event)).collect();
    Some(if let Some(fault) = programs.iter().find_map(|named| program::fault(named)) {
        (Health::Broken, DoctorMessage::Reinstall { file, fault, target }.into())
    } else if !missing.is_empty() {
        (Health::Doubtful, DoctorMessage::MissingEvents { file, events: List(missing), target }.into())
    } else if !settings.is_strict_json() {
        (Health::Doubtful, DoctorMessage::LooseJson { file, host: host.info.title }.into())
    } else {
        let good = (Health::Good, DoctorMessage::Runs { file, command }.into());
        host.hooks.diagnose(&settings.path, scope, project).unwrap_or(good)
    })
}

fn of_plugin(file: ShownPath) -> (Health, AnyMessage) {
    match program::fault(Path::new(program::NAME)) {
        Some(fault) => (Health::Broken, DoctorMessage::BrokenPlugin { file, fault }.into()),
        None => (Health::Good, DoctorMessage::Plugin { file }.into()),
    }
}
