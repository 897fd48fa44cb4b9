//! `sarif`: SARIF 2.1.0, with what GitHub code scanning needs.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::io::{self, Write};
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use serde_json::{Value, json};

use super::json::{Each, write_document};
use crate::base::location::Location;
use crate::base::paths;
use crate::messages::{Error, ReportText};
use crate::model::{Finding, Outcome, Rule};

const SCHEMA: &str = "https://json.schemastore.org/sarif-2.1.0.json";
/// GitHub refuses a file with more.
const MAX_RESULTS: usize = 25_000;
const NOT_IN_A_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

#[derive(Serialize)]
struct SarifLog<'a> {
    #[serde(rename = "$schema")]
    schema: &'static str,
    version: &'static str,
    runs: [SarifRun<'a>; 1],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct SarifRun<'a> {
    tool: Value,
    invocations: Value,
    column_kind: &'static str,
    results: Each<'a, Finding>,
}

pub fn write(outcome: &Outcome, out: &mut dyn Write) -> io::Result<()> {
    let driver =
        json!({"name": "teardown", "version": env!("CARGO_PKG_VERSION"), "rules": Each(Rule::ALL, rule)});
    let mut kept = Cow::from(&outcome.findings[..]);
    let mut notifications: Vec<Value> = outcome.problems.iter().map(notification).collect();
    if kept.len() > MAX_RESULTS {
        let text = ReportText::LeftOut { number: kept.len() - MAX_RESULTS, limit: MAX_RESULTS }.to_string();
        notifications.push(json!({"level": "warning", "message": message(&text)}));
        kept.to_mut().sort_by_key(|finding| Reverse(finding.severity));
        kept.to_mut().truncate(MAX_RESULTS);
    }
    let run = SarifRun {
        tool: json!({"driver": driver}),
        invocations: json!([{
            "executionSuccessful": outcome.problems.is_empty(),
            "toolExecutionNotifications": notifications,
        }]),
        column_kind: "unicodeCodePoints",
        results: Each(&kept, result),
    };
    write_document(&SarifLog { schema: SCHEMA, version: "2.1.0", runs: [run] }, out)
}

fn rule(rule: &Rule) -> Value {
    json!({
        "id": rule,
        "shortDescription": {"text": rule.summary().to_string()},
        "fullDescription": {"text": format!("{}.", rule.summary())},
        "help": {"text": rule.page(), "markdown": rule.page()},
        "defaultConfiguration": {"level": rule.severity()},
    })
}

fn notification(problem: &Error) -> Value {
    json!({"level": "error", "message": message(&problem.to_string())})
}

fn result(finding: &Finding) -> Value {
    let related = finding.related.iter().zip(1..).map(|(related, id)| {
        json!({"id": id, "physicalLocation": location(&related.location), "message": message(&related.message.to_string())})
    });
    json!({
        "ruleId": finding.rule,
        "ruleIndex": Rule::ALL.iter().position(|rule| *rule == finding.rule),
        "level": finding.severity,
        "message": message(format!("{}\n{}", finding.message, finding.help_text()).trim_end()),
        "locations": [{"physicalLocation": location(&finding.location)}],
        "relatedLocations": related.collect::<Value>(),
        "fingerprints": {"teardown/v1": finding.fingerprint},
        "partialFingerprints": {"teardown/v1": finding.fingerprint},
    })
}

/// Even plain SARIF text reads `[words](target)` as a link.
fn message(text: &str) -> Value {
    if text.contains("](") {
        json!({"text": text.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]")})
    } else {
        json!({"text": text})
    }
}

fn location(location: &Location) -> Value {
    json!({
        "artifactLocation": {"uri": uri(&paths::show(&location.path))},
        "region": {"startLine": location.line.unwrap_or(1), "startColumn": location.column},
    })
}

fn uri(path: &str) -> String {
    let encoded = utf8_percent_encode(path, NOT_IN_A_PATH).to_string();
    if path.starts_with('/') {
        format!("file://{encoded}")
    } else if Path::new(path).is_absolute() {
        // It starts with a Windows drive.
        format!("file:///{}", encoded.replacen("%3A", ":", 1))
    } else {
        encoded
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_becomes_a_uri() {
        assert_eq!(uri("transcripts/登 a#1:b.md"), "transcripts/%E7%99%BB%20a%231%3Ab.md");
        assert_eq!(uri("/elsewhere/a.md"), "file:///elsewhere/a.md");
    }

    #[test]
    fn a_name_cannot_become_a_link() {
        assert_eq!(message("[a](b)")["text"], r"\[a\](b)");
        assert_eq!(message("[TEARDOWN] a")["text"], "[TEARDOWN] a");
    }
}
