//! `github`: workflow commands, which GitHub Actions shows as annotations.

use std::io::{self, Write};

use super::finding_text::{path_and_line, plain_text, severity_name};
use crate::base::paths;
use crate::base::text::escape_controls;
use crate::model::Outcome;

pub fn write(outcome: &Outcome, out: &mut dyn Write) -> io::Result<()> {
    for finding in &outcome.findings {
        let location = &finding.location;
        write!(out, "::{} file={}", severity_name(finding.severity), property(&paths::show(&location.path)))?;
        if let Some(line) = location.line {
            write!(out, ",line={line},col={}", location.column)?;
        }
        // GitHub keeps ten annotations, and its log shows only the text of the others.
        let text = format!("{}: {}", path_and_line(location), plain_text(finding));
        writeln!(out, ",title=teardown ({})::{}", finding.rule.name(), data(&text))?;
    }
    Ok(())
}

fn data(text: &str) -> String {
    escape_controls(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")).into_owned()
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
