//! The commands that findings suggest.

use crate::base::{paths, shell};
use crate::roster::{Context, TrackedAgent};

/// A registry command that acts on this project's data directory when it is run from here.
pub fn registry_command(context: &Context<'_>, name: &str, arguments: &[&str]) -> String {
    let dir = context.data.map(|data| paths::show(&data.dir));
    let dir = dir.filter(|dir| dir != "data" || context.settings.data_dir.is_some());
    let mut words = vec!["teardown", name];
    words.extend(dir.iter().flat_map(|dir| ["--data-dir", dir]));
    words.extend(arguments.iter().any(|argument| argument.starts_with('-')).then_some("--"));
    words.extend(arguments);
    let quoted = words.iter().map(|word| shell::word(word).into_owned());
    quoted.collect::<Vec<_>>().join(" ")
}

pub fn cleanup(context: &Context<'_>, tracked: &TrackedAgent<'_>, reason: &str) -> String {
    registry_command(context, "cleanup", &[&tracked.id(), reason])
}
