//! Each kind of input at two sizes, the larger ten times the smaller.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::Command;

use crate::Result;
use crate::corpus::{Corpus, MB};
use crate::measure::{Bench, Faults, NOW, print_ratio, run, side_by_side};

/// Lays out an input of some size, and says what is wrong in it.
type Shape = fn(&Path, usize, u64) -> Result<Faults>;

const SHAPES: [(&str, usize, Shape); 14] = [
    ("One 1 GB file", 1000, one_file),
    ("100,000 small sessions", 100_000, small_sessions),
    ("10,000 agents in one session", 10_000, many_agents),
    ("A chain 1,000 deep", 1000, chain),
    (FIXED, 100_000, stale_registry),
    ("A log of 1,000,000 lines", 1_000_000, long_log),
    ("100,000 findings", 100_000, many_findings),
    ("20,000 dispatches, each then all passed", 20_000, all_passed),
    ("20,000 dispatches, each then a glob for all", 20_000, glob_for_all),
    ("20,000 globs, each for one agent", 20_000, glob_for_one),
    ("20,000 lines of a bare P8", 20_000, bare_speakers),
    ("20,000 rotations", 20_000, rotations),
    ("10,000 sessions and records of one name", 10_000, namesakes),
    ("10,000 tracked transcripts, a commit each", 10_000, tracked),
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

pub fn write_lines(path: &Path, lines: impl Iterator<Item = String>) -> Result<()> {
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

/// A transcript in which each round dispatches a P8, and goes on with `rest`.
fn rounds(folder: &Path, count: usize, rest: impl Fn(usize) -> String) -> Result<()> {
    let round = |number| format!("dispatch_task(agent_id=\"p8-task{number}\")\n{}", rest(number));
    write_lines(&folder.join("transcripts/day.md"), (0..count).map(round))
}

fn all_passed(folder: &Path, count: usize, _: u64) -> Result<Faults> {
    rounds(folder, count, |_| "[P9-验收] 全部通过".to_owned())?;
    only("missing-release", count)
}

fn glob_for_all(folder: &Path, count: usize, _: u64) -> Result<Faults> {
    rounds(folder, count, |number| format!("[REASSIGN] p8-* | next_task: T-{number}"))?;
    Ok(Faults::new())
}

fn glob_for_one(folder: &Path, count: usize, _: u64) -> Result<Faults> {
    rounds(folder, count, |number| {
        format!(
            "dispatch_task(agent_id=\"p8-batch{number}-a\")\n[TEARDOWN] p8-batch{number}-* | reason: done"
        )
    })?;
    Ok(Faults::new())
}

fn bare_speakers(folder: &Path, count: usize, _: u64) -> Result<Faults> {
    rounds(folder, count, |_| "P8: [P8-COMPLETION] done".to_owned())?;
    Ok(Faults::new())
}

fn rotations(folder: &Path, count: usize, _: u64) -> Result<Faults> {
    let rotation = |number| {
        let lead = format!("p9-lead{number}");
        let team = format!(
            "dispatch_task(agent_id=\"{lead}\")\n{lead}: dispatch_task(agent_id=\"p8-task{number}\")"
        );
        format!("{team}\n[TEARDOWN] {lead} | reason: p9_rotation")
    };
    write_lines(&folder.join("transcripts/day.md"), (0..count).map(rotation))?;
    only("uncascaded-rotation", count)
}

fn namesakes(folder: &Path, count: usize, _: u64) -> Result<Faults> {
    let dispatch = format!(r#"{{"event":"dispatch","agent":"p8-worker","ts":"{NOW}"}}"#);
    for number in 0..count {
        write_lines(&folder.join(format!("transcripts/{number}.jsonl")), [dispatch.clone()].into_iter())?;
    }
    let record = |number| format!(r#"{{"agent_id":"a{number}","name":"p8-worker","dispatch_time":"{NOW}"}}"#);
    let records: Vec<_> = (0..count).map(record).collect();
    write_lines(&folder.join("data/active-agents.json"), [format!("[{}]", records.join(","))].into_iter())?;
    Ok(Faults::new())
}

fn tracked(folder: &Path, count: usize, _: u64) -> Result<Faults> {
    let commit = |number| {
        let text = format!("dispatch_task(agent_id=\"p8-task{number}\")");
        let author = format!("committer Bench <bench@example.com> {} +0000", 1_700_000_000 + number);
        let file = format!("M 644 inline transcripts/{number}.md\ndata {}\n{text}", text.len());
        format!("commit refs/heads/main\n{author}\ndata 4\nWork\n{file}")
    };
    let script = folder.join("commits");
    write_lines(&script, (0..count).map(commit))?;
    let steps: [&[&str]; 3] = [&["init", "--initial-branch=main"], &["fast-import"], &["reset", "--hard"]];
    for args in steps {
        let mut git = Command::new("git");
        git.args(args)
            .arg("--quiet")
            .current_dir(folder)
            .env_clear()
            .envs(std::env::var_os("PATH").map(|it| ("PATH", it)));
        run(git.stdin(File::open(&script)?))?;
    }
    write_lines(&folder.join("data/teardown.jsonl"), std::iter::empty())?;
    Ok(Faults::new())
}
