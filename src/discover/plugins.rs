//! The data directories of the plugins that bring the protocol: `xuanzang-skill` and `pua`.

use std::path::{Path, PathBuf};

use super::classify::DATA;
use super::classify::PUA;
use super::{data_dir, project};
use crate::base::paths;
use crate::hosts::HOSTS;
use crate::model::Settings;
use crate::store::PROJECT_LOOP;
use crate::sys::listing;

const SKILL_SCRIPT: &str = "scripts/harness-engine.py";

/// Where skills are installed for any host.
const COMMON_FOLDER: &str = ".agents";

/// Those that exist, in the project and in the user's home. None is looked for where a data directory was named.
pub fn plugin_dirs(settings: &Settings, cwd: &Path) -> Vec<PathBuf> {
    if settings.data_dir.is_some() {
        return Vec::new();
    }
    let project = project::project_of(&paths::resolve(cwd));
    let in_project = HOSTS
        .iter()
        .map(|host| host.info().home_folder)
        .chain([COMMON_FOLDER])
        .map(|name| project.join(name));
    let in_home = HOSTS
        .iter()
        .filter_map(|host| host.info().home())
        .chain(paths::home().map(|home| home.join(COMMON_FOLDER)));
    let mut dirs = Vec::new();
    for folder in in_project.chain(in_home).filter(|folder| folder.is_dir()) {
        let mut skills = listing::entries(&folder.join("skills"), |_, _| true);
        skills.retain(|skill| skill.join(SKILL_SCRIPT).is_file());
        skills.sort();
        let found = skills
            .into_iter()
            .map(|skill| skill.join(DATA))
            .chain([folder.join(PUA)])
            .filter(|dir| data_dir::is_data_dir(dir));
        for dir in
            found.chain(folder.join(PROJECT_LOOP).is_file().then_some(folder)).map(|dir| paths::resolve(&dir))
        {
            if !dirs.contains(&dir) {
                dirs.push(dir);
            }
        }
    }
    dirs
}

pub fn is_skills_dir(dir: &Path) -> bool {
    dir.with_file_name(SKILL_SCRIPT).is_file()
}

/// Whether sessions of any project may be using the directory.
pub fn is_plugins_dir(dir: &Path) -> bool {
    is_skills_dir(dir) || dir.ends_with(PUA) || dir.join(PROJECT_LOOP).is_file()
}
