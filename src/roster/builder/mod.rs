//! Replays a transcript's events to build its `Session`.
//!
//! `SessionBuilder` holds the state of the replay, and each other file here handles one kind of event.

mod lookup;
mod names;
mod review;
mod rotation;
mod signal;
mod state;
mod teammates;
mod work;
