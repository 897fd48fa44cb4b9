//! Processes on Linux, from `/proc`. Start times are in ticks since boot, which setting the clock does not move.
//!
//! One container cannot see another's processes, but it can see a lock. So a host in a pid namespace gets a
//! witness: a sleeping shell that holds a lock until the host or the namespace ends.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::{Host, Process, disguise};
use crate::data::markers;

/// The kernel gives the machine's own pid namespace this number.
const FIRST_NAMESPACE: u64 = 0xEFFF_FFFC;
/// A witness that is told to end takes its file along, so that its free lock does not pass for proof.
const WITNESS: &str = r#"trap 'rm -f "$2"; exit' HUP INT TERM; while [ -d "/proc/$1" ]; do sleep 2; done"#;

pub(super) fn process(pid: u32) -> Option<Process> {
    let folder = PathBuf::from(format!("/proc/{pid}"));
    let stat = fs::read(folder.join("stat")).ok()?;
    // The name comes first, in parentheses, and may hold anything.
    let after_name = str::from_utf8(&stat[memchr::memrchr(b')', &stat)? + 1..]).ok()?;
    let fields: Vec<&str> = after_name.split_ascii_whitespace().collect();
    let command = fs::read(folder.join("cmdline")).unwrap_or_default();
    Some(Process {
        parent: fields.get(1)?.parse().ok(),
        started: fields.get(19)?.parse().ok()?,
        has_exited: matches!(fields[0], "Z" | "X"),
        executable: fs::read_link(folder.join("exe")).unwrap_or_default(),
        arguments: command.split(|&byte| byte == 0).map(|word| OsStr::from_bytes(word).into()).collect(),
    })
}

pub(super) fn describe(pid: u32, started: u64) -> Option<Host> {
    let read = |path: &str| fs::read_to_string(path).ok();
    // A `/proc` of another namespace numbers processes in another way.
    if fs::read_link("/proc/self").ok()? != Path::new(&std::process::id().to_string()) {
        return None;
    }
    let (id, name) = (read("/etc/machine-id").unwrap_or_default(), read("/proc/sys/kernel/hostname")?);
    let boot = Some(disguise(&[&read("/proc/sys/kernel/random/boot_id")?]));
    let namespace = Some(fs::metadata("/proc/self/ns/pid").ok()?.ino());
    Some(Host { machine: disguise(&[&id, &name]), pid, started, boot, namespace })
}

pub(super) fn enrol(pid: u32, started: u64) -> Option<Host> {
    let host = describe(pid, started)?;
    if host.namespace != Some(FIRST_NAMESPACE) && start_witness(&host).is_err() {
        let _ = fs::remove_file(witness_file(&host));
    }
    Some(host)
}

pub(super) fn is_gone(host: &Host) -> bool {
    let Some(here) = describe(host.pid, host.started) else { return false };
    if here.boot != host.boot {
        return host.boot.is_some() && here.machine == host.machine;
    }
    // A namespace's number is used again only once it is gone, so the same number can always be judged from here.
    if here.namespace != host.namespace {
        return File::open(witness_file(host)).is_ok_and(|file| file.try_lock_shared().is_ok());
    }
    // Where other users' processes are hidden, the first one is too.
    let is_absent =
        || !Path::new(&format!("/proc/{}", host.pid)).exists() && Path::new("/proc/1/stat").exists();
    process(host.pid).map_or_else(is_absent, |now| now.has_exited || now.started != host.started)
}

fn witness_file(host: &Host) -> PathBuf {
    markers::path(&["host", &host.to_json()])
}

fn start_witness(host: &Host) -> io::Result<()> {
    let path = witness_file(host);
    let file = match markers::create(&path) {
        Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => return Ok(()),
        file => file?,
    };
    file.try_lock()?;
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", WITNESS, "teardown-witness", &host.pid.to_string()]).arg(&path);
    shell.current_dir("/").process_group(0).stdin(file).stdout(Stdio::null()).stderr(Stdio::null());
    shell.spawn().map(drop)
}
