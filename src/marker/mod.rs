//! The protocol's grammar: names, levels, verdicts and signals. Text in, values out.

mod dispatch;
mod line;
mod mention;
pub mod name;
mod protocol;
mod review;
mod rotation;
mod scanner;
mod signal;
mod untagged;
mod verdict;
mod vocabulary;

pub use line::{Label, Line};
pub use protocol::Protocol;
pub use review::{Form, Review, Ruling, Subject};
pub use scanner::{Found, MAX_GAP, Marker, Scanner};
pub use signal::{Signal, SignalKind};
