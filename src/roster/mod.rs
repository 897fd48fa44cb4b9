//! Folds events into agents, and joins them with their data directory. It knows no format.

mod agent;
mod expiry;
mod fold;
mod join;
mod logged;
mod lookup;
mod names;
mod project;
mod review;
mod rotation;
mod session;
mod signal;
mod tree;
mod view;
mod work;

pub use agent::{Agent, ROOT, Rank, Step};
pub use expiry::Expiry;
pub use project::{Member, MemberId, Project, Released};
pub use rotation::Rotation;
pub use session::{Incident, Session};
pub use tree::Tree;
