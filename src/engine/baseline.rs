//! Baselines: the findings that a project already had, so that only new ones fail it.

use std::io::{self};
use std::path::Path;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::base::fingerprint::Fingerprint;
use crate::base::{paths, shell};
use crate::input::{self, Source};
use crate::messages::{Action, AnyMessage, BaselineFault, Error, JsonFault, Result};
use crate::model::{Finding, Outcome};
use crate::sys::{atomic_write, links};

const VERSION: u64 = 1;

/// How many findings of each fingerprint are old.
pub struct Baseline(FxHashMap<Fingerprint, usize>);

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
}

/// Only the fingerprint is read back. The rest is for whoever reviews the file.
#[derive(Serialize, PartialEq, Eq, PartialOrd, Ord)]
struct BaselineEntry<'a> {
    path: String,
    rule: &'static str,
    agent: Option<&'a str>,
    fingerprint: Fingerprint,
}

impl Baseline {
    pub fn read(path: &Path) -> Result<Self> {
        let word = || shell::quote(&paths::show(path)).into_owned();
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
        for StoredEntry { fingerprint } in findings {
            let unreadable = || damaged(BaselineFault::NotFingerprint { text: (&fingerprint).into() }.into());
            *counts.entry(Fingerprint::parse(&fingerprint).ok_or_else(unreadable)?).or_default() += 1;
        }
        Ok(Self(counts))
    }

    /// Removes the baselined findings. Each entry hides one finding, so a new copy of an old fault is still reported.
    pub fn hide(mut self, outcome: &mut Outcome) {
        let before = outcome.findings.len();
        outcome.findings.retain(|finding| match self.0.get_mut(&finding.fingerprint) {
            Some(left @ 1..) => {
                *left -= 1;
                false
            }
            _ => true,
        });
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
