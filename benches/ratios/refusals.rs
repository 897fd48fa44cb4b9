//! Input past a limit: how soon it is refused, and in how much memory.

use std::process::Stdio;

use crate::Result;
use crate::growth::write_lines;
use crate::measure::{Bench, MIB, run_expecting};

/// What it is, its file, how many lines it has, and each line.
type Input = (&'static str, &'static str, usize, fn(usize) -> String);

const INPUTS: [Input; 3] = [
    ("A log of 3,000,000 lines that are no entries", "data/teardown.jsonl", 3_000_000, |_| "{}".into()),
    ("A registry of 4,000,000 items", "data/active-agents.json", 4_000_000, |number| match number {
        0 => "[0,".into(),
        3_999_999 => "0]".into(),
        _ => "0,".into(),
    }),
    ("1,100,000 acceptances", "transcripts/day.md", 1_100_000, |number| {
        format!("[P9-ACCEPT] p8-a{number} passed")
    }),
];

pub fn measure(bench: &Bench) -> Result<()> {
    for (work, file, count, line) in INPUTS {
        let folder = bench.folder(work)?;
        write_lines(&folder.0.join(file), (0..count).map(line))?;
        let cost = run_expecting(bench.check(&folder.0).stderr(Stdio::null()), &[2])?;
        let (seconds, peak) = (cost.seconds, cost.peak_bytes as f64 / MIB);
        let share = (seconds / 2.0).max(peak / 512.0);
        println!("| {work}, refused | {seconds:.2} s, {peak:.0} MiB | 2 s, 512 MiB | {share:.2} | under 1 |");
    }
    Ok(())
}
