//! What `doctor` says of the things that a check reads.

use std::path::Path;
use std::sync::Arc;

use crate::base::{paths, time};
use crate::discover;
use crate::input::Overlay;
use crate::messages::{AnyMessage, Count, DoctorMessage, Elapsed, Health, List, Noun, Optional, ShownPath};
use crate::model::{HookMode, Settings};
use crate::setup::tracking::hooks_tracking_advice;
use crate::store::{Parts, Snapshot};
use crate::transcript::Provenance;

pub fn configuration(settings: &Settings) -> (Health, AnyMessage) {
    let (ttl, ceiling) =
        (Elapsed(settings.ttl), settings.ceiling.map_or_else(|| "off".to_owned(), time::show_duration));
    let limits = match settings.hook_mode {
        HookMode::Block => DoctorMessage::Limits { ttl, ceiling }.into(),
        HookMode::Warn => DoctorMessage::LimitsAndWarnMode { ttl, ceiling }.into(),
    };
    match &settings.config_path {
        Some(path) => (Health::Good, DoctorMessage::Configured { path: path.into(), limits }.into()),
        None => (Health::Absent, DoctorMessage::NotConfigured { limits }.into()),
    }
}

pub fn data_directory(settings: &Settings) -> Vec<(Health, AnyMessage)> {
    let [for_commands, for_hooks] =
        [false, true].map(|hook| discover::registry_dir(settings, paths::working_dir(), hook));
    let dir = ShownPath::from(&for_commands);
    let hooks = Optional(
        (for_hooks != for_commands).then(|| DoctorMessage::HooksUseOtherDir { dir: for_hooks.into() }.into()),
    );
    let own = match for_commands.exists() {
        true => describe(&for_commands, settings, hooks),
        false => vec![(Health::Absent, DoctorMessage::NoDataDir { dir, hooks }.into())],
    };
    let plugins =
        discover::plugin_dirs(settings, paths::working_dir()).into_iter().filter(|dir| *dir != for_commands);
    let advice = hooks_tracking_advice(settings).into_iter().map(|advice| (Health::Doubtful, advice));
    own.into_iter()
        .chain(advice)
        .chain(plugins.flat_map(|dir| describe(&dir, settings, Optional(None))))
        .collect()
}

fn describe(path: &Path, settings: &Settings, hooks: Optional<AnyMessage>) -> Vec<(Health, AnyMessage)> {
    let dir = ShownPath::from(path);
    let snapshot = Snapshot::load(&Arc::from(path), &Overlay::default(), settings, Parts::WITH_LOG);
    let mut faults: Vec<AnyMessage> = snapshot.problems.into_iter().map(Into::into).collect();
    faults.extend(
        snapshot.log.unwritable.map(|cause| DoctorMessage::LogUnwritable { dir: dir.clone(), cause }.into()),
    );
    let registry_fault = snapshot.registry.fault.map(|fault| fault.cause);
    faults.extend(
        registry_fault.map(|cause| DoctorMessage::RegistryUnusable { dir: dir.clone(), cause }.into()),
    );
    if !faults.is_empty() {
        return faults.into_iter().map(|fault| (Health::Broken, fault)).collect();
    }
    let agents = Count(snapshot.registry.records.len(), Noun::RegisteredAgent);
    vec![(Health::Good, DoctorMessage::DataDir { dir, agents, hooks }.into())]
}

pub fn transcripts(settings: &Settings) -> Vec<(Health, AnyMessage)> {
    let inventory = match discover::named_paths(&[], settings) {
        Ok(inventory) => inventory,
        Err(error) => return vec![(Health::Broken, error.into())],
    };
    let expected = inventory.candidates.iter().filter(|file| file.provenance == Provenance::Expected).count();
    let counts = DoctorMessage::Transcripts {
        expected: Count(expected, Noun::File),
        others: Count(inventory.candidates.len() - expected, Noun::OtherJsonlFile),
        skipped: Count(inventory.skipped.len(), Noun::TextFile),
    };
    let health = if inventory.candidates.is_empty() { Health::Absent } else { Health::Good };
    let problems = inventory.problems.into_iter().map(|problem| (Health::Broken, problem.into()));
    std::iter::once((health, counts.into())).chain(problems).collect()
}

pub fn sessions(settings: &Settings) -> (Health, AnyMessage) {
    let (inventory, folders) = match discover::history(false, None, settings) {
        Ok(found) => found,
        Err(error) => return (Health::Doubtful, error.into()),
    };
    let files = inventory.candidates.iter().filter(|file| file.is_selected).count();
    let health = if files == 0 { Health::Absent } else { Health::Good };
    let folders: List<ShownPath> =
        folders.into_iter().filter(|folder| folder.exists()).map(ShownPath::from).collect();
    if folders.0.is_empty() {
        return (Health::Absent, DoctorMessage::NoSessions.into());
    }
    (health, DoctorMessage::Sessions { files: Count(files, Noun::File), folders }.into())
}
