//! A `Finding`: one broken rule, at one location.

use super::fix::Fix;
use super::rule::{Rule, Severity};
use crate::base::fingerprint::Fingerprint;
use crate::base::location::Location;
use crate::base::text;
use crate::messages::AnyMessage;

/// `agent` and the quotes hold users' raw text, so each renderer has to make them safe for its own medium.
#[derive(Debug, Clone)]
pub struct Finding {
    pub rule: Rule,
    pub severity: Severity,
    pub message: AnyMessage,
    pub agent: Option<String>,
    pub location: Location,
    /// What to write under the location's quote.
    pub label: Option<AnyMessage>,
    pub related: Vec<Related>,
    pub help: Vec<HelpLine>,
    pub fingerprint: Fingerprint,
    pub fix: Option<Fix>,
}

#[derive(Debug, Clone)]
pub struct Related {
    pub location: Location,
    pub message: AnyMessage,
}

#[derive(Debug, Clone)]
pub enum HelpLine {
    Prose(AnyMessage),
    /// A line to say or a command to run. It is never wrapped or translated.
    Exact(String),
}

impl HelpLine {
    /// Its text, with control characters made visible.
    pub fn text(&self) -> String {
        match self {
            Self::Prose(message) => text::escape_controls(&message.to_string()).into_owned(),
            Self::Exact(line) => text::escape_controls(line).into_owned(),
        }
    }
}

impl Finding {
    pub fn help_text(&self) -> String {
        self.help.iter().map(HelpLine::text).collect::<Vec<_>>().join("\n")
    }
}
