//! The paths on a command line.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use super::inventory::Inventory;
use super::related::Relatives;
use super::walk::Walk;
use super::{classify, data_dir, project};
use crate::base::{paths, spelling};
use crate::hosts::HOSTS;
use crate::input::Source;
use crate::messages::{Action, CliText, Error, Remedy, Result};
use crate::model::Settings;
use crate::store;
use crate::sys::listing;
use crate::transcript::{Candidate, Provenance};

/// What lies at or under `named`, or under the working directory if that is empty.
pub fn named_paths(named: &[PathBuf], settings: &Settings) -> Result<Inventory> {
    let here = [PathBuf::from(".")];
    if !paths::working_dir().is_absolute() {
        return Err(Error::NoWorkingDir);
    }
    let mut search =
        Search { settings, inventory: Inventory::default(), relatives: Relatives::default(), pipes: 0 };
    let mut has_read_stdin = false;
    for path in if named.is_empty() { &here } else { named } {
        let added = match path.to_str() {
            Some("-" | "/dev/stdin") if std::mem::replace(&mut has_read_stdin, true) => Ok(()),
            Some("-" | "/dev/stdin") => search.add_stdin(),
            _ => search.add(path),
        };
        search.inventory.problems.extend(added.err());
    }
    let mut inventory = search.inventory;
    inventory.candidates.extend(search.relatives.found);
    inventory.add_given_data_dir(settings);
    Ok(inventory.finish())
}

struct Search<'a> {
    settings: &'a Settings,
    inventory: Inventory,
    relatives: Relatives,
    pipes: usize,
}

impl Search<'_> {
    fn add(&mut self, typed: &Path) -> Result<()> {
        let path = &*described_by(match typed.exists() {
            true => paths::resolve(typed),
            // cmd and PowerShell leave `~` to the program.
            false => paths::expand(paths::working_dir(), typed),
        });
        let metadata = path.metadata().map_err(|cause| self.missing(path, cause))?;
        let (folder, name) = (paths::folder_of(path), paths::name_of(path));
        let may_be_data = store::is_loop_file(path) || store::is_data_sidecar(name);
        if store::is_data_file(name) || (may_be_data && data_dir::is_data_dir(folder)) {
            self.inventory.is_partial = true;
            self.inventory.data_dirs.push(folder.into());
        } else if metadata.is_dir() {
            self.inventory.is_partial |= !is_whole_project(path);
            Walk { top: path, settings: self.settings }.run(paths::name_of(typed), &mut self.inventory);
            self.relatives.add_around_folder(path);
        } else if metadata.is_file() {
            self.inventory.is_partial = true;
            self.inventory.candidates.push(Candidate::on_disk(path, Provenance::Named, true));
            self.relatives.add(&Candidate::on_disk(path, Provenance::Named, true));
        } else {
            let added = File::open(path).and_then(|file| self.add_pipe(file));
            added.map_err(|cause| Error::io(Action::Read, path, cause))?;
        }
        Ok(())
    }

    fn add_stdin(&mut self) -> Result<()> {
        if io::stdin().is_terminal() {
            eprintln!(
                "{}",
                if cfg!(windows) { CliText::PasteTranscriptOnWindows } else { CliText::PasteTranscript }
            );
        }
        self.add_pipe(io::stdin()).map_err(|cause| Error::io(Action::Read, Path::new(paths::STDIN), cause))
    }

    fn add_pipe(&mut self, reader: impl io::Read + Send + 'static) -> io::Result<()> {
        self.pipes += 1;
        let name = if self.pipes == 1 { paths::STDIN.to_owned() } else { format!("<pipe {}>", self.pipes) };
        let source = Source::pipe(Path::new(&name), Box::new(reader))?;
        self.inventory.is_partial = true;
        self.inventory.candidates.push(Candidate::named(source));
        Ok(())
    }

    fn missing(&self, path: &Path, cause: io::Error) -> Error {
        let is_missing = cause.kind() == io::ErrorKind::NotFound;
        let plain = Error::io(Action::Read, path, cause);
        // A suggestion costs a listing, which a long list of stale paths should not pay for each.
        if !is_missing || !self.inventory.problems.is_empty() {
            return plain;
        }
        let folder = paths::folder_of(path);
        let neighbours = listing::entries(folder, |_, _| true);
        let spellings =
            neighbours.iter().filter(|other| *other != path).filter_map(|other| other.file_name()?.to_str());
        match spelling::closest(&paths::file_name(path), spellings) {
            Some(right) => plain.with_remedy(Remedy::OtherPath { path: folder.join(right).into() }),
            None => plain,
        }
    }
}

/// A shell's `*` also names a host's sidecar files. Each stands for the transcript beside it.
fn described_by(path: PathBuf) -> PathBuf {
    let name = paths::file_name(&path).into_owned();
    let stem = HOSTS.iter().find_map(|host| name.strip_suffix(host.info().sidecar_suffix?));
    let agent = stem.map(|stem| format!("{stem}.jsonl"));
    agent.map(|name| path.with_file_name(name)).filter(|agent| agent.is_file()).unwrap_or(path)
}

fn is_whole_project(folder: &Path) -> bool {
    let name = paths::name_of(folder);
    project::project_of(folder) == folder && name != classify::DATA && !classify::is_transcript_folder(name)
}
