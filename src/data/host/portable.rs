//! Processes on systems with no pid namespaces.

use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind};

use super::{Host, Process, disguise};

pub(super) use describe as enrol;

pub(super) fn process(pid: u32) -> Option<Process> {
    let (mut system, pid) = (System::new().ok()?, Pid::from_u32(pid));
    let wanted = ProcessRefreshKind::nothing().with_exe(UpdateKind::Always).with_cmd(UpdateKind::Always);
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), true, wanted);
    let process = system.process(pid)?;
    Some(Process {
        parent: process.parent().map(Pid::as_u32),
        started: process.start_time(),
        has_exited: process.status() == ProcessStatus::Zombie,
        executable: process.exe().map(Into::into).unwrap_or_default(),
        arguments: process.cmd().iter().map(Into::into).collect(),
    })
}

/// Another user's processes may be hidden, so each user is a machine of their own.
pub(super) fn describe(pid: u32, started: u64) -> Option<Host> {
    let home = std::env::home_dir().unwrap_or_default();
    let machine = disguise(&[&System::host_name().ok()?, &home.to_string_lossy()]);
    Some(Host { machine, pid, started, boot: None, namespace: None })
}

pub(super) fn is_gone(host: &Host) -> bool {
    // A sandbox that hides every process proves nothing, nor does a start time that it withholds.
    let can_see = || process(std::process::id()).and_then(|own| process(own.parent?)).is_some();
    let is_another = |now: &Process| now.started != host.started && now.started.min(host.started) > 0;
    describe(host.pid, host.started).as_ref() == Some(host)
        && process(host.pid).map_or_else(can_see, |now| now.has_exited || is_another(&now))
}
