//! What `check` and `audit` share: from the files that were found to a report and an exit status.

use std::path::{Path, PathBuf};

use super::exit::Exit;
use super::output::Output;
use super::{console, progress};
use crate::base::language::Language;
use crate::base::{paths, text};
use crate::discover::Inventory;
use crate::engine::{self, Baseline, Fixing, Options};
use crate::messages::{BaselineFault, CliText, Count, Error, Noun, Result, UsageFault};
use crate::model::{Finding, Outcome, Settings, Severity};
use crate::report::{Audit, Detail, Report};

const FIXES: &str = "Fixes";
const GATE: &str = "Passing and failing";

#[derive(clap::Args)]
pub struct CheckArgs {
    /// Apply the safe fixes. Transcripts are never edited
    #[arg(long, help_heading = FIXES)]
    fix: bool,

    /// With --fix or --diff, take every fix, even one that may reclaim a working agent
    #[arg(long, help_heading = FIXES)]
    unsafe_fixes: bool,

    /// Show what the fixes would change, and change nothing
    #[arg(long, help_heading = FIXES)]
    diff: bool,

    /// Fail on warnings too
    #[arg(long, help_heading = GATE)]
    deny_warnings: bool,

    /// Exit 2 when there is nothing to check
    #[arg(long, help_heading = GATE)]
    require_input: bool,

    /// Skip the findings that this baseline holds
    #[arg(long, value_name = "FILE", help_heading = GATE)]
    baseline: Option<PathBuf>,

    /// Record every finding in this baseline, so that only new ones fail
    #[arg(long, value_name = "FILE", conflicts_with_all = ["baseline", "diff"], help_heading = GATE)]
    write_baseline: Option<PathBuf>,

    #[command(flatten)]
    output: Output,
}

impl CheckArgs {
    pub fn run(&self, inventory: Inventory, settings: &Settings, audit: Option<&Audit>) -> Result<Exit> {
        if self.output.is_for_scripts() {
            Language::ignore_system();
        }
        // Read first, so that a bad baseline stops the run before any fix is written.
        let known = self.baseline.as_deref().or(settings.baseline.as_deref());
        let known = known.filter(|_| self.write_baseline.is_none()).map(Baseline::read).transpose()?;

        let (detail, fixing) = (self.output.display.detail(), self.fixing());
        let after_fixing = matches!(fixing, Fixing::Apply { .. });
        let options = Options {
            fixing,
            needs_summaries: audit.is_some() || self.output.needs_summaries(),
            lists_files: detail == Detail::Verbose,
            is_audit: audit.is_some(),
            ..Options::default()
        };
        let sessions_since_commit = inventory.sessions_since_commit.clone();
        let mut outcome = progress::run_engine(inventory, settings, options, detail);
        if let Some(known) = known {
            known.hide(&mut outcome);
        }
        let recorded = self.write_baseline.as_deref().map(|path| record(path, &mut outcome));

        let report = Report {
            outcome: &outcome,
            settings,
            detail,
            after_fixing,
            audit,
            terminal: self.output.display.terminal(),
        };
        let delivered = self.output.deliver(&report, self.diff);
        outcome.problems.iter().for_each(console::print_error);
        delivered?;
        if self.unsafe_fixes && fixing == Fixing::No {
            console::eprint(&CliText::UnsafeFixesAlone.to_string());
        }
        // A refused commit has to say the way out, under --quiet too.
        let is_in_session =
            |finding: &Finding| self.fails(finding) && sessions_since_commit.contains(&finding.location.path);
        if fixing == Fixing::No && outcome.findings.iter().any(is_in_session) {
            console::eprint(&CliText::SettleSessions.to_string());
        }
        if let Some(advice) = recorded.transpose()?.filter(|_| detail != Detail::Quiet) {
            console::eprint(&advice);
        }
        self.status(&outcome)
    }

    fn fixing(&self) -> Fixing {
        let unsafe_too = self.unsafe_fixes;
        match (self.diff, self.fix) {
            (true, _) => Fixing::Diff { unsafe_too },
            (_, true) => Fixing::Apply { unsafe_too },
            _ => Fixing::No,
        }
    }

    fn fails(&self, finding: &Finding) -> bool {
        self.deny_warnings || finding.severity == Severity::Error
    }

    fn status(&self, outcome: &Outcome) -> Result<Exit> {
        if !outcome.problems.is_empty() {
            Ok(Exit::Error)
        } else if self.require_input && outcome.has_no_known_input() {
            Err(UsageFault::NoInput.into())
        } else if outcome.findings.iter().any(|finding| self.fails(finding)) {
            Ok(Exit::Failed)
        } else {
            Ok(Exit::Clean)
        }
    }
}

/// Moves the findings into a new baseline, and says how to use it.
fn record(path: &Path, outcome: &mut Outcome) -> Result<String> {
    if !outcome.problems.is_empty() {
        return Err(Error::at(path, BaselineFault::WouldBeIncomplete));
    }
    engine::write_baseline(path, &outcome.findings)?;
    outcome.baselined = std::mem::take(&mut outcome.findings).len();
    let (findings, shown) = (Count(outcome.baselined, Noun::Finding), paths::show(path));
    Ok(CliText::BaselineWritten { findings, path: text::escape_controls(&shown).into_owned() }.to_string())
}
