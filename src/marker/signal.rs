//! `[TEARDOWN]`, `[REASSIGN]` and `[TEARDOWN-CASCADE]`.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SignalKind {
    Teardown,
    Reassign,
    Cascade,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Signal {
    pub kind: SignalKind,
    /// Names or globs.
    pub targets: Vec<String>,
    pub descendants: Vec<String>,
    pub reason: Option<String>,
    pub next_task: Option<String>,
    /// What makes it malformed, each as the end of a sentence that starts with the signal.
    pub faults: Vec<String>,
}
