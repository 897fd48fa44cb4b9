//! What a run should do besides finding faults.

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Fixing {
    #[default]
    No,
    Diff {
        unsafe_too: bool,
    },
    Apply {
        unsafe_too: bool,
    },
}

#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    pub fixing: Fixing,
    pub needs_summaries: bool,
    pub lists_files: bool,
    pub is_audit: bool,
    /// Is called with how many sessions have been read, and how many there are.
    pub progress: Option<&'a (dyn Fn(usize, usize) + Sync)>,
}
