//! Times whole processes side by side, and prints ratios. `docs/performance.md` says how to run it.

mod copies;
mod corpus;
mod growth;
mod measure;
mod moments;
mod refusals;
mod throughput;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, ValueEnum};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Parser)]
struct Args {
    /// What to measure [default: everything]
    parts: Vec<Part>,
    /// Measure speed on this folder of real sessions as it is, such as the `projects` of a CLAUDE_CONFIG_DIR
    #[arg(long, value_name = "DIR", conflicts_with = "copies_of")]
    sessions: Option<PathBuf>,
    /// Measure speed on 400 MB of copies of this folder's JSONL files, with their ids made distinct
    #[arg(long, value_name = "DIR")]
    copies_of: Option<PathBuf>,
    /// ccusage's native program
    #[arg(long, value_name = "PROGRAM", env = "CCUSAGE", default_value = "ccusage")]
    ccusage: PathBuf,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Make the inputs in this folder, and leave them there to profile on
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Speed,
    Memory,
    Hooks,
    Staged,
    Growth,
    Refusals,
}

fn main() -> ExitCode {
    let args = Args::parse();
    // `cargo test --all-targets` runs benchmarks too, on a build whose figures mean nothing.
    match if args.bench { run(&args) } else { Ok(()) } {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(args: &Args) -> Result<()> {
    let bench = measure::Bench::new(args.keep.as_deref(), args.seed)?;
    println!("| Work | Measured | Beside | Ratio | Goal |\n|---|---|---|---|---|");
    for part in if args.parts.is_empty() { Part::value_variants() } else { &args.parts } {
        match part {
            Part::Speed => throughput::speed(&bench, args)?,
            Part::Memory => throughput::memory(&bench)?,
            Part::Hooks => moments::hooks(&bench).and_then(|()| moments::hooks_with_long_log(&bench))?,
            Part::Staged => moments::staged(&bench)?,
            Part::Growth => growth::measure(&bench)?,
            Part::Refusals => refusals::measure(&bench)?,
        }
    }
    Ok(())
}
