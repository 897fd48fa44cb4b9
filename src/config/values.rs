//! The values that flags and the configuration spell in the same way.

use crate::base::language::Language;
use crate::base::time::{self, Duration, Zone};
use crate::messages::{Result, ValueFault};
use crate::model::Rule;

/// A duration, or no limit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Ceiling(pub Option<Duration>);

pub fn ceiling(text: &str) -> Result<Ceiling, ValueFault> {
    if ["off", "none", "false"].iter().any(|off| text.trim().eq_ignore_ascii_case(off)) {
        return Ok(Ceiling(None));
    }
    match time::parse_duration(text) {
        // Other tools read zero as "no limit". Here it would reap every agent, however busy.
        Some(duration) if duration.is_zero() => Err(ValueFault::ZeroCeiling),
        Some(duration) => Ok(Ceiling(Some(duration))),
        None => Err(ValueFault::Ceiling { text: text.trim().to_owned() }),
    }
}

/// A rule by its name, or as a report prints it.
pub fn parse_rule(text: &str) -> Result<Rule, ValueFault> {
    Rule::named(text.trim().trim_start_matches("teardown::"))
}

pub fn depth(text: &str) -> Result<u32, ValueFault> {
    text.trim().parse().map_err(|_| ValueFault::Depth { text: text.to_owned() })
}

/// `65536`, `64KiB`, `1.5 MB`.
pub fn size(text: &str) -> Result<u64, ValueFault> {
    let size = text.trim().replace('_', "").parse::<bytesize::ByteSize>();
    size.map(|size| size.as_u64()).map_err(|_| ValueFault::Size { text: text.to_owned() })
}

pub fn duration(text: &str) -> Result<Duration, ValueFault> {
    time::parse_duration(text).ok_or_else(|| ValueFault::Duration { text: text.trim().to_owned() })
}

pub fn zone(name: &str) -> Result<Zone, ValueFault> {
    Zone::named(name).ok_or_else(|| ValueFault::Zone { name: name.to_owned() })
}

pub fn agents(text: &str) -> Result<u32, ValueFault> {
    text.trim().parse().map_err(|_| ValueFault::Agents { text: text.to_owned() })
}

pub fn language(text: &str) -> Result<Language, ValueFault> {
    Language::named(text).ok_or_else(|| ValueFault::Language { text: text.to_owned() })
}

pub fn switch(text: &str) -> Result<bool, ValueFault> {
    text.parse().map_err(|_| ValueFault::Switch { text: text.to_owned() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes() {
        for (text, bytes) in [("65536", 65536), ("64KiB", 65536), ("2MB", 2_000_000), ("1.5 kb", 1500)] {
            assert_eq!(size(text).ok(), Some(bytes), "{text}");
        }
        for text in ["", "-1", "lots", "1e9", "12 parsecs", "nan"] {
            assert!(size(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_ceiling_can_be_off_and_cannot_be_zero() {
        assert_eq!(ceiling("OFF").ok(), Some(Ceiling(None)));
        assert_eq!(ceiling("90").ok(), Some(Ceiling(Some(Duration::from_mins(90)))));
        assert!(matches!(ceiling("0"), Err(ValueFault::ZeroCeiling)));
    }
}
