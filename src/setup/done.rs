//! What `install` or `uninstall` did.

use std::path::PathBuf;

use crate::messages::AnyMessage;

pub struct Done {
    pub file: PathBuf,
    pub is_changed: bool,
    /// What else the user should know or do.
    pub notes: Vec<AnyMessage>,
}
