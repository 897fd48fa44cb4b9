//! What is set up here, and whether it works. Nothing is written.

use std::path::Path;
use std::sync::Arc;

use super::git_hook::Hook;
use super::hook_settings::{self, HookSettings};
use super::{agent, codex, program};
use crate::config::{self, Flags, HookMode, Settings};
use crate::data::{Parts, Snapshot};
use crate::discover::{self, Host};
use crate::input::{Standing, View};
use crate::time::{self, Clock};
use crate::{paths, words};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Health {
    Good,
    /// Not set up, which may be as the user wants it.
    Absent,
    /// It may not work until the user does something.
    Doubtful,
    Broken,
}

pub struct Diagnosis {
    pub subject: &'static str,
    pub health: Health,
    pub text: String,
}

type Verdict = (Health, String);

pub fn examine(flags: &Flags) -> Vec<Diagnosis> {
    let loaded = config::load(flags, paths::working_dir());
    let configuration =
        loaded.as_ref().map_or_else(|fault| (Health::Broken, fault.to_string()), configuration);
    let settings = loaded.unwrap_or_else(|_| Settings::new(Clock::new(None)));
    let subjects = [
        ("program", vec![own_program()]),
        ("configuration", vec![configuration]),
        ("data directory", data_dir(&settings)),
        ("transcripts", transcripts(&settings)),
        ("sessions", vec![sessions(&settings)]),
        ("git hook", vec![git_hook()]),
        (Host::Claude.title(), host_hooks(Host::Claude)),
        (Host::Codex.title(), host_hooks(Host::Codex)),
    ];
    let diagnose = |(subject, verdicts): (&'static str, Vec<Verdict>)| {
        verdicts.into_iter().map(move |(health, text)| Diagnosis { subject, health, text })
    };
    subjects.into_iter().flat_map(diagnose).collect()
}

fn own_program() -> Verdict {
    let version = concat!("teardown ", env!("CARGO_PKG_VERSION"));
    let real = |path: &Path| dunce::canonicalize(path).ok();
    match (program::on_path(), std::env::current_exe()) {
        (None, _) => (Health::Doubtful, format!("{version} is not on PATH, where hooks look for it")),
        (Some(found), Ok(running)) if real(&found) != real(&running) => (
            Health::Doubtful,
            format!("this is {version}, and PATH leads to another copy, {}", paths::show(&found)),
        ),
        (Some(found), _) => (Health::Good, format!("{version} at {}", paths::show(&found))),
    }
}

fn configuration(settings: &Settings) -> Verdict {
    let ceiling = settings.ceiling.map_or_else(|| "off".to_owned(), time::show_duration);
    let mode = if settings.hook_mode == HookMode::Warn { ", hooks only warn" } else { "" };
    let limits = format!("ttl {}, ceiling {ceiling}{mode}", time::show_duration(settings.ttl));
    match &settings.config_path {
        Some(path) => (Health::Good, format!("{}: {limits}", paths::show(path))),
        None => (Health::Absent, format!("no {}: {limits}", config::FILE_NAME)),
    }
}

fn data_dir(settings: &Settings) -> Vec<Verdict> {
    let [for_commands, for_hooks] =
        [false, true].map(|hook| discover::registry_dir(settings, paths::working_dir(), hook));
    let shown = paths::show(&for_commands);
    let hooks_elsewhere =
        (for_hooks != for_commands).then(|| format!("; agent hooks would use {}", paths::show(&for_hooks)));
    let hooks_elsewhere = hooks_elsewhere.unwrap_or_default();
    if !for_commands.exists() {
        return vec![(Health::Absent, format!("none yet; `register` would make {shown}{hooks_elsewhere}"))];
    }
    let snapshot = Snapshot::load(&Arc::from(for_commands), &View::default(), settings, Parts::WITH_LOG);
    let mut faults: Vec<String> = snapshot.problems.iter().map(ToString::to_string).collect();
    faults.extend(
        snapshot.log.unwritable.iter().map(|cause| format!("{shown}: the log is not writable: {cause}")),
    );
    faults.extend(snapshot.registry.fault.iter().map(|fault| {
        format!("{shown}: the registry cannot be used: {}; `teardown check` shows the fix", fault.cause)
    }));
    if !faults.is_empty() {
        return faults.into_iter().map(|fault| (Health::Broken, fault)).collect();
    }
    let agents = words::count(snapshot.registry.records.len(), "registered agent");
    vec![(Health::Good, format!("{shown}: {agents}, and the log is writable{hooks_elsewhere}"))]
}

fn transcripts(settings: &Settings) -> Vec<Verdict> {
    let inventory = match discover::paths(&[], settings) {
        Ok(inventory) => inventory,
        Err(fault) => return vec![(Health::Broken, fault.to_string())],
    };
    let expected = inventory.candidates.iter().filter(|file| file.standing == Standing::Expected).count();
    let counts = format!(
        "`check` finds {} by folder or name, looks into {}, and passes over {}",
        words::count(expected, "file"),
        words::count(inventory.candidates.len() - expected, "other JSONL file"),
        words::count(inventory.passed_over.len(), "text file"),
    );
    let health = if inventory.candidates.is_empty() { Health::Absent } else { Health::Good };
    let problems = inventory.problems.iter().map(|problem| (Health::Broken, problem.to_string()));
    std::iter::once((health, counts)).chain(problems).collect()
}

