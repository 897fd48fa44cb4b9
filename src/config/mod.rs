//! Builds the `Settings` of a run from the defaults, `teardown.toml` and the flags, in that order.
//!
//! `load` is the entry point. `Flags` and `RegistryFlags` are the command-line flags that change settings.

mod file;
mod flags;
mod load;
mod values;

pub use self::flags::{Flags, RegistryFlags};
pub use self::load::{FILE_NAME, load};
pub use self::values::{language, parse_rule};
