//! `teardown demo`: the faulty example, in a folder where its fixes can be tried.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use regex::{Captures, Regex};

use super::console;
use super::exit::Exit;
use crate::base::time::{Duration, Time};
use crate::base::{paths, shell, text};
use crate::config::{self, Flags};
use crate::messages::{Action, CliText, Error, List, NextStep, Result};
use crate::report::{Color, OutputFormat, Report, Terminal};
use crate::{discover, engine, hosts};

macro_rules! example {
    ($($path:literal),*) => { [$(($path, include_str!(concat!("../../examples/faulty/", $path)))),*] };
}

const FILES: [(&str, &str); 4] = example![
    "data/active-agents.json",
    "data/teardown.jsonl",
    "transcripts/billing.jsonl",
    "transcripts/login.md"
];

/// The example is moved in time so that this moment of it is now.
const EXAMPLE_NOW: &str = "2025-11-03T10:30:00Z";

#[derive(clap::Args)]
pub struct Args {
    /// When to use colours
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    color: Color,
}

pub fn run(args: Args) -> Result<Exit> {
    let folder = lay_out().map_err(|cause| Error::io(Action::MakeDemoIn, &std::env::temp_dir(), cause))?;
    let settings = config::load(&Flags::default(), &folder)?;
    let outcome = engine::run(discover::named_paths(&[], &settings)?, &settings, engine::Options::default());
    let terminal = Terminal::stdout(args.color);
    let report = Report { terminal, ..Report::new(&outcome, &settings) };
    console::stream(|out| {
        writeln!(out, "{}\n", CliText::DemoIntro)?;
        report.write(OutputFormat::Pretty, out)?;
        writeln!(out)?;
        let mut steps = next_steps(&folder).into_iter();
        steps.try_for_each(|(why, command)| {
            writeln!(out, "{why}:\n  {}", terminal.accent(text::escape_controls(&command)))
        })
    })?;
    outcome.problems.iter().for_each(console::print_error);
    Ok(if outcome.problems.is_empty() { Exit::Clean } else { Exit::Error })
}

/// Makes the project and moves into it, so that the report's paths are short.
fn lay_out() -> io::Result<PathBuf> {
    let folder = dunce::canonicalize(tempfile::Builder::new().prefix("teardown-demo-").tempdir()?.keep())?;
    let shift = Time::now().duration_since(EXAMPLE_NOW.parse().expect("a valid time"));
    for (path, text) in FILES {
        let path = folder.join(path);
        fs::create_dir_all(paths::folder_of(&path))?;
        fs::write(path, shifted(text, Duration::from_secs(shift.as_secs())))?;
    }
    // Its own configuration keeps out any that lies above the temporary folder.
    fs::write(folder.join(config::FILE_NAME), "data-dir = \"data\"\n")?;
    std::env::set_current_dir(&folder)?;
    Ok(folder)
}

fn shifted(text: &str, shift: Duration) -> String {
    let stamps = Regex::new("[0-9-]{10}T[0-9:]{8}Z").expect("a valid pattern");
    let later = |stamp: &Captures| {
        let time = stamp[0].parse::<Time>().ok().and_then(|time| time.checked_add(shift).ok());
        time.map_or_else(|| stamp[0].to_owned(), |time| time.to_string())
    };
    stamps.replace_all(text, later).into_owned()
}

fn next_steps(folder: &Path) -> [(NextStep, String); 4] {
    // With the variable set, the fix would change the user's real data directory.
    let own_data = if std::env::var_os("TEARDOWN_DATA_DIR").is_some() { " --data-dir data" } else { "" };
    let [config, project] = [folder.join(config::FILE_NAME), folder.into()]
        .map(|path| shell::word(&paths::with_slashes(&path)).into_owned());
    // Windows PowerShell has no `&&`, and cmd's `cd` does not change the drive.
    let check = match cfg!(windows) {
        true => format!(
            "teardown check {project} --config {config} --data-dir {}",
            shell::word(&paths::with_slashes(&folder.join("data")))
        ),
        false => format!("cd {project} && teardown check{own_data}"),
    };
    [
        (NextStep::DrawDemo, format!("{check} --format html --output report.html")),
        (NextStep::Fix, format!("{check} --fix")),
        (NextStep::ReadRule, "teardown explain missing-release".to_owned()),
        (NextStep::Audit { hosts: List(hosts::titles()) }, "teardown audit --all".to_owned()),
    ]
}
