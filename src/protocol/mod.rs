//! The protocol's grammar. It takes text and gives values, and knows no file or format.
//!
//! A `Line` is one line with its bullet, time stamp and speaker set apart. The `Scanner` is fed lines and finds each
//! `Marker`: a `Signal`, a `Review`, an `Assignment`, a rotation or a written dispatch. A `Briefing` is what a prompt
//! tells an agent, and a `Request` what the user asks for. `name` compares agents' names and reads their levels. The
//! words themselves are in `vocabulary.toml`, which `Protocol` loads on first use.

mod assignment;
mod briefing;
mod dispatch;
mod line;
mod marker;
mod mention;
pub mod name;
mod narration;
mod opening;
mod quotation;
mod request;
mod review;
mod rotation;
mod ruling;
mod scanner;
mod sentence;
mod signal;
mod speaker;
mod stamp;
mod team;
mod untagged;
mod verdict;
mod vocabulary;
mod word_list;
mod words;

pub use self::assignment::{Assignment, AssignmentForm};
pub use self::briefing::Briefing;
pub use self::dispatch::labelled_child;
pub use self::line::Line;
pub use self::marker::{Found, Marker};
pub use self::name::{Level, is_han, normalise};
pub use self::narration::{Narration, Topic};
pub use self::request::Request;
pub use self::review::{Form, Review};
pub use self::rotation::Succession;
pub use self::ruling::{Decision, Ruling, Subject};
pub use self::scanner::{MAX_GAP, Scanner};
pub use self::signal::{Signal, SignalKind};
pub use self::speaker::Speaker;
pub use self::team::Presence;
pub use self::words::Protocol;
