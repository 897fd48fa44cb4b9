//! Running and timing processes, cut off from this machine's own settings.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

use crate::Result;

const PROGRAM: &str = env!("CARGO_BIN_EXE_teardown");
/// Long after every planted fault.
pub const NOW: &str = "2030-01-01T00:00:00Z";

pub const MIB: f64 = (1 << 20) as f64;

/// How many findings of each rule.
pub type Faults = BTreeMap<String, usize>;

pub struct Bench {
    scratch: tempfile::TempDir,
    keeps: bool,
    pub seed: u64,
}

/// An input, deleted as soon as it has been measured.
pub struct Folder(pub PathBuf, bool);

impl Drop for Folder {
    fn drop(&mut self) {
        if !self.1 {
            let _ = fs::remove_dir_all(&self.0);
        }
    }
}

#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    pub peak_bytes: u64,
}

impl Bench {
    pub fn new(keep: Option<&Path>, seed: u64) -> Result<Self> {
        keep.map(fs::create_dir_all).transpose()?;
        let parent = keep.map_or_else(|| Ok(std::env::temp_dir()), dunce::canonicalize)?;
        let scratch =
            tempfile::Builder::new().prefix("ratios-").disable_cleanup(keep.is_some()).tempdir_in(parent)?;
        fs::create_dir(scratch.path().join("home"))?;
        Ok(Self { scratch, keeps: keep.is_some(), seed })
    }

    pub fn folder(&self, name: &str) -> Result<Folder> {
        let path = self.scratch.path().join(name.replace([' ', ','], "-"));
        fs::create_dir_all(&path)?;
        Ok(Folder(path, self.keeps))
    }

    pub fn command(&self, program: impl AsRef<OsStr>, args: &[&str], folder: &Path) -> Command {
        let mut command = Command::new(program);
        command.args(args).current_dir(folder).env_clear().stdin(Stdio::null()).stdout(Stdio::null());
        command.envs(
            ["PATH", "SYSTEMROOT"].into_iter().filter_map(|name| Some((name, std::env::var_os(name)?))),
        );
        command.envs(["HOME", "USERPROFILE"].map(|name| (name, self.scratch.path().join("home"))));
        command
    }

    pub fn teardown(&self, args: &[&str], folder: &Path) -> Command {
        self.command(PROGRAM, args, folder)
    }

    pub fn git(&self, project: &Path, args: &[&str]) -> Result<()> {
        let status = self.command("git", args, project).status()?;
        if status.success() { Ok(()) } else { Err(format!("git {args:?} ended with {status}").into()) }
    }

    pub fn check(&self, folder: &Path) -> Command {
        self.teardown(&["check", "--quiet", "--now", NOW], folder)
    }

    /// Fails unless `check` finds exactly the planted faults, and says the same on one thread as on many.
    pub fn verify(&self, folder: &Path, flags: &[&str], planted: Option<&Faults>) -> Result<()> {
        let report = |threads: &str| -> Result<PathBuf> {
            let path = self.scratch.path().join(format!("report-{threads}.txt"));
            let mut check = self.teardown(&["check", "--format", "concise", "--now", NOW], folder);
            run(check
                .args(flags)
                .env("RAYON_NUM_THREADS", threads)
                .stdout(File::create(&path)?)
                .stderr(Stdio::null()))?;
            Ok(path)
        };
        let (found, digest) = tally(&report("1")?)?;
        if tally(&report("8")?)?.1 != digest {
            return Err(
                format!("{}: the report differs between one thread and many", folder.display()).into()
            );
        }
        match planted.filter(|planted| **planted != found) {
            Some(planted) => {
                Err(format!("{}: planted {planted:?}, found {found:?}", folder.display()).into())
            }
            None => Ok(()),
        }
    }
}

/// Read a line at a time: a child's peak memory is counted from its parent's, so this process must stay small.
fn tally(report: &Path) -> Result<(Faults, u64)> {
    use std::hash::Hasher;
    use std::io::BufRead;
    let (mut found, mut digest) = (Faults::new(), std::hash::DefaultHasher::new());
    for line in std::io::BufReader::new(File::open(report)?).lines() {
        let line = line?;
        digest.write(line.as_bytes());
        let after_level = line.split_once(": error[").or_else(|| line.split_once(": warning["));
        if let Some((rule, _)) = after_level.and_then(|(_, rest)| rest.split_once(']')) {
            *found.entry(rule.to_owned()).or_default() += 1;
        }
    }
    Ok((found, digest.finish()))
}

/// Status 1 is a result, to teardown and to ripgrep. Anything above is a failure.
pub fn run(command: &mut Command) -> Result<Cost> {
    run_expecting(command, &[0, 1])
}

pub fn run_expecting(command: &mut Command, statuses: &[i32]) -> Result<Cost> {
    let started = Instant::now();
    let child =
        command.spawn().map_err(|cause| format!("cannot run {:?}: {cause}", command.get_program()))?;
    let ended = child.wait4()?;
    let seconds = started.elapsed().as_secs_f64();
    match ended.status.code() {
        Some(status) if statuses.contains(&status) => Ok(Cost { seconds, peak_bytes: ended.rusage.maxrss }),
        _ => Err(format!("{command:?} ended with {}", ended.status).into()),
    }
}

/// The median cost of each command. They take turns, so that a busy moment falls on all alike.
pub fn side_by_side<const N: usize>(
    rounds: usize,
    commands: [&dyn Fn() -> Result<Command>; N],
) -> Result<[Cost; N]> {
    let mut costs = [const { Vec::new() }; N];
    for _ in 0..=rounds {
        for (costs, command) in costs.iter_mut().zip(commands) {
            costs.push(run(&mut command()?)?);
        }
    }
    Ok(costs.map(|mut costs: Vec<Cost>| {
        // The first round only fills the caches.
        costs.remove(0);
        costs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        Cost {
            peak_bytes: costs.iter().map(|cost| cost.peak_bytes).max().unwrap_or(0),
            ..costs[costs.len() / 2]
        }
    }))
}

pub fn print_ratio(work: &str, measured: Cost, beside: &str, base: Cost, goal: &str) {
    let (ours, theirs, ratio) = (measured.seconds * 1e3, base.seconds * 1e3, measured.seconds / base.seconds);
    println!("| {work} | {ours:.1} ms | {beside}: {theirs:.1} ms | {ratio:.2} | {goal} |");
}
