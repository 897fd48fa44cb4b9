//! The clock, and the spellings of times and durations.

use std::sync::LazyLock;
use std::time::SystemTime;

use jiff::civil::DateTime;
use jiff::tz::{Offset, TimeZone};
use regex::Regex;

pub use jiff::{SignedDuration as Duration, Timestamp as Time};

pub const MINUTE: Duration = Duration::from_mins(1);

/// The time that a run takes for now.
#[derive(Debug, Clone, Copy)]
pub struct Clock {
    pub now: Time,
    is_fixed: bool,
}

impl Clock {
    pub fn new(fixed: Option<Time>) -> Self {
        Self { now: fixed.unwrap_or_else(Time::now), is_fixed: fixed.is_some() }
    }

    /// A writer looks again once it has the lock, so that the order of times is the order of writes.
    pub fn again(self) -> Self {
        if self.is_fixed { self } else { Self::new(None) }
    }

    pub fn since(self, then: Time) -> Duration {
        self.now.duration_since(then)
    }

    /// Whether a writer may still be in the middle of the file's last line.
    pub fn was_just_written(self, modified: Time) -> bool {
        let age = self.since(modified);
        age.abs() <= Duration::from_secs(5) || (age.is_negative() && !self.is_fixed)
    }
}

/// The zone of times that name none. The system's is slow to find, so it is found only when needed.
#[derive(Debug, Clone, Default)]
pub struct Zone(Option<TimeZone>);

impl Zone {
    pub fn named(name: &str) -> Option<Self> {
        let offset = name.trim_start_matches("UTC");
        let zone = match parse_offset(offset) {
            Some(offset) => TimeZone::fixed(offset),
            None => TimeZone::get(name).ok()?,
        };
        Some(Self(Some(zone)))
    }

    fn get(&self) -> TimeZone {
        self.0.clone().unwrap_or_else(TimeZone::system)
    }

    /// `2026-06-15 20:00`, for people.
    pub fn show(&self, time: Time) -> String {
        self.get().to_datetime(time).strftime("%Y-%m-%d %H:%M").to_string()
    }

    /// RFC 3339 and its everyday forms, or epoch seconds or milliseconds.
    pub fn parse(&self, text: &str) -> Option<Time> {
        let text = text.trim();
        text.parse().ok().or_else(|| parse_epoch(text)).or_else(|| self.parse_everyday(text))
    }

    /// As `parse`, and a date alone is its midnight.
    pub fn parse_day_or_time(&self, text: &str) -> Option<Time> {
        self.parse(text).or_else(|| self.parse_iso(text))
    }

    pub fn parse_iso(&self, text: &str) -> Option<Time> {
        text.parse().ok().or_else(|| self.get().to_timestamp(text.parse::<DateTime>().ok()?).ok())
    }

    fn parse_everyday(&self, text: &str) -> Option<Time> {
        static FORM: LazyLock<Regex> = LazyLock::new(|| {
            let date = r"([0-9]{4})[-/.年]([0-9]{1,2})[-/.月]([0-9]{1,2})日?";
            let clock = r"([0-9]{1,2}):([0-9]{2})(?::([0-9]{2})(?:[.,]([0-9]{1,9})[0-9]*)?)?";
            let zone = r"(Z|z|UTC|GMT)? ?([-+][0-9:]{1,5})?";
            Regex::new(&format!("^{date}[Tt ]*{clock} ?(AM|PM|am|pm)? ?{zone}$")).expect("a valid pattern")
        });
        let parts = FORM.captures(text)?;
        let part = |index: usize| parts.get(index).map_or("", |found| found.as_str());
        let small = |index: usize| part(index).parse::<i8>().unwrap_or(0);
        let hour = match part(8) {
            "" => small(4),
            "AM" | "am" => small(4) % 12,
            _ => small(4) % 12 + 12,
        };
        let nanos = format!("{:0<9}", part(7)).parse().ok()?;
        let civil = DateTime::new(part(1).parse().ok()?, small(2), small(3), hour, small(5), small(6), nanos);
        let zone = match (part(9), part(10)) {
            ("", "") => self.get(),
            (_, "") => TimeZone::UTC,
            (_, offset) => TimeZone::fixed(parse_offset(offset)?),
        };
        zone.to_timestamp(civil.ok()?).ok()
    }
}

