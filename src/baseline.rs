//! Baselines: the findings that a project already had, so that only new ones fail it.

use std::io::{self, Write};
use std::path::Path;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::finding::Finding;
use crate::fingerprint::Fingerprint;
use crate::input::Source;
use crate::outcome::Outcome;
use crate::{paths, words};

const VERSION: u64 = 1;

/// How many findings of each fingerprint are old.
pub struct Baseline(FxHashMap<Fingerprint, usize>);

#[derive(Deserialize)]
struct Versioned {
    version: u64,
}

#[derive(Deserialize)]
struct Stored {
    findings: Vec<StoredEntry>,
}

#[derive(Deserialize)]
struct StoredEntry {
    fingerprint: String,
}

/// Only the fingerprint is read back. The rest is for whoever reviews the file.
#[derive(Serialize, PartialEq, Eq, PartialOrd, Ord)]
struct Entry<'a> {
    path: String,
    rule: &'static str,
    agent: Option<&'a str>,
    fingerprint: Fingerprint,
}

impl Baseline {
    pub fn read(path: &Path) -> Result<Self> {
        let remedy =
            || format!("`teardown check --write-baseline {}`", words::shell_word(&paths::show(path)));
        let bytes = Source::disk(path).read_raw().map_err(|cause| match cause.kind() {
            io::ErrorKind::NotFound => {
                Error::at(path, format!("there is no such baseline; {} makes it", remedy()))
            }
            _ => Error::io("read the baseline", path, &cause),
        })?;
        // An editor or PowerShell may have given it a byte order mark, or made it UTF-16.
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        let damaged =
            |cause: String| Error::at(path, format!("not a baseline: {cause}; {} writes one", remedy()));
        let Versioned { version } =
            serde_json::from_str(&text).map_err(|cause| damaged(cause.to_string()))?;
        if version > VERSION {
            let cause = format!("this baseline is of version {version}, which needs a newer teardown");
            return Err(Error::at(path, cause));
        }
        let Stored { findings } = serde_json::from_str(&text).map_err(|cause| damaged(cause.to_string()))?;
        let mut counts = FxHashMap::default();
        for StoredEntry { fingerprint } in findings {
            let unreadable = || damaged(format!("`{}` is not a fingerprint", words::name(&fingerprint)));
            *counts.entry(Fingerprint::parse(&fingerprint).ok_or_else(unreadable)?).or_default() += 1;
        }
        Ok(Self(counts))
    }

    /// Takes the old findings out. Each entry hides one, so that a copy of an old fault is new.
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
pub fn write(path: &Path, findings: &[Finding]) -> Result<()> {
    let target = dunce::canonicalize(path).unwrap_or_else(|_| paths::resolve(path));
    let folder = paths::folder_of(&target);
    let mut entries: Vec<Entry> = findings.iter().map(|finding| Entry::of(finding, folder)).collect();
    entries.sort_unstable();
    replace(&target, &entries).map_err(|cause| Error::io("write the baseline", path, &cause))
}

impl<'a> Entry<'a> {
    fn of(finding: &'a Finding, folder: &Path) -> Self {
        let path = &finding.place.path;
        Self {
            path: path.strip_prefix(folder).map_or_else(|_| paths::show(path), paths::with_slashes),
            rule: finding.rule.name(),
            agent: finding.agent.as_deref(),
            fingerprint: finding.fingerprint,
        }
    }
}

fn replace(target: &Path, entries: &[Entry]) -> io::Result<()> {
    let mut text = format!("{{\n  \"version\": {VERSION},\n  \"findings\": [");
    for (position, entry) in entries.iter().enumerate() {
        text += if position == 0 { "\n    " } else { ",\n    " };
        text += &serde_json::to_string(entry)?;
    }
    text += "\n  ]\n}\n";
    let folder = paths::folder_of(target);
    std::fs::create_dir_all(folder)?;
    // Made as any new file is, since a temporary file's own permissions would shut other users out.
    let mut file = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    file.persist(target)?;
    Ok(())
}
