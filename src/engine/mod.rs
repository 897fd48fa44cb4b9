//! Runs a check from the `Inventory` to the `Outcome`. It is the only caller of the rules.
//!
//! `run` groups the files, builds a `Session` from each group, joins the sessions with their data directory and
//! runs the rules. A `SessionSet` holds the sessions of one data directory, and loads more before a fix removes an
//! agent.
//! `liveness` and `single_session` give the registry commands and the hooks the same answers.

mod baseline;
mod collect;
mod commit_gate;
mod fixing;
mod leftovers;
mod liveness;
mod load;
mod notes;
mod options;
mod run;
mod session_set;
mod single_session;

pub use self::baseline::{Baseline, write_baseline};
pub use self::leftovers::Leftovers;
pub use self::liveness::{AgentStatus, agent_statuses, at_work_elsewhere, expired, reapable};
pub use self::load::map_sessions;
pub use self::options::{Fixing, Options};
pub use self::run::run;
pub use self::single_session::{check_session, read_session};
