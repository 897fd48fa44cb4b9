//! Replays a transcript's events to build its `Session`.
//!
//! A `Survey` of all the events comes first, and says whether the protocol is running. `SessionBuilder` then holds the
//! state of the replay. `names`, `nicknames` and `lookup` say who is who, and each other file handles one kind of event.

mod assignment;
mod globs;
mod indexes;
mod limits;
mod lookup;
mod mentioned;
mod name_forms;
mod names;
mod nicknames;
mod own_level;
mod review;
mod rotation;
mod rotation_state;
mod signal;
mod state;
mod survey;
mod sweeps;
mod teammates;
mod work;
