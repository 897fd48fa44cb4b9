//! The values that flags and the configuration spell in the same way.

use std::path::{Path, PathBuf};

use crate::paths;
use crate::rules::Rule;
use crate::time::{self, Duration};

/// A duration, or no limit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Ceiling(pub Option<Duration>);

pub fn ceiling(text: &str) -> Result<Ceiling, String> {
    if ["off", "none", "false"].iter().any(|off| text.trim().eq_ignore_ascii_case(off)) {
        return Ok(Ceiling(None));
    }
    match time::parse_duration(text) {
        // Other tools read zero as "no limit". Here it would reap every agent, however busy.
        Ok(duration) if duration.is_zero() => {
            Err("a ceiling of 0 would expire every agent; for no ceiling, write `off`".to_owned())
        }
        Ok(duration) => Ok(Ceiling(Some(duration))),
        Err(cause) => Err(format!("{cause}, or `off`")),
    }
}

/// A rule by its name, or as a report prints it.
pub fn rule(text: &str) -> Result<Rule, String> {
    Rule::named(text.trim().trim_start_matches("teardown::"))
}

pub fn depth(text: &str) -> Result<u32, String> {
    text.trim().parse().map_err(|_| format!("`{text}` is not a depth; expected a whole number such as 2"))
}

/// `65536`, `64KiB`, `1.5 MB`.
pub fn size(text: &str) -> Result<u64, String> {
    let refusal = || format!("`{text}` is not a size; expected one such as 65536, 64KiB or 2MB");
    let spelt = text.trim().replace('_', "").to_ascii_lowercase();
    let (number, unit) = spelt.split_at(spelt.find(|c: char| c.is_alphabetic()).unwrap_or(spelt.len()));
    let scale: u32 = match unit.strip_suffix('b').unwrap_or(unit) {
        "" => 1,
        "k" => 1_000,
        "m" => 1_000_000,
        "g" => 1_000_000_000,
        "ki" => 1 << 10,
        "mi" => 1 << 20,
        "gi" => 1 << 30,
        _ => return Err(refusal()),
    };
    let number = number.trim().parse::<f64>().ok().filter(|number| *number >= 0.0).ok_or_else(refusal)?;
    Ok((number * f64::from(scale)).round() as u64)
}

/// A path from `base`. No shell has expanded the `~` of one in a file or a variable.
pub fn path(base: &Path, written: &Path) -> PathBuf {
    let in_home = written.strip_prefix("~").ok().and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    paths::resolve(&in_home.unwrap_or_else(|| base.join(written)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes() {
        for (text, bytes) in [("65536", 65536), ("64KiB", 65536), ("2MB", 2_000_000), ("1.5 kb", 1500)] {
            assert_eq!(size(text), Ok(bytes), "{text}");
        }
        for text in ["", "-1", "lots", "1e9", "12 parsecs", "nan"] {
            assert!(size(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_ceiling_can_be_off_and_cannot_be_zero() {
        assert_eq!(ceiling("OFF"), Ok(Ceiling(None)));
        assert_eq!(ceiling("90"), Ok(Ceiling(Some(Duration::from_mins(90)))));
        assert!(ceiling("0").unwrap_err().contains("`off`"));
    }
}
