//! Bytes to lines and records: compression, encodings, limits. It knows nothing of agents.

mod blocks;
mod candidate;
mod document;
mod encoding;
mod records;
mod relay;
mod source;
mod unpack;
mod view;

pub use blocks::{MAX_LINE, each_line};
pub use candidate::{Candidate, Standing};
pub use document::read_document;
pub use encoding::{Encoding, decode_line, strip_colours};
pub use records::{Damage, LineFinder, Record, read_records};
pub use source::{Opened, Source};
pub use view::View;

/// Whether a visitor wants more.
pub type Flow = std::ops::ControlFlow<()>;
pub const GO_ON: Flow = Flow::Continue(());
pub const STOP: Flow = Flow::Break(());
