//! Each kind of input at two sizes, the larger ten times the smaller.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use crate::Result;
use crate::corpus::{Corpus, MB};
use crate::measure::{Bench, Faults, NOW, print_ratio, side_by_side};

/// Lays out an input of some size, and says what is wrong in it.
type Shape = fn(&Path, usize, u64) -> Result<Faults>;

const SHAPES: [(&str, usize, Shape); 7] = [
    ("One 1 GB file", 1000, one_file),
    ("100,000 small sessions", 100_000, small_sessions),
    ("10,000 agents in one session", 10_000, many_agents),
    ("A chain 1,000 deep", 1000, chain),
    (FIXED, 100_000, stale_registry),
    ("A log of 1,000,000 lines", 1_000_000, long_log),
    ("100,000 findings", 100_000, many_findings),
];
const FIXED: &str = "100,000 records, all fixed";
const DAY: &str = "2026-06-15T08:00:00Z";

pub fn measure(bench: &Bench) -> Result<()> {
    for (work, size, shape) in SHAPES {
        let (small, large) = (bench.folder(&format!("{work} small"))?, bench.folder(work)?);
        let inputs = [(&small.0, size / 10), (&large.0, size)];
        for (folder, size) in inputs {
            bench.verify(folder, &[], Some(&shape(folder, size, bench.seed)?))?;
        }
        let command = |(folder, size): (&std::path::PathBuf, usize)| {
            if work != FIXED {
                return Ok(bench.teardown(&["check", "--now", NOW], folder));
            }
            shape(folder, size, bench.seed)?;
            Ok(bench.teardown(&["check", "--fix", "--now", NOW], folder))
        };
        let [tenth, whole] = side_by_side(5, [&|| command(inputs[0]), &|| command(inputs[1])])?;
        print_ratio(work, whole, "a tenth of it", tenth, "about 10");
        if work == FIXED {
            bench.verify(&large.0, &[], Some(&Faults::new()))?;
        }
        if work == SHAPES[0].0 {
            let on_one_thread = || {
                command(inputs[1]).map(|mut check| {
                    check.env("RAYON_NUM_THREADS", "1");
                    check
                })
            };
            let [all, one] = side_by_side(5, [&|| command(inputs[1]), &on_one_thread])?;
            print_ratio(work, all, "one thread", one, "well under 1");
        }
    }
    Ok(())
}

fn write_lines(path: &Path, lines: impl Iterator<Item = String>) -> Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    let mut file = BufWriter::new(File::create(path)?);
    for line in lines {
        writeln!(file, "{line}")?;
    }
    Ok(file.flush()?)
}

fn only(rule: &str, count: usize) -> Result<Faults> {
    Ok(Faults::from([(rule.to_owned(), count)]))
}

fn one_file(folder: &Path, megabytes: usize, seed: u64) -> Result<Faults> {
    let mut corpus = Corpus::new(seed);
    corpus.session(folder, megabytes as u64 * MB, megabytes, 0)?;
    Ok(corpus.planted)
}

fn small_sessions(folder: &Path, sessions: usize, seed: u64) -> Result<Faults> {
    let mut corpus = Corpus::new(seed);
    for session in 0..sessions {
        corpus.session(&folder.join(format!("project{}", session / 1000)), 0, 1, 0)?;
    }
    Ok(corpus.planted)
}

fn many_agents(folder: &Path, agents: usize, seed: u64) -> Result<Faults> {
    let mut corpus = Corpus::new(seed);
    corpus.session(folder, 0, agents, 1)?;
    Ok(corpus.planted)
}

fn chain(folder: &Path, depth: usize, _: u64) -> Result<Faults> {
    let link = |number| {
        format!(r#"{{"event":"dispatch","agent":"link{}","by":"link{number}","ts":"{NOW}"}}"#, number + 1)
    };
    write_lines(&folder.join("transcripts/chain.jsonl"), (0..depth).map(link))?;
    only("recursive-dispatch", 1)
}

fn stale_registry(folder: &Path, records: usize, _: u64) -> Result<Faults> {
    let record = |number| {
        let (before, after) =
            (if number == 0 { "[\n" } else { "" }, if number + 1 == records { "\n]" } else { "," });
        format!(r#"{before}  {{"agent_id": "p8-task{number}", "dispatch_time": "{DAY}"}}{after}"#)
    };
    write_lines(&folder.join("data/active-agents.json"), (0..records).map(record))?;
    fs::write(folder.join("data/teardown.jsonl"), "")?;
    only("stale-agent", records)
}

fn long_log(folder: &Path, lines: usize, _: u64) -> Result<Faults> {
    let line =
        |number| format!(r#"{{"agent":"p8-task{number}","reason":"all_tasks_completed","ts":"{DAY}"}}"#);
    write_lines(&folder.join("data/teardown.jsonl"), (0..lines).map(line))?;
    fs::write(
        folder.join("data/active-agents.json"),
        format!(r#"[{{"agent_id":"p8-task7","dispatch_time":"{DAY}"}}]"#),
    )?;
    only("incomplete-cleanup", 1)
}

fn many_findings(folder: &Path, findings: usize, _: u64) -> Result<Faults> {
    write_lines(
        &folder.join("transcripts/day.md"),
        (0..findings).map(|number| format!("[P9-验收] P8-task{number} 通过")),
    )?;
    only("missing-release", findings)
}
