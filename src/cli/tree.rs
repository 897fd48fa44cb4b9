//! `teardown tree`.

use std::path::PathBuf;

use super::history::History;
use super::output::Manner;
use super::{Status, console, progress};
use crate::config::{self, Flags, Settings};
use crate::discover::{self, Inventory};
use crate::engine::Options;
use crate::error::Result;
use crate::outcome::Outcome;
use crate::paths;
use crate::report::{Audit, Detail, Report, Terminal, summary, tree};

#[derive(clap::Args)]
pub struct Args {
    /// Transcripts and folders [default: this folder's transcripts, else the sessions that `audit` finds]
    #[arg(value_name = "PATH", conflicts_with_all = ["all", "since"])]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    history: History,

    /// The form of the tree
    #[arg(long, default_value = "pretty", help_heading = "Output")]
    format: Format,

    #[command(flatten)]
    manner: Manner,

    #[command(flatten)]
    flags: Flags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Pretty,
    Json,
}

pub fn run(args: Args) -> Result<Status> {
    let settings = config::load(&args.flags, paths::working_dir())?;
    let (outcome, audit) = look(&args, &settings)?;
    let report = Report {
        detail: args.manner.detail(),
        terminal: args.manner.terminal(),
        audit: audit.as_ref(),
        ..Report::new(&outcome, &settings)
    };
    match args.format {
        Format::Pretty => console::stream(|out| tree::write_text(&report, out))?,
        Format::Json => {
            console::stream(|out| tree::write_json(&outcome, out))?;
            console::tell(&summary::asides(&Report { terminal: Terminal::PLAIN, ..report }));
        }
    }
    outcome.problems.iter().for_each(console::complain);
    Ok(if outcome.problems.is_empty() { Status::Clean } else { Status::Trouble })
}

fn look(args: &Args, settings: &Settings) -> Result<(Outcome, Option<Audit>)> {
    let detail = args.manner.detail();
    let read = |inventory: Inventory| {
        let options =
            Options { draws_sessions: true, lists_files: detail == Detail::Verbose, ..Options::default() };
        progress::run_engine(inventory, settings, options, detail)
    };
    if args.history.is_asked_for() {
        let (inventory, audit) = args.history.find(settings)?;
        return Ok((read(inventory), Some(audit)));
    }
    let here = read(discover::paths(&args.paths, settings)?);
    if args.paths.is_empty()
        && here.transcripts == 0
        && here.problems.is_empty()
        && let Ok((inventory, mut audit)) = args.history.find(settings)
    {
        audit.none_found.insert_str(0, "Found no transcript in this folder.\n");
        return Ok((read(inventory), Some(audit)));
    }
    Ok((here, None))
}