fn parse_offset(text: &str) -> Option<Offset> {
    let sign = match text.as_bytes().first()? {
        b'+' => 1,
        b'-' => -1,
        _ => return None,
    };
    let digits = text[1..].replace(':', "");
    let number = i32::from(digits.parse::<u16>().ok()?);
    let minutes = if digits.len() <= 2 { number * 60 } else { number / 100 * 60 + number % 100 };
    Offset::from_seconds(sign * minutes * 60).ok()
}

fn parse_epoch(text: &str) -> Option<Time> {
    let number: f64 = text.parse().ok()?;
    // A smaller number is a count of something, or a date such as 20260615.
    let micros = match number {
        1e8..1e11 => number * 1e6,
        1e11..1e14 => number * 1e3,
        _ => return None,
    };
    Time::from_microsecond(micros.round() as i64).ok()
}

/// The form that is written to data files. Python before 3.11 reads `+00:00` and not `Z`.
pub fn stamp(time: Time) -> String {
    let digits = if time.subsec_nanosecond() == 0 { 0 } else { 6 };
    format!("{:.digits$}", time.display_with_offset(Offset::UTC))
}

pub fn from_system(time: SystemTime) -> Option<Time> {
    Time::try_from(time).ok()
}

/// `90s`, `30m`, `1h30m`, `7d`, or bare minutes.
pub fn parse_duration(text: &str) -> Option<Duration> {
    let text = text.trim();
    // `1M` may be meant as a month.
    if text.ends_with('M') && text.trim_end_matches('M').parse::<f64>().is_ok() {
        return None;
    }
    let spelt = if text.parse::<f64>().is_ok() { format!("{text}m") } else { text.to_ascii_lowercase() };
    let span = spelt.parse::<jiff::Span>().ok();
    span.and_then(|span| span.to_duration(jiff::SpanRelativeTo::days_are_24_hours()).ok())
        .filter(|duration| !duration.is_negative())
}

/// The two largest units: `45s`, `31m`, `2h 5m`, `3d 4h`.
pub fn show_duration(duration: Duration) -> String {
    let seconds = duration.as_secs().max(0);
    let (large, small) = match seconds {
        0..60 => return format!("{seconds}s"),
        60..3600 => ((seconds / 60, 'm'), (seconds % 60, 's')),
        3600..172_800 => ((seconds / 3600, 'h'), (seconds / 60 % 60, 'm')),
        _ => ((seconds / 86400, 'd'), (seconds / 3600 % 24, 'h')),
    };
    match small {
        (0, _) => format!("{}{}", large.0, large.1),
        _ => format!("{}{} {}{}", large.0, large.1, small.0, small.1),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_is_the_same_moment() {
        let zone = Zone::named("Asia/Shanghai").unwrap();
        let expected: Time = "2026-06-05T10:00:00Z".parse().unwrap();
        for text in [
            "2026-06-05T10:00:00.000Z",
            "2026-06-05T18:00:00+0800",
            "2026-06-05 18:00",
            "2026/6/5 18:00:00",
            "2026/6/5 6:00:00 PM",
            "2026年6月5日 18:00",
            "2026-06-05 10:00:00 UTC",
            "2026-06-05 18:00:00,000 +08:00",
            "1780653600",
            "1780653600000",
        ] {
            assert_eq!(zone.parse(text), Some(expected), "{text}");
        }
    }

    #[test]
    fn what_names_no_moment_is_refused() {
        for text in ["soon", "2026-06-05", "20260605", "12", "2026-13-40 10:00", "inf", "05/06/2026 10:00"] {
            assert_eq!(Zone::default().parse(text), None, "{text}");
        }
    }

    #[test]
    fn durations() {
        for (text, seconds) in [("90s", 90), ("30", 1800), ("1h30m", 5400), ("7d", 604_800), ("1.5h", 5400)] {
            assert_eq!(parse_duration(text), Some(Duration::from_secs(seconds)), "{text}");
        }
        assert!(parse_duration("-5m").is_none());
        assert!(parse_duration("soon").is_none());
    }
}
