//! `teardown tree`.

use std::path::PathBuf;

use rustc_hash::FxHashSet;

use super::exit::Exit;
use super::history::HistoryArgs;
use super::output::DisplayArgs;
use super::{console, progress};
use crate::base::fingerprint::Fingerprint;
use crate::base::language::Language;
use crate::config::Flags;
use crate::discover::{self, Inventory};
use crate::engine::{Baseline, Options};
use crate::messages::{AuditText, Result};
use crate::model::{AgentState, AgentSummary, Outcome, Settings};
use crate::report::{Audit, Detail, Report, Terminal, summary, tree};

#[derive(clap::Args)]
pub struct Args {
    /// Transcripts and folders [default: this folder's transcripts, else the sessions that `audit` finds]
    #[arg(value_name = "PATH", conflicts_with_all = ["all", "since"])]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    history: HistoryArgs,

    /// Show only agents in these states, with their ancestors
    #[arg(long, value_name = "STATE,...", value_delimiter = ',')]
    state: Vec<StateFilter>,
    /// Show only agents and sessions that have findings
    #[arg(long)]
    findings: bool,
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

#[derive(Clone, Copy, clap::ValueEnum)]
enum StateFilter {
    Running,
    NoOutcome,
    Returned,
    Released,
}

impl StateFilter {
    fn matches(self, agent: &AgentSummary) -> bool {
        match self {
            Self::Running => agent.is_at_work(),
            Self::NoOutcome => agent.has_no_outcome,
            Self::Returned => agent.state == AgentState::Returned,
            Self::Released => agent.state == AgentState::Released,
        }
    }
}

fn filter(outcome: &mut Outcome, args: &Args) {
    let open: FxHashSet<Fingerprint> = outcome.findings.iter().map(|finding| finding.fingerprint).collect();
    let passes =
        |findings: &[Fingerprint]| !args.findings || findings.iter().any(|finding| open.contains(finding));
    let is_in_state =
        |agent: &AgentSummary| args.state.is_empty() || args.state.iter().any(|state| state.matches(agent));
    outcome.sessions.retain_mut(|session| {
        session.retain_agents(|agent| is_in_state(agent) && passes(&agent.findings));
        !session.agents.is_empty() || (args.state.is_empty() && passes(&session.findings))
    });
}

pub fn run(args: Args) -> Result<Exit> {
    let settings = args.history.settings(&args.flags)?;
    if matches!(args.format, TreeFormat::Json) {
        Language::ignore_system();
    }
    let (mut outcome, audit) = load(&args, &settings)?;
    if let Some(baseline) = &settings.baseline {
        Baseline::read(baseline)?.hide(&mut outcome);
    }
    filter(&mut outcome, &args);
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
