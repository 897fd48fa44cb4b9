//! What the commands that keep the registry share: their flags, their data directory and their output.

use std::io::IsTerminal;
use std::path::Path;
use std::sync::Arc;

use crate::base::paths;
use crate::base::time::Clock;
use crate::cli::console;
use crate::cli::exit::Exit;
use crate::config::{self, RegistryFlags};
use crate::discover;
use crate::input::Overlay;
use crate::json::Fields;
use crate::messages::{Error, Result, StoreFault, ValueFault};
use crate::model::Settings;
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
    dir: Arc<Path>,
    prints_json: bool,
}

impl RegistryContext {
    pub fn new(args: RegistryArgs) -> Result<Self> {
        let settings = config::load(&args.flags.into(), paths::working_dir())?;
        let dir = discover::registry_dir(&settings, paths::working_dir(), false);
        if dir.exists() && !dir.is_dir() {
            return Err(Error::at(&dir, StoreFault::NotFolder));
        }
        Ok(Self { settings, dir: dir.into(), prints_json: args.json || !std::io::stdout().is_terminal() })
    }

    pub fn load(&self) -> Result<Snapshot> {
        let snapshot = Snapshot::load(&self.dir, &Overlay::default(), &self.settings, Parts::REGISTRY);
        snapshot.ensure_usable()?;
        Ok(snapshot)
    }

    pub fn update<T>(
        &self,
        parts: Parts,
        mut plan: impl FnMut(&mut Snapshot, Clock) -> Result<(Change, T)>,
    ) -> Result<T> {
        store::update(&self.dir, &self.settings, parts, |snapshot, clock| {
            snapshot.ensure_usable()?;
            plan(snapshot, clock)
        })
    }

    pub fn print(&self, json: &Fields, for_people: impl FnOnce() -> String) -> Result<Exit> {
        console::print(&if self.prints_json { json.to_string() } else { for_people() })?;
        Ok(Exit::Clean)
    }
}

/// For an id or a reason.
pub fn not_blank(text: &str) -> Result<String, ValueFault> {
    if text.trim().is_empty() { Err(ValueFault::Empty) } else { Ok(text.to_owned()) }
}
