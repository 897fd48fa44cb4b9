//! A reader for each format, all giving the same events.

mod event;
mod session;
mod speech;
mod text;

pub use event::{Anchor, Dispatch, Event, Evidence, Kind, Mark, Who};
pub use session::{Bystander, Format, Transcript};
