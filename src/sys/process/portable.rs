//! Processes on systems with no pid namespaces.

use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind};

use super::info::{Process, ProcessId, anonymize};

pub use describe as track;

pub fn process(pid: u32) -> Option<Process> {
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

/// Another user's processes may be hidden, so the machine's id includes the user's home.
pub fn describe(pid: u32, started: u64) -> Option<ProcessId> {
    let home = std::env::home_dir().unwrap_or_default();
    let machine = anonymize(&[&System::host_name().ok()?, &home.to_string_lossy()]);
    Some(ProcessId { machine, pid, started, boot: None, namespace: None })
}

pub fn is_gone(host: &ProcessId) -> bool {
    // A sandbox that hides every process proves nothing, nor does a start time that it withholds.
    let can_see = || process(std::process::id()).and_then(|own| process(own.parent?)).is_some();
    let is_another = |now: &Process| now.started != host.started && now.started.min(host.started) > 0;
    describe(host.pid, host.started).as_ref() == Some(host)
        && process(host.pid).map_or_else(can_see, |now| now.has_exited || is_another(&now))
}

pub fn pids() -> Vec<u32> {
    let Ok(mut system) = System::new() else { return Vec::new() };
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, ProcessRefreshKind::nothing());
    system.processes().keys().map(|pid| pid.as_u32()).collect()
}
