//! The protocol's grammar. It takes text and gives values, and knows no file or format.
//!
//! A `Line` is one line with its bullet, time stamp and speaker set apart. The `Scanner` is fed lines and finds each
//! `Marker`: a `Signal`, a `Review`, a rotation or a written dispatch. `name` compares agents' names and reads their
//! levels. The words themselves are in `vocabulary.toml`, which `Protocol` loads on first use.

mod dispatch;
mod line;
mod mention;
pub mod name;
mod review;
mod rotation;
mod ruling;
mod scanner;
mod signal;
mod untagged;
mod verdict;
mod vocabulary;
mod words;

pub use self::line::{Line, Speaker};
pub use self::name::{Level, is_han, normalise};
pub use self::review::{Form, Review};
pub use self::ruling::{Ruling, Subject};
pub use self::scanner::{Found, MAX_GAP, Marker, Scanner};
pub use self::signal::{Signal, SignalKind};
pub use self::words::Protocol;
