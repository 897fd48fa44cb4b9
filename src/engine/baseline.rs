//! Baselines: the findings that a project already had, so that only new ones fail it.

use std::io::{self};
use std::path::Path;
use std::path::PathBuf;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::base::fingerprint::Fingerprint;
use crate::base::{paths, shell};
use crate::input::{self, Source};
use crate::messages::{Action, AnyMessage, BaselineFault, Error, JsonFault, Result};
use crate::model::{Finding, Outcome, Rule};
use crate::sys::{atomic_write, links};

const VERSION: u64 = 1;

/// How many findings of each fingerprint are old.
pub struct Baseline {
    counts: FxHashMap<Fingerprint, usize>,
    folder: PathBuf,
}

/// Every damaged registry has the same fingerprint, so its path has to match too.
fn key(fingerprint: Fingerprint, path: &str) -> Fingerprint {
    let of_registry =
        Fingerprint::new(&[Rule::MalformedRegistry.name().as_bytes(), Fingerprint::default().as_ref()]);
    if fingerprint == of_registry { fingerprint.and(path) } else { fingerprint }
}

#[derive(Deserialize)]
struct Versioned {
    version: u64,
}

#[derive(Deserialize)]
struct StoredBaseline {
    findings: Vec<StoredEntry>,
}

#[derive(Deserialize)]
struct StoredEntry {
    fingerprint: String,
    #[serde(default)]
    path: String,
}

/// Only the fingerprint and the path are read back. The rest is for whoever reviews the file.
#[derive(Serialize, PartialEq, Eq, PartialOrd, Ord)]
struct BaselineEntry<'a> {
    path: String,
    rule: &'static str,
    agent: Option<&'a str>,
    fingerprint: Fingerprint,
}

impl Baseline {
    pub fn read(path: &Path) -> Result<Self> {
        let word = || shell::word(&paths::show(path)).into_owned();
        let bytes = Source::disk(path).read_raw().map_err(|cause| match cause.kind() {
            io::ErrorKind::NotFound => Error::at(path, BaselineFault::Missing { word: word() }),
            _ => Error::io(Action::ReadBaseline, path, cause),
        })?;
        let text = input::decode(&bytes).text;
        let damaged = |cause: AnyMessage| Error::at(path, BaselineFault::Damaged { cause, word: word() });
        let invalid =
            |cause: serde_json::Error| damaged(JsonFault::Syntax { cause: cause.to_string() }.into());
        let Versioned { version } = serde_json::from_str(&text).map_err(invalid)?;
        if version > VERSION {
            return Err(Error::at(path, BaselineFault::TooNew { version }));
        }
        let StoredBaseline { findings } = serde_json::from_str(&text).map_err(invalid)?;
        let mut counts = FxHashMap::default();
        for StoredEntry { fingerprint, path } in findings {
            let unreadable = || damaged(BaselineFault::NotFingerprint { text: (&fingerprint).into() }.into());
            *counts
                .entry(key(Fingerprint::parse(&fingerprint).ok_or_else(unreadable)?, &path))
                .or_default() += 1;
        }
        let target = dunce::canonicalize(path).unwrap_or_else(|_| paths::resolve(path));
        Ok(Self { counts, folder: paths::folder_of(&target).to_owned() })
    }

    /// Uses up the entry that holds the finding, if there is one.
    pub fn take(&mut self, finding: &Finding) -> bool {
        let path = BaselineEntry::new(finding, &self.folder).path;
        let left = self.counts.get_mut(&key(finding.fingerprint, &path)).filter(|left| **left > 0);
        left.map(|left| *left -= 1).is_some()
    }

    /// Removes the baselined findings. Each entry hides one finding, so a new copy of an old fault is still reported.
    pub fn hide(mut self, outcome: &mut Outcome) {
        let before = outcome.findings.len();
        outcome.findings.retain(|finding| !self.take(finding));
        outcome.baselined += before - outcome.findings.len();
    }
}

/// Replaces the file at `path` whole or not at all: sorted, with a finding a line and no line numbers.
pub fn write_baseline(path: &Path, findings: &[Finding]) -> Result<()> {
    let target = dunce::canonicalize(path).unwrap_or_else(|_| paths::resolve(path));
    let folder = paths::folder_of(&target);
    let mut entries: Vec<BaselineEntry> =
        findings.iter().map(|finding| BaselineEntry::new(finding, folder)).collect();
    entries.sort_unstable();
    links::refuse_escape(path)
        .and_then(|()| replace(&target, &entries))
        .map_err(|cause| Error::io(Action::WriteBaseline, path, cause))
}

impl<'a> BaselineEntry<'a> {
    fn new(finding: &'a Finding, folder: &Path) -> Self {
        let path = &finding.location.path;
        Self {
            path: path.strip_prefix(folder).map_or_else(|_| paths::show(path), paths::with_slashes),
            rule: finding.rule.name(),
            agent: finding.agent.as_deref(),
            fingerprint: finding.fingerprint,
        }
    }
}

fn replace(target: &Path, entries: &[BaselineEntry]) -> io::Result<()> {
    let mut text = format!("{{\n  \"version\": {VERSION},\n  \"findings\": [");
    for (position, entry) in entries.iter().enumerate() {
        text += if position == 0 { "\n    " } else { ",\n    " };
        text += &serde_json::to_string(entry)?;
    }
    text += "\n  ]\n}\n";
    atomic_write::replace(target, text.as_bytes())
}
