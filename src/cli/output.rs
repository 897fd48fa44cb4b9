//! The flags that choose a report, and delivering it.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::console;
use crate::base::language::Language;
use crate::base::paths;
use crate::messages::{Action, Error, Result};
use crate::report::{Color, Detail, OutputFormat, Report, Terminal, diff, summary};
use crate::sys::links;

const HEADING: &str = "Output";

#[derive(clap::Args)]
pub struct Output {
    /// The form of the report
    #[arg(long, default_value = "pretty", help_heading = HEADING)]
    format: OutputFormat,

    /// Write the report to this file, and keep `pretty` on the terminal
    #[arg(short, long, value_name = "FILE", help_heading = HEADING)]
    output: Option<PathBuf>,

    #[command(flatten)]
    pub display: DisplayArgs,
}

#[derive(clap::Args)]
pub struct DisplayArgs {
    /// When to use colours
    #[arg(long, value_name = "WHEN", default_value = "auto", help_heading = HEADING)]
    color: Color,

    /// Leave out the notes and the summary
    #[arg(short, long, conflicts_with = "verbose", help_heading = HEADING)]
    quiet: bool,

    /// Say what each file was read as, and collapse nothing
    #[arg(short, long, help_heading = HEADING)]
    verbose: bool,
}

impl DisplayArgs {
    pub fn detail(&self) -> Detail {
        match (self.quiet, self.verbose) {
            (true, _) => Detail::Quiet,
            (_, true) => Detail::Verbose,
            _ => Detail::Normal,
        }
    }

    pub fn terminal(&self) -> Terminal {
        Terminal::stdout(self.color)
    }
}

impl Output {
    pub fn is_for_scripts(&self) -> bool {
        !matches!(self.format, OutputFormat::Pretty | OutputFormat::Html)
    }

    pub fn needs_summaries(&self) -> bool {
        self.format == OutputFormat::Html
    }

    /// Shows the report, or with `shows_diff` the diff in place of a report for people.
    pub fn deliver(&self, report: &Report, shows_diff: bool) -> Result<()> {
        let plain = &Report { terminal: Terminal::PLAIN, ..*report };
        let file = self.output.as_deref().filter(|path| *path != "-");
        let saved = file.map_or(Ok(()), |path| save(path, |out| plain.write(self.format, out)));

        if file.is_some() {
            Language::follow_system();
        }
        let format = if file.is_some() { OutputFormat::Pretty } else { self.format };
        if shows_diff && matches!(format, OutputFormat::Pretty | OutputFormat::Concise) {
            console::stream(|out| {
                out.write_all(diff::show(&report.outcome.diff, report.terminal).as_bytes())
            })?;
            console::eprint(&summary::closing(plain));
            return saved;
        }
        console::stream(|out| report.write(format, out))?;
        console::eprint(&report.outcome.diff);
        match format {
            OutputFormat::Pretty => {}
            OutputFormat::Concise | OutputFormat::Github => console::eprint(&summary::closing(plain)),
            _ => console::eprint(&summary::asides(plain)),
        }
        saved
    }
}

fn save(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let saved = fs::create_dir_all(paths::folder_of(path)).and_then(|()| {
        links::refuse_escape(path)?;
        let mut out = BufWriter::new(File::create(path)?);
        write(&mut out)?;
        out.flush()
    });
    saved.map_err(|cause| Error::io(Action::WriteReport, path, cause))
}
