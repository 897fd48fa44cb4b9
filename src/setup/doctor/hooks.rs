//! What `doctor` says of the installed hooks, and of the program that they run.

use std::fs;
use std::path::Path;

use rustc_hash::FxHashSet;

use crate::base::paths;
use crate::discover;
use crate::hosts::{HookHost, InstallScope};
use crate::messages::{AnyMessage, DoctorMessage, Health, List, Name, SetupFault, ShownPath};
use crate::model::Settings;
use crate::setup::git_hook::{self, GitHook};
use crate::setup::hook_settings::HookSettings;
use crate::setup::{hook_command, host_hooks, program};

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
            None => {
                let flag = if installed.reads_sessions() { " --sessions" } else { "" };
                (
                    Health::Good,
                    DoctorMessage::Runs { file: hook, command: format!("teardown check --staged{flag}") }
                        .into(),
                )
            }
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

pub fn of_host(host: HookHost, tools: &[String]) -> Vec<(Health, AnyMessage)> {
    let project = discover::project_of(paths::working_dir());
    let (mut results, mut files, mut seen) = (Vec::new(), Vec::new(), FxHashSet::default());
    let start = if host.hooks.looks_above_start_folder() { &project } else { paths::working_dir() };
    for (scope, folder) in
        [(InstallScope::User, &*project), (InstallScope::Project, start), (InstallScope::Project, &project)]
    {
        let missed = host_hooks::missed_from_here(host, scope, folder);
        // Hooks that will not run from here matter only if no others will.
        if missed.is_some() && !results.is_empty() {
            break;
        }
        // In the home folder, the project's file is the user's.
        for path in
            host.hooks.settings_files(scope, folder).into_iter().filter(|path| seen.insert(path.clone()))
        {
            match HookSettings::read(&path, host) {
                Ok(settings) => {
                    let file = settings.file();
                    let plugin = host.hooks.enables_plugin(&file).then(|| of_plugin(path.into()));
                    let found = installed_in(&settings, host, scope, folder, tools).into_iter().chain(plugin);
                    results.extend(found.map(|result| match (&missed, result) {
                        (Some(missed), (Health::Good, _)) => (Health::Doubtful, missed.clone().into()),
                        (_, result) => result,
                    }));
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

/// Whether the user's settings or this project's have our hooks for a host, in whatever state.
pub fn has_hooks(host: HookHost) -> bool {
    !matches!(of_host(host, &[])[..], [(Health::Absent, _)])
}

fn installed_in(
    settings: &HookSettings,
    host: HookHost,
    scope: InstallScope,
    project: &Path,
    tools: &[String],
) -> Option<(Health, AnyMessage)> {
    let (handlers, file) = (settings.handlers(), ShownPath::from(&settings.path));
    let (command, target) = (
        hook_command::bare(handlers.first()?.commands.first()?).to_owned(),
        host_hooks::target_words(host, scope),
    );
    let mut programs: Vec<_> = handlers.iter().filter_map(|handler| handler.program()).collect();
    programs.dedup();
    let events = host.hooks.events().iter().map(|(event, _)| (*event).to_owned());
    let missing: Vec<String> =
        events.filter(|event| !handlers.iter().any(|handler| handler.event == *event)).collect();
    let unguarded: Vec<Name> = settings.unguarded(tools).iter().map(Name::from).collect();
    // On Windows the last hook is bare, so that its report is shown.
    let outdated = match handlers.iter().filter(|handler| handler.can_fail()).nth(1) {
        Some(_) => Some(SetupFault::CanFail),
        None => (!unguarded.is_empty()).then_some(SetupFault::Unguarded { tools: List(unguarded) }),
    };
    Some(if let Some(fault) = programs.iter().find_map(|named| program::fault(named)) {
        (Health::Broken, DoctorMessage::Reinstall { file, fault, target }.into())
    } else if !missing.is_empty() {
        (Health::Doubtful, DoctorMessage::MissingEvents { file, events: List(missing), target }.into())
    } else if let Some(fault) = outdated {
        (Health::Doubtful, DoctorMessage::Reinstall { file, fault: fault.into(), target }.into())
    } else if !settings.is_strict_json() {
        (Health::Doubtful, DoctorMessage::LooseJson { file, host: host.info.title }.into())
    } else if scope == InstallScope::Project && host.hooks.needs_trusted_folder() {
        (Health::Good, DoctorMessage::RunsIfTrusted { file, command }.into())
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

pub fn git_hook_without_input(settings: &Settings) -> Option<(Health, AnyMessage)> {
    let hook = GitHook::find().ok().filter(GitHook::is_installed)?;
    Some((
        Health::Doubtful,
        git_hook::why_nothing_to_check(settings, hook.reads_sessions() || settings.sessions == Some(true))?,
    ))
}
