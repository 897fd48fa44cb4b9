//! `teardown tree`.

use std::path::PathBuf;

use super::exit::Exit;
use super::history::HistoryArgs;
use super::output::DisplayArgs;
use super::{console, progress};
use crate::base::paths;
use crate::config::{self, Flags};
use crate::discover::{self, Inventory};
use crate::engine::Options;
use crate::messages::{AuditText, Result};
use crate::model::{Outcome, Settings};
use crate::report::{Audit, Detail, Report, Terminal, summary, tree};

#[derive(clap::Args)]
pub struct Args {
    /// Transcripts and folders [default: this folder's transcripts, else the sessions that `audit` finds]
    #[arg(value_name = "PATH", conflicts_with_all = ["all", "since"])]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    history: HistoryArgs,

    /// The form of the tree
    #[arg(long, default_value = "pretty", help_heading = "Output")]
    format: TreeFormat,

    #[command(flatten)]
    display: DisplayArgs,

    #[command(flatten)]
    flags: Flags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum TreeFormat {
    Pretty,
    Json,
}

pub fn run(args: Args) -> Result<Exit> {
    let settings = config::load(&args.flags, paths::working_dir())?;
    let (outcome, audit) = load(&args, &settings)?;
    let report = Report {
        detail: args.display.detail(),
        terminal: args.display.terminal(),
        audit: audit.as_ref(),
        ..Report::new(&outcome, &settings)
    };
    match args.format {
        TreeFormat::Pretty => console::stream(|out| tree::write_text(&report, out))?,
        TreeFormat::Json => {
            console::stream(|out| tree::write_json(&outcome, out))?;
            console::eprint(&summary::asides(&Report { terminal: Terminal::PLAIN, ..report }));
        }
    }
    outcome.problems.iter().for_each(console::print_error);
    Ok(if outcome.problems.is_empty() { Exit::Clean } else { Exit::Error })
}

fn load(args: &Args, settings: &Settings) -> Result<(Outcome, Option<Audit>)> {
    let detail = args.display.detail();
    let read = |inventory: Inventory| {
        let options =
            Options { needs_summaries: true, lists_files: detail == Detail::Verbose, ..Options::default() };
        progress::run_engine(inventory, settings, options, detail)
    };
    if args.history.is_asked_for() {
        let (inventory, audit) = args.history.find(settings)?;
        return Ok((read(inventory), Some(audit)));
    }
    let here = read(discover::named_paths(&args.paths, settings)?);
    if args.paths.is_empty()
        && here.transcripts == 0
        && here.problems.is_empty()
        && let Ok((inventory, mut audit)) = args.history.find(settings)
    {
        audit.none_found.insert_str(0, &format!("{}\n", AuditText::NoneInFolder));
        return Ok((read(inventory), Some(audit)));
    }
    Ok((here, None))
}
