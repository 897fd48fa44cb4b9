//! What the commands say besides their reports.

use super::define::messages;
use super::values::{Choices, Count, Elapsed, List, Name, ShownPath};

messages! {
    pub enum CliText {
        PasteTranscript => "Reading a transcript from standard input: paste it, then end the input (Ctrl-D).",
        UnsafeFixesAlone => "Nothing was changed: --unsafe-fixes takes effect with --fix.",
        BaselineWritten { findings: Count, path: String } =>
            "Wrote {findings} to {path}. Pass it to --baseline, or name it as `baseline` in teardown.toml.",
        DemoIntro => "A team of agents left five faults in a small project. `teardown check` finds them:",
        Progress => "Reading sessions",
    }

    /// The parts of `--help` that name the hosts.
    pub enum HelpText {
        Audit { hosts: List<&'static str> } => "Check this project's own {hosts} sessions, or every project's",
        Hook { hosts: Choices } => "Answer one hook event of {hosts}",
        Install { targets: Choices } => "Set up the hooks of {targets}",
        GitTarget => "A pre-commit hook that runs `teardown check --staged`",
        HostTarget { host: &'static str } => "{host}'s hooks",
    }

    pub enum RegistryText {
        DataDir { dir: ShownPath } => "Data directory: {dir}",
        Registered { id: Name, total: Count } => "Registered {id}. The registry holds {total}.",
        Touched { id: Name } => "Touched {id}.",
        CleanedUp { id: Name, left: Count } => "Cleaned up {id}. The registry holds {left}.",
        AlreadyCleanedUp { id: Name, left: Count } => "{id} is cleaned up already. The registry holds {left}.",
        Released { agents: Count } => "Released {agents}.",
        Reaped { agents: Count } => "Reaped {agents}.",
        WouldReap { agents: Count } => "Would reap {agents}.",
        NoneStale { total: Count, ttl: Elapsed } => "{total} registered, 0 stale. The TTL is {ttl}.",
        SomeStale { total: Count, stale: usize, ttl: Elapsed } =>
            "{total} registered, {stale} stale. The TTL is {ttl}. `teardown reap` reclaims the stale ones.",
    }

    pub enum Column {
        Agent => "AGENT",
        Name => "NAME",
        Age => "AGE",
        Idle => "IDLE",
        State => "STATE",
        Reason => "REASON",
    }
}
