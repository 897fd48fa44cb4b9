//! Removes terminal escape sequences from recorded text.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

/// Drops colour codes, window titles and the other sequences that a terminal recording holds.
pub fn strip_colours(text: &str) -> Cow<'_, str> {
    static SEQUENCE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)|[ -/]*[0-~])")
            .expect("a valid pattern")
    });
    if text.contains('\x1b') { SEQUENCE.replace_all(text, "") } else { Cow::Borrowed(text) }
}
