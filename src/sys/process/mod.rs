//! Finds the process that hosts a session, and tells later whether it is gone.
//!
//! A `ProcessId` is stored in each registry record. A process counts as gone only on proof, since its agents are then
//! reaped.

mod info;

use std::path::{Path, PathBuf};

pub use self::info::ProcessId;

use self::info::Process;
use crate::base::paths;

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "portable.rs")]
mod system;

/// A hook is the host's child, or that of a few shells and launchers.
const MAX_ANCESTORS: usize = 16;

/// The nearest ancestor of this process whose program passes `is_program`.
/// There is no fallback: any other ancestor could be a launcher that ends with the hook.
pub fn find_ancestor(is_program: impl Fn(&Path) -> bool) -> Option<ProcessId> {
    let (pid, process) = nearest_ancestor(is_program)?;
    system::track(pid, process.started)
}

/// The values of these options on that ancestor's command line, if it has them all.
pub fn ancestor_options<const N: usize>(
    is_program: impl Fn(&Path) -> bool,
    options: [&str; N],
) -> Option<[String; N]> {
    let (_, process) = nearest_ancestor(is_program)?;
    let values = options.iter().map(|option| Some(option_value(&process, option)?.to_owned()));
    values.collect::<Option<Vec<_>>>()?.try_into().ok()
}

fn option_value<'a>(process: &'a Process, option: &str) -> Option<&'a str> {
    process.arguments.windows(2).find(|pair| pair[0] == Path::new(option))?[1].to_str()
}

fn nearest_ancestor(is_program: impl Fn(&Path) -> bool) -> Option<(u32, Process)> {
    let mut pid = system::process(std::process::id())?.parent?;
    for _ in 0..MAX_ANCESTORS {
        let process = system::process(pid)?;
        if programs(&process).any(&is_program) {
            return Some((pid, process));
        }
        pid = process.parent?;
    }
    None
}

/// The paths that may name what a process runs. For a JavaScript runtime, that includes its script.
fn programs(process: &Process) -> impl Iterator<Item = &Path> {
    let is_runtime = ["node", "bun"].contains(&&*paths::stem_and_extension(&process.executable).0);
    let arguments = process.arguments.iter().take(if is_runtime { 2 } else { 1 });
    arguments.chain([&process.executable]).map(PathBuf::as_path)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ProcessState {
    Alive,
    Gone,
    /// It runs on another machine, or cannot be seen from here.
    Unknown,
}

pub fn state_of(id: &ProcessId) -> ProcessState {
    let is_here = || system::describe(id.pid, id.started).as_ref() == Some(id);
    match system::process(id.pid) {
        Some(now) if now.started == id.started && !now.has_exited && is_here() => ProcessState::Alive,
        _ if system::is_gone(id) => ProcessState::Gone,
        _ => ProcessState::Unknown,
    }
}

/// For a pid that another program wrote down. Only on Linux is its start time known to be in our unit.
pub fn is_pid_gone(pid: u32, started: Option<u64>) -> bool {
    let is_another =
        |now: &Process| cfg!(target_os = "linux") && started.is_some_and(|started| started != now.started);
    system::process(pid).is_none_or(|now| now.has_exited || is_another(&now))
}

pub fn own_namespace() -> Option<u64> {
    system::describe(0, 0)?.namespace
}

/// The live process that was started with this option and value.
pub fn find_by_option(option: &str, value: &str) -> Option<u32> {
    let has_it = |process: Process| !process.has_exited && option_value(&process, option) == Some(value);
    system::pids().into_iter().find(|&pid| system::process(pid).is_some_and(has_it))
}

#[cfg(test)]
mod tests {

    use super::*;

    fn process(executable: &str, arguments: &[&str]) -> Process {
        let arguments = arguments.iter().map(PathBuf::from).collect();
        Process { parent: None, started: 0, has_exited: false, executable: executable.into(), arguments }
    }

    #[test]
    fn only_a_runtimes_script_counts_as_its_program() {
        let runs =
            |process: Process, path: &str| programs(&process).any(|program| program == Path::new(path));
        assert!(runs(process("/bin/node", &["node", "/lib/cli.js"]), "/lib/cli.js"));
        assert!(!runs(process("/bin/sh", &["sh", "/lib/run.sh"]), "/lib/run.sh"));
        assert!(!runs(process("/bin/node", &["node", "/bin/npx", "teardown"]), "teardown"));
    }

    #[test]
    fn a_host_is_gone_only_on_proof() {
        let pid = std::process::id();
        let here = system::describe(pid, system::process(pid).unwrap().started).unwrap();
        let earlier = ProcessId { started: here.started.saturating_sub(600), ..here.clone() };
        let elsewhere = ProcessId { machine: "other".into(), boot: Some("other".into()), ..earlier.clone() };
        assert_eq!(state_of(&here), ProcessState::Alive);
        assert_eq!(state_of(&earlier), ProcessState::Gone);
        assert_eq!(state_of(&elsewhere), ProcessState::Unknown);
    }
}
