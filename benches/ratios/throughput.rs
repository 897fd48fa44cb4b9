//! A whole history: how fast, and in how much memory.

use std::path::Path;

use crate::corpus::{Corpus, MB};
use crate::measure::{Bench, MIB, print_ratio, run, side_by_side};
use crate::{Args, Result, copies};

pub fn speed(bench: &Bench, args: &Args) -> Result<()> {
    let folder = bench.folder("speed")?;
    let mut corpus = Corpus::new(bench.seed);
    let (work, projects, planted) = match (&args.sessions, &args.copies_of) {
        (Some(sessions), _) => ("`check`, real sessions", dunce::canonicalize(sessions)?, None),
        (None, Some(originals)) => {
            copies::fill(originals, &folder.0, 400 * MB)?;
            ("`check`, 400 MB of copied sessions", folder.0.join("projects"), None)
        }
        (None, None) => {
            corpus.fill(&folder.0, 400 * MB)?;
            let [median, long, longest] = corpus.line_lengths();
            eprintln!(
                "lines: median {median} B, 1 in 100 over {long} B, longest {longest} B; planted {:?}",
                corpus.planted
            );
            ("`check`, 400 MB of seeded sessions", folder.0.join("projects"), Some(&corpus.planted))
        }
    };
    bench.verify(&projects, &[], planted)?;
    let check = || Ok(bench.check(&projects));
    let ripgrep = || Ok(bench.command("rg", &["-c", "--no-ignore", "-F", "TEARDOWN", "."], &projects));
    let [ours, theirs] = side_by_side(21, [&check, &ripgrep])?;
    let goal = if args.copies_of.is_some() { "3 or less" } else { "2 or less" };
    print_ratio(work, ours, "`rg -c`", theirs, goal);
    println!("| {work}, peak memory | {:.1} MiB | | | 32 MiB at 400 MB |", ours.peak_bytes as f64 / MIB);

    let ccusage = || {
        let mut command =
            bench.command(&args.ccusage, &["claude", "daily", "--offline", "--json"], &projects);
        command.env("CLAUDE_CONFIG_DIR", projects.parent().unwrap_or(Path::new("")));
        Ok(command)
    };
    match side_by_side(7, [&check, &ccusage]) {
        Ok([ours, theirs]) => print_ratio(work, ours, "`ccusage`", theirs, "0.4 or less"),
        Err(error) => println!("| {work} | | `ccusage` was not measured: {error} | | |"),
    }
    Ok(())
}

pub fn memory(bench: &Bench) -> Result<()> {
    let (folder, mut corpus) = (bench.folder("memory")?, Corpus::new(bench.seed));
    for (size, bytes) in [("400 MB", 400 * MB), ("4 GB", 4000 * MB)] {
        corpus.fill(&folder.0, bytes)?;
        bench.verify(&folder.0, &[], Some(&corpus.planted))?;
        let allowed = 64.0 + f64::from(corpus.line_lengths()[2]) / MIB;
        // With a data directory, every roster is kept until the join.
        let data = bench.folder("memory-data")?;
        let alone = run(&mut bench.check(&folder.0))?;
        let joined = run(bench.check(&folder.0).arg("--data-dir").arg(&data.0))?;
        for (how, cost) in [("", alone), (", with a data directory", joined)] {
            let peak = cost.peak_bytes as f64 / MIB;
            println!(
                "| Peak memory, {size}{how} | {peak:.1} MiB | 64 MiB and the longest line | {:.2} | under 1 |",
                peak / allowed
            );
        }
    }
    Ok(())
}
