//! The exit statuses.

/// How a command ended. An `Err` is shown on standard error and ends as `Error`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Clean = 0,
    /// Errors were found.
    Failed = 1,
    /// The job could not be done.
    Error = 2,
}
