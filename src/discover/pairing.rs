//! Which data directory a transcript belongs with, and the other way round.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::classify::{self, DATA};
use super::inventory::Inventory;
use super::walk::Walk;
use super::{data_dir, project};
use crate::base::paths;
use crate::model::Settings;
use crate::sys::{listing, user_state};
use crate::transcript::Candidate;

pub struct Pairing {
    given: Given,
    /// These three maps are caches, by folder.
    roots: FxHashMap<PathBuf, Option<Arc<Path>>>,
    nearest: FxHashMap<PathBuf, Option<Arc<Path>>>,
    own: FxHashMap<PathBuf, Option<Arc<Path>>>,
}

enum Given {
    No,
    /// It was given but does not exist, so there is nothing to compare a transcript with.
    Missing,
    Dir(Arc<Path>),
}

impl Pairing {
    pub fn new(settings: &Settings) -> Self {
        let given = match settings.data_dir.as_deref() {
            Some(dir) if dir.is_dir() => Given::Dir(dir.into()),
            Some(_) => Given::Missing,
            None => Given::No,
        };
        Self { given, roots: FxHashMap::default(), nearest: FxHashMap::default(), own: FxHashMap::default() }
    }

    /// The given one, else the nearest in or above the transcript's folder, within its project.
    pub fn data_dir_of(&mut self, transcript: &Path) -> Option<Arc<Path>> {
        match &self.given {
            Given::Dir(dir) => return Some(dir.clone()),
            Given::No if transcript.is_absolute() => {}
            _ => return None,
        }
        let folder = paths::folder_of(transcript);
        if let Some(known) = self.nearest.get(folder) {
            return known.clone();
        }
        let root = self.root_of(folder);
        let bound = root.as_deref().unwrap_or_else(|| rootless_bound(folder));
        let mut within = folder.ancestors().take_while(|above| above.starts_with(bound));
        let found = within.find_map(|above| self.own_data_dir(above));
        self.nearest.insert(folder.to_owned(), found.clone());
        found
    }

    /// A name for the file that is the same in every clone and from every working directory.
    pub fn key_of(&mut self, path: &Path) -> String {
        let folder = paths::folder_of(path);
        let root = if path.is_absolute() { self.root_of(folder) } else { None };
        let base = root.as_deref().or_else(|| transcript_folder(folder)?.parent()).unwrap_or(folder);
        paths::with_slashes(path.strip_prefix(base).unwrap_or(path))
    }

    fn root_of(&mut self, folder: &Path) -> Option<Arc<Path>> {
        if let Some(known) = self.roots.get(folder) {
            return known.clone();
        }
        let root = match project::is_root(folder) {
            true => Some(folder.into()),
            false => {
                folder.parent().and_then(|parent| self.root_of(parent)).filter(|root| !project::is_home(root))
            }
        };
        self.roots.insert(folder.to_owned(), root.clone());
        root
    }

    /// The folder's `data/`, or the folder itself.
    fn own_data_dir(&mut self, folder: &Path) -> Option<Arc<Path>> {
        let find = || match folder.join(DATA) {
            data if data_dir::is_data_dir(&data) => Some(paths::resolve(&data).into()),
            _ if data_dir::is_data_dir(folder) => Some(folder.into()),
            data => data_dir::is_unused(&data).then(|| paths::resolve(&data).into()),
        };
        self.own.entry(folder.to_owned()).or_insert_with(find).clone()
    }
}

fn transcript_folder(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|above| classify::is_transcript_folder(paths::name_of(above)))
}

/// How far up a data directory may lie where nothing marks the project's root.
fn rootless_bound(folder: &Path) -> &Path {
    let holder = transcript_folder(folder).unwrap_or(folder);
    let beside = holder.parent().filter(|parent| !project::is_shared(parent)).unwrap_or(holder);
    project::working_dir_above(beside).unwrap_or(beside)
}

/// Every transcript that a check of the whole project would pair with `data_dir`.
pub fn project_transcripts(data_dir: &Path, settings: &Settings) -> Vec<Candidate> {
    if data_dir.starts_with(user_state::projects_folder()) {
        return Vec::new();
    }
    let mut tops =
        vec![if data_dir.ends_with(DATA) { paths::folder_of(data_dir).into() } else { data_dir.into() }];
    // The working directory's project uses a directory that is given, or that its `data` links to.
    let here = project::project_of(paths::working_dir());
    if settings.data_dir.as_deref() == Some(data_dir) || paths::resolve(&here.join(DATA)) == data_dir {
        tops.retain(|top: &PathBuf| !top.starts_with(&here) || project::is_shared(&here));
        tops.push(here);
    }
    let mut inventory = Inventory::default();
    for top in tops.into_iter().flat_map(narrowed) {
        Walk { top: &top, settings }.run(paths::name_of(&top), &mut inventory);
    }
    let (mut candidates, mut pairing) = (inventory.finish().candidates, Pairing::new(settings));
    candidates.retain(|candidate| pairing.data_dir_of(&candidate.source.path).as_deref() == Some(data_dir));
    candidates
}

/// Of a home or temporary folder, only the transcript folders are walked.
fn narrowed(top: PathBuf) -> Vec<PathBuf> {
    if project::is_shared(&top) {
        listing::entries(&top, |name, file_type| file_type.is_dir() && classify::is_transcript_folder(name))
    } else {
        vec![top]
    }
}
