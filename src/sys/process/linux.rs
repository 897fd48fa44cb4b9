//! Processes on Linux, from `/proc`. Start times are in ticks since boot, which setting the clock does not move.
//!
//! One container cannot see another's processes, but it can see a lock. So a host in a pid namespace gets a
//! sentinel: a sleeping shell that holds a lock until the host or the namespace ends.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::info::{Process, ProcessId, anonymize};
use crate::sys::user_state::{self, OnceFlag};

/// The kernel gives the machine's own pid namespace this number.
const FIRST_NAMESPACE: u64 = 0xEFFF_FFFC;
/// A sentinel that is told to end deletes its file, so that its free lock is not taken as proof that the host is gone.
const SENTINEL: &str = r#"trap 'rm -f "$2"; exit' HUP INT TERM; while [ -d "/proc/$1" ]; do sleep 2; done"#;

pub fn process(pid: u32) -> Option<Process> {
    let process = procfs::process::Process::new(pid.try_into().ok()?).ok()?;
    let stat = process.stat().ok()?;
    Some(Process {
        parent: stat.ppid.try_into().ok(),
        started: stat.starttime,
        has_exited: matches!(stat.state, 'Z' | 'X'),
        executable: process.exe().unwrap_or_default(),
        arguments: process.cmdline().unwrap_or_default().into_iter().map(PathBuf::from).collect(),
    })
}

pub fn describe(pid: u32, started: u64) -> Option<ProcessId> {
    let read = |path: &str| fs::read_to_string(path).ok();
    // A `/proc` of another namespace numbers processes in another way.
    if fs::read_link("/proc/self").ok()? != Path::new(&std::process::id().to_string()) {
        return None;
    }
    let (id, name) = (read("/etc/machine-id").unwrap_or_default(), read("/proc/sys/kernel/hostname")?);
    let boot = Some(anonymize(&[&read("/proc/sys/kernel/random/boot_id")?]));
    let namespace = Some(fs::metadata("/proc/self/ns/pid").ok()?.ino());
    Some(ProcessId { machine: anonymize(&[&id, &name]), pid, started, boot, namespace })
}

pub fn track(pid: u32, started: u64) -> Option<ProcessId> {
    let host = describe(pid, started)?;
    if host.namespace != Some(FIRST_NAMESPACE) && start_sentinel(&host).is_err() {
        let _ = fs::remove_file(sentinel_file(&host));
    }
    Some(host)
}

pub fn is_gone(host: &ProcessId) -> bool {
    let Some(here) = describe(host.pid, host.started) else { return false };
    if here.boot != host.boot {
        return host.boot.is_some() && here.machine == host.machine;
    }
    // A namespace's number is reused only once it is gone, so an equal number means that `/proc` here can be trusted.
    if here.namespace != host.namespace {
        return File::open(sentinel_file(host)).is_ok_and(|file| file.try_lock_shared().is_ok());
    }
    // Where other users' processes are hidden, pid 1 is hidden too, and a missing pid proves nothing.
    let is_absent =
        || !Path::new(&format!("/proc/{}", host.pid)).exists() && Path::new("/proc/1/stat").exists();
    process(host.pid).map_or_else(is_absent, |now| now.has_exited || now.started != host.started)
}

fn sentinel_file(host: &ProcessId) -> PathBuf {
    user_state::file_for(&["host", &host.to_json()])
}

fn start_sentinel(host: &ProcessId) -> io::Result<()> {
    let path = sentinel_file(host);
    let file = match OnceFlag::new(&["host", &host.to_json()]).set() {
        Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => return Ok(()),
        file => file?,
    };
    file.try_lock()?;
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", SENTINEL, "teardown-witness", &host.pid.to_string()]).arg(&path);
    shell.current_dir("/").process_group(0).stdin(file).stdout(Stdio::null()).stderr(Stdio::null());
    shell.spawn().map(drop)
}

pub fn pids() -> Vec<u32> {
    let processes = procfs::process::all_processes().into_iter().flatten().flatten();
    processes.filter_map(|process| process.pid.try_into().ok()).collect()
}
