//! What the commands that keep the registry share: their flags, their data directory and their output.

use std::io::IsTerminal;
use std::path::Path;
use std::sync::Arc;

use crate::base::time::Clock;
use crate::base::{paths, text};
use crate::cli::console;
use crate::cli::exit::Exit;
use crate::config::{self, RegistryFlags};
use crate::discover;
use crate::fix::AgentIndex;
use crate::input::Overlay;
use crate::json::{self, Fields};
use crate::messages::{Error, RegistryText, Result, StoreFault, ValueFault};
use crate::model::Settings;
use crate::protocol::normalise;
use crate::store::{self, Change, Parts, Snapshot};

#[derive(clap::Args)]
#[group(skip)]
pub struct RegistryArgs {
    /// Print JSON on a terminal too
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    flags: RegistryFlags,
}

pub struct RegistryContext {
    pub settings: Settings,
    /// The one to write to first, and then the plugins' others.
    pub dirs: Vec<Arc<Path>>,
    has_plugin_dirs: bool,
    prints_json: bool,
}

impl RegistryContext {
    pub fn new(args: RegistryArgs) -> Result<Self> {
        let settings = config::load(&args.flags.into(), paths::working_dir())?;
        let dir = discover::registry_dir(&settings, paths::working_dir(), false);
        if dir.exists() && !dir.is_dir() {
            return Err(Error::at(&dir, StoreFault::NotFolder));
        }
        let plugins = discover::plugin_dirs(&settings, paths::working_dir());
        // Where the project has none, the skill's is the one that its script would have used.
        let first = plugins
            .iter()
            .find(|plugin| !dir.exists() && discover::is_skills_dir(plugin))
            .cloned()
            .unwrap_or(dir);
        let dirs = [&first]
            .into_iter()
            .chain(plugins.iter().filter(|plugin| **plugin != first))
            .map(|dir| dir.as_path().into())
            .collect();
        Ok(Self {
            settings,
            dirs,
            has_plugin_dirs: !plugins.is_empty(),
            prints_json: args.json || !std::io::stdout().is_terminal(),
        })
    }

    /// The first directory that knows the agent, or else the first of all.
    pub fn dir_of(&self, id: &str) -> &Arc<Path> {
        let knows = |dir: &&Arc<Path>| {
            self.load(dir).is_ok_and(|snapshot| {
                snapshot.registry.positions_by_id().contains_key(&normalise(id))
                    || AgentIndex::new(&snapshot).state_file(id).is_some()
            })
        };
        self.dirs.iter().filter(|_| self.has_plugin_dirs).find(knows).unwrap_or(&self.dirs[0])
    }

    pub fn load(&self, dir: &Arc<Path>) -> Result<Snapshot> {
        let snapshot = Snapshot::load(dir, &Overlay::default(), &self.settings, Parts::REGISTRY);
        snapshot.ensure_usable()?;
        Ok(snapshot)
    }

    pub fn update<T>(
        &self,
        dir: &Arc<Path>,
        parts: Parts,
        mut plan: impl FnMut(&mut Snapshot, Clock) -> Result<(Change, T)>,
    ) -> Result<T> {
        store::update(dir, &self.settings, parts, |snapshot, clock| {
            snapshot.ensure_usable()?;
            plan(snapshot, clock)
        })
    }

    /// Where the plugins have data too, the output names the directories that it is about.
    pub fn print(
        &self,
        dirs: &[Arc<Path>],
        json: &Fields,
        for_people: impl FnOnce() -> String,
    ) -> Result<Exit> {
        let dirs: Vec<&Arc<Path>> = dirs.iter().filter(|dir| self.has_plugin_dirs && dir.exists()).collect();
        let output = match self.prints_json {
            true if dirs.is_empty() => json.to_string(),
            true => json
                .clone()
                .raw("data_dirs", json::array(dirs.iter().map(|dir| json::quote(&paths::show(dir)))))
                .to_string(),
            false => dirs
                .iter()
                .map(|&dir| format!("{}\n", RegistryText::DataDir { dir: dir.into() }))
                .chain([for_people()])
                .collect(),
        };
        console::print(&text::escape_json_controls(&output))?;
        Ok(Exit::Clean)
    }
}

/// For an id.
pub fn not_blank(text: &str) -> Result<String, ValueFault> {
    if text.trim().is_empty() { Err(ValueFault::Empty) } else { Ok(text.to_owned()) }
}