fn sessions(settings: &Settings) -> Verdict {
    let (inventory, looked) = match discover::history(false, None, settings) {
        Ok(found) => found,
        Err(fault) => return (Health::Doubtful, fault.to_string()),
    };
    let files = inventory.candidates.iter().filter(|file| file.is_selected).count();
    let folders = words::list(&looked.iter().map(|folder| paths::show(folder)).collect::<Vec<_>>());
    let health = if files == 0 { Health::Absent } else { Health::Good };
    (health, format!("`audit` finds {} of this project in {folders}", words::count(files, "file")))
}

fn git_hook() -> Verdict {
    let hook = match Hook::find() {
        Ok(hook) => hook,
        Err(cause) => return (Health::Absent, cause.to_string()),
    };
    let path = paths::show(&hook.path);
    if hook.is_installed() {
        return match hook.fault() {
            Some(fault) => (Health::Broken, format!("{path}: {fault}; run `teardown install git` again")),
            None => (Health::Good, format!("{path} runs `teardown check --staged`")),
        };
    }
    let project = discover::project_of(paths::working_dir());
    let names_us = |name: &&str| {
        std::fs::read_to_string(project.join(name)).is_ok_and(|text| text.contains(program::NAME))
    };
    match [".pre-commit-config.yaml", "lefthook.yml", ".husky/pre-commit"].into_iter().find(names_us) {
        Some(file) if hook.path.exists() => {
            (Health::Good, format!("{path} is there, and {file} names teardown"))
        }
        Some(file) => {
            (Health::Doubtful, format!("{file} names teardown, and its tool has not installed {path}"))
        }
        None => (Health::Absent, "not installed; `teardown install git` adds it".to_owned()),
    }
}

fn host_hooks(host: Host) -> Vec<Verdict> {
    let mut files: Vec<_> = [true, false]
        .into_iter()
        .filter_map(|for_user| Some((agent::settings_path(host, for_user).ok()?, for_user)))
        .collect();
    if host == Host::Claude {
        files.extend(files.last().map(|(project, _)| (project.with_file_name("settings.local.json"), false)));
    }
    files.dedup_by(|next, previous| next.0 == previous.0);
    let (mut verdicts, mut switched_off) = (Vec::new(), None);
    for (path, for_user) in files {
        match HookSettings::read(&path, host) {
            Ok(settings) => {
                verdicts
                    .extend(installed_in(&settings, host, for_user).into_iter().chain(plugin_in(&settings)));
                // A later file overrides an earlier one.
                if let Some(is_off) = settings.setting("disableAllHooks") {
                    switched_off =
                        (is_off == true).then(|| format!("{} sets `disableAllHooks`", paths::show(&path)));
                }
            }
            Err(fault) => verdicts.push((Health::Broken, fault.to_string())),
        }
    }
    if verdicts.is_empty() {
        return vec![(Health::Absent, format!("no hooks; `teardown install {}` adds them", host.word()))];
    }
    if host == Host::Codex && codex::Config::read().are_hooks_off() {
        switched_off = Some("Codex's config.toml switches hooks off under [features]".to_owned());
    }
    verdicts.extend(switched_off.map(|cause| (Health::Broken, format!("{cause}, so none of them runs"))));
    verdicts
}

fn installed_in(settings: &HookSettings, host: Host, for_user: bool) -> Option<Verdict> {
    let (handlers, file) = (settings.handlers(), paths::show(&settings.path));
    handlers.first()?;
    let again =
        format!("run `teardown install {}{}` again", host.word(), if for_user { " --user" } else { "" });
    let mut programs: Vec<_> = handlers.iter().filter_map(|handler| handler.program()).collect();
    programs.dedup();
    let events = hook_settings::definitions(host).into_iter().map(|(event, _)| event);
    let missing: Vec<String> =
        events.filter(|event| !handlers.iter().any(|handler| handler.event == *event)).collect();
    Some(if let Some(fault) = programs.iter().find_map(|named| program::fault(named)) {
        (Health::Broken, format!("{file}: {fault}; {again}"))
    } else if !missing.is_empty() {
        (Health::Doubtful, format!("{file} has no hook for {}; {again}", words::list(&missing)))
    } else if !settings.is_strict_json() {
        (
            Health::Doubtful,
            format!("{file} has comments or trailing commas, which {} may refuse", host.title()),
        )
    } else if host == Host::Codex && !for_user && codex::missing_worktree_folder().is_some() {
        (Health::Broken, format!("Codex skips {file} in a worktree with no .codex folder; {again}"))
    } else if host == Host::Codex && !codex::Config::read().trusts(&settings.path, for_user) {
        (Health::Doubtful, format!("{file} has the hooks. {}", codex::trust_advice(for_user)))
    } else {
        (Health::Good, format!("{file} runs `{}`", handlers[0].command))
    })
}

fn plugin_in(settings: &HookSettings) -> Option<Verdict> {
    let plugins = settings.setting("enabledPlugins")?;
    plugins.as_object()?.iter().find(|(name, is_on)| name.starts_with("teardown@") && **is_on == true)?;
    let enabled = format!("{} enables the plugin", paths::show(&settings.path));
    Some(match program::fault(Path::new(program::NAME)) {
        Some(fault) => (Health::Broken, format!("{enabled}, and {fault}")),
        None => (Health::Good, enabled),
    })
}
