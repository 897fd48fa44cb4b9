//! Settings: `teardown.toml` and the flags, validated into one struct.

mod settings;

pub use settings::Settings;
