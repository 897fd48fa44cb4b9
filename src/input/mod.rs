//! Turns files into lines and JSON records. It handles compression, encodings and size limits, and knows nothing of
//! agents.
//!
//! A `Source` is a file, a pipe or bytes in memory, and opening it gives an `Opened`. `read_records` and
//! `read_document` visit each `JsonRecord` in it, and `each_line` visits plain lines. A line that is not JSON
//! becomes a `Damage`.

mod decompress;
mod document;
mod encoding;
mod lines;
mod opened;
mod overlay;
mod parallel;
mod records;
mod source;

pub use self::document::read_document;
pub use self::encoding::{Decoded, LineDecoder, decode, decode_utf16, honour_bom, kept_bom};
pub use self::lines::each_line;
pub use self::opened::{MAX_LINE, Opened};
pub use self::overlay::Overlay;
pub use self::records::{Damage, JsonRecord, LineFinder, find_in_opening, read_records};
pub use self::source::Source;
