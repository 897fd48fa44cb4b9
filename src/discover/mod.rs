//! Decides which files a run reads, and which data directory each belongs with.
//!
//! `named_paths`, `staged` and `history` each give an `Inventory` of candidates. `group_files` detects each candidate's
//! format and joins the files of one session into a `FileGroup`. `Pairing` finds a transcript's data directory.

mod args;
mod classify;
mod content;
mod data_dir;
mod detect;
mod file_times;
mod git_index;
mod group;
mod history;
mod inventory;
mod pairing;
mod plugins;
mod project;
mod related;
mod shape;
mod staged;
mod walk;
mod worktrees;

pub use self::args::named_paths;
pub use self::data_dir::{is_foreign, registry_dir};
pub use self::file_times::{file_times, git_refusal};
pub use self::group::{FileGroup, group_files};
pub use self::history::{add_sessions_since_commit, history, sessions_within_ceiling};
pub use self::inventory::Inventory;
pub use self::pairing::{Pairing, project_transcripts};
pub use self::plugins::{is_plugins_dir, is_skills_dir, plugin_dirs};
pub use self::project::project_of;
pub use self::related::session_files;
pub use self::staged::staged;
pub use self::worktrees::Repository;
