//! Turns events into agents, and joins them with their data directory. It knows no format and does no I/O.
//!
//! A `Session` holds the `Agent`s of one transcript, each with the `Step`s of its life. A `Context` is what the rules
//! read: some sessions and a snapshot, seen as one list of `TrackedAgent`s, each with its activity and `Expiry`.

mod agent;
mod builder;
mod clues;
mod context;
mod expiry;
mod export;
mod join;
mod logged;
mod namesakes;
mod rank;
mod session;
mod summary;
mod tracked;
mod tree;

pub use self::agent::{Agent, AgentId, ROOT, Step};
pub use self::clues::Clues;
pub use self::context::{Context, Released};
pub use self::rank::Rank;
pub use self::session::{Incident, Rotation, Session};
pub use self::tracked::{Expiry, TrackedAgent, TrackedId};
pub use self::tree::Tree;
