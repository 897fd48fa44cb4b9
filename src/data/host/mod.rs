//! The process that hosts a session. It counts as gone only on proof, since its agents are then reaped.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "portable.rs")]
mod system;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::fingerprint::Fingerprint;
use crate::paths;

/// A hook is the host's child, or that of a few shells and launchers.
const MAX_ANCESTORS: usize = 16;

/// The `host` of a registry record.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Host {
    machine: String,
    pid: u32,
    /// In the system's own unit. It tells the process from a later one with its pid.
    started: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    boot: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    namespace: Option<u64>,
}

struct Process {
    parent: Option<u32>,
    started: u64,
    has_exited: bool,
    executable: PathBuf,
    arguments: Vec<PathBuf>,
}

impl Host {
    /// The nearest ancestor that is `program`. A guess could be a launcher that ends with the hook, so none is made.
    pub fn of_this_hook(program: &str) -> Option<Self> {
        let mut pid = system::process(std::process::id())?.parent?;
        for _ in 0..MAX_ANCESTORS {
            let process = system::process(pid)?;
            if process.is(program) {
                return system::enrol(pid, process.started);
            }
            pid = process.parent?;
        }
        None
    }

    pub fn to_json(&self) -> String {
        serde_json::json!(self).to_string()
    }
}

pub fn is_gone(written: &str) -> bool {
    serde_json::from_str(written).is_ok_and(|host| system::is_gone(&host))
}

impl Process {
    fn is(&self, program: &str) -> bool {
        let stem = |path: &Path| paths::stem_and_extension(path).0;
        let is_program = |path: &Path| {
            // Claude Code's installer names each binary after its version, npm's is a script, and Codex's
            // downloads are named after their target.
            stem(path) == program
                || stem(path).starts_with(&format!("{program}-{}", std::env::consts::ARCH))
                || paths::folder_of(path).ends_with(format!("{program}/versions"))
                || path.ends_with(format!("{program}-code/cli.js"))
        };
        let is_runtime = ["node", "bun"].contains(&&*stem(&self.executable));
        let mut names = self.arguments.iter().take(if is_runtime { 2 } else { 1 }).chain([&self.executable]);
        names.any(|name| is_program(name))
    }
}

/// Records may be committed, and a machine's name is its owner's business.
fn disguise(facts: &[&str]) -> String {
    Fingerprint::of(&facts.iter().map(|fact| fact.as_bytes()).collect::<Vec<_>>()).to_string()[..16]
        .to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn process(executable: &str, arguments: &[&str]) -> Process {
        let arguments = arguments.iter().map(PathBuf::from).collect();
        Process { parent: None, started: 0, has_exited: false, executable: executable.into(), arguments }
    }

    #[test]
    fn the_host_is_told_from_what_launches_a_hook() {
        assert!(process("/opt/claude/versions/2.1.3", &["2.1.3"]).is("claude"));
        assert!(process("/bin/node", &["node", "/lib/claude-code/cli.js"]).is("claude"));
        assert!(process("/vendor/codex.exe", &[]).is("codex"));
        assert!(!process("/bin/sh", &["sh", "/home/.claude/claude.sh"]).is("claude"));
        assert!(!process("/bin/node", &["node", "/bin/npx", "teardown", "hook", "claude"]).is("claude"));
    }

    #[test]
    fn a_host_is_gone_only_on_proof() {
        let pid = std::process::id();
        let here = system::describe(pid, system::process(pid).unwrap().started).unwrap();
        let earlier = Host { started: here.started.saturating_sub(600), ..here.clone() };
        let elsewhere = Host { machine: "other".into(), boot: Some("other".into()), ..earlier.clone() };
        assert!(!is_gone(&here.to_json()));
        assert!(is_gone(&earlier.to_json()));
        assert!(!is_gone(&elsewhere.to_json()));
        assert!(!is_gone(r#"{"name": "build-7"}"#));
    }
}
