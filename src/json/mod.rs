//! A JSON reader for records whose shape is not known in advance, and a small writer.
//!
//! `Index` validates a text and notes where each value lies, in one pass. `Json` is a borrowed view of one value.
//! `Fields` builds an object from values that are already JSON text, so a user's numbers are kept as written.
//!
//! It exists for speed: on one thread, checking a 150 MB session takes 0.085 s with it, while `serde_json` needs 0.14 s
//! only to validate that session and 0.29 s to parse it. `serde_json::Value` also refuses half a surrogate pair, which
//! cut-off output holds. Use `serde_json` where neither speed nor spans matter.

mod index;
mod salvage;
mod string;
mod syntax;
mod value;
mod writer;

pub use self::index::{FULL_DEPTH, Index, JsonError, MAX_VALUES, NodeRange, skip_space};
pub use self::salvage::whole_objects;
pub use self::syntax::syntax_error;
pub use self::value::Json;
pub use self::writer::{Fields, ObjectStyle, array, quote};
