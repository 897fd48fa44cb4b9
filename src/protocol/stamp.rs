//! A time stamp at the start of a text.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

/// The length of a time stamp with its brackets, and the stamp itself.
pub fn stamp_at(rest: &str) -> Option<(usize, Range<usize>)> {
    static STAMP: LazyLock<Regex> = LazyLock::new(|| {
        let date = r"[0-9]{4}(?:[-/.]|年)[0-9]{1,2}(?:[-/.]|月)[0-9]{1,2}(?:日)?[T ]*";
        // These give no time, since the year or the order is unknown, but a speaker may follow them.
        let day = r"(?:[0-9]{1,2}(?:[-/]|月)[0-9]{1,2}(?:/[0-9]{2,4})?(?:日)?,? +)";
        let clock = r"[0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:[.,][0-9]+)?)?(?: ?[AP]M)?";
        let zone = r"Z| UTC| ?[-+][0-9]{2}:?[0-9]{2}";
        Regex::new(&format!(r"^[\[(]? *((?:{date}|{day})?{clock}(?:{zone})?)(?: *[\])])?(?: *[:|])?"))
            .expect("a valid pattern")
    });
    let digits = rest.trim_start_matches(['[', '(', ' ']);
    let head = &digits.as_bytes()[..digits.len().min(24)];
    if !head.first()?.is_ascii_digit() || !head.contains(&b':') {
        return None;
    }
    let parts = STAMP.captures(rest)?;
    Some((parts.get(0)?.end(), parts.get(1)?.range()))
}
