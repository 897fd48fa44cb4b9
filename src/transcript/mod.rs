//! A reader for each format, all giving the same events.

mod claude;
mod codex;
mod content;
mod event;
mod family;
mod generic;
mod glance;
mod link;
mod member;
mod read;
mod session;
mod sniff;
mod speech;
mod stream;
mod text;
mod weave;

pub use codex::find_rollout;
pub use event::{Anchor, Dispatch, Event, Evidence, Kind, Mark, Who};
pub use family::{Family, group};
pub use glance::{Pedigree, last_sign, lineage};
pub use read::read;
pub use session::{Bystander, Format, Transcript};
pub use stream::Identity;
