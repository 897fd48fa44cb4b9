//! What is said of OpenCode alone.

use crate::messages::{Name, messages};

messages! {
    /// Each `cause` is in SQLite's words.
    pub enum OpenCodeFault {
        Locked => "another program has locked the database; try again",
        Damaged { cause: String } => "the database is damaged ({cause})",
        OtherLayout { cause: String } =>
            "its tables are not those of a known version of OpenCode, and may be a newer one's ({cause})",
        Unreadable { cause: String } => "the database cannot be read ({cause})",
        NewerMessages => "it has sessions in the table `session_message`, which only a newer OpenCode fills",
        InvalidRow { id: Name } => "the row {id} is not a JSON object",
        InvalidFile => "it is not a JSON object",
    }
}
