//! What `check` and `audit` share: from the files that were found to a report and an exit status.

use std::path::{Path, PathBuf};

use super::output::Output;
use super::{Status, console, progress};
use crate::baseline::{self, Baseline};
use crate::config::Settings;
use crate::discover::Inventory;
use crate::engine::{Fixing, Options};
use crate::error::{Error, Result};
use crate::finding::{Finding, Severity};
use crate::outcome::Outcome;
use crate::report::{Audit, Detail, Report};
use crate::{paths, words};

const FIXES: &str = "Fixes";
const GATE: &str = "Passing and failing";

#[derive(clap::Args)]
pub struct Gate {
    /// Apply the safe fixes to the data directory. Transcripts are never edited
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

    /// Pass over the findings that this baseline holds
    #[arg(long, value_name = "FILE", help_heading = GATE)]
    baseline: Option<PathBuf>,

    /// Record every finding in this baseline, so that only new ones fail
    #[arg(long, value_name = "FILE", conflicts_with_all = ["baseline", "diff"], help_heading = GATE)]
    write_baseline: Option<PathBuf>,

    #[command(flatten)]
    output: Output,
}

impl Gate {
    pub fn pass(&self, inventory: Inventory, settings: &Settings, audit: Option<&Audit>) -> Result<Status> {
        // Read first, so that a bad baseline stops the run before any fix is written.
        let known = self.baseline.as_deref().or(settings.baseline.as_deref());
        let known = known.filter(|_| self.write_baseline.is_none()).map(Baseline::read).transpose()?;

        let (detail, fixing) = (self.output.manner.detail(), self.fixing());
        let after_fixing = matches!(fixing, Fixing::Apply { .. });
        let options = Options {
            fixing,
            draws_sessions: audit.is_some() || self.output.draws_sessions(),
            lists_files: detail == Detail::Verbose,
            ..Options::default()
        };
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
            terminal: self.output.manner.terminal(),
        };
        let delivered = self.output.deliver(&report, self.diff);
        outcome.problems.iter().for_each(console::complain);
        delivered?;
        if self.unsafe_fixes && fixing == Fixing::No {
            console::tell("Nothing was changed: --unsafe-fixes takes effect with --fix.");
        }
        if let Some(advice) = recorded.transpose()?.filter(|_| detail != Detail::Quiet) {
            console::tell(&advice);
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

    fn status(&self, outcome: &Outcome) -> Result<Status> {
        let fails = |finding: &Finding| self.deny_warnings || finding.severity == Severity::Error;
        if !outcome.problems.is_empty() {
            Ok(Status::Trouble)
        } else if self.require_input && outcome.is_empty() {
            Err(Error::new("found nothing to check, and --require-input makes that an error"))
        } else if outcome.findings.iter().any(fails) {
            Ok(Status::Failed)
        } else {
            Ok(Status::Clean)
        }
    }
}

/// Moves the findings into a new baseline, and says how to use it.
fn record(path: &Path, outcome: &mut Outcome) -> Result<String> {
    if !outcome.problems.is_empty() {
        return Err(Error::at(
            path,
            "the baseline was not written, because it would lack what could not be read",
        ));
    }
    baseline::write(path, &outcome.findings)?;
    outcome.baselined = std::mem::take(&mut outcome.findings).len();
    let (findings, shown) = (words::count(outcome.baselined, "finding"), paths::show(path));
    Ok(format!(
        "Wrote {findings} to {}. Pass it to --baseline, or name it as `baseline` in teardown.toml.",
        words::inert(&shown)
    ))
}
