//! The protocol's grammar: names, levels, verdicts and signals. Text in, values out.

pub mod name;
mod protocol;
mod review;
mod signal;
mod vocabulary;

pub use protocol::Protocol;
pub use review::Review;
pub use signal::{Signal, SignalKind};
