//! `github`: workflow commands, which GitHub Actions shows as annotations.

use std::io::{self, Write};

use super::{level, plain_text};
use crate::outcome::Outcome;
use crate::paths;
use crate::words::inert;

pub fn write(outcome: &Outcome, out: &mut dyn Write) -> io::Result<()> {
    for finding in &outcome.findings {
        let place = &finding.place;
        write!(out, "::{} file={}", level(finding.severity), property(&paths::show(&place.path)))?;
        if let Some(line) = place.line {
            write!(out, ",line={line},col={}", place.column)?;
        }
        writeln!(out, ",title=teardown ({})::{}", finding.rule.name(), data(&plain_text(finding)))?;
    }
    Ok(())
}

fn data(text: &str) -> String {
    inert(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")).into_owned()
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_cannot_end_its_property_or_its_line() {
        assert_eq!(property("a,b::c%0A\r\n\x1b"), "a%2Cb%3A%3Ac%250A%0D%0A␛");
    }
}
