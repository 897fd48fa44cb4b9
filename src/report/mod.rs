//! Shows an `Outcome`, with one file for each `OutputFormat`.
//!
//! A `Report` is an outcome together with how it is to be shown. The renderers know findings as data, and no rule's
//! logic.

mod audit;
mod concise;
pub mod diff;
mod explain;
mod finding_text;
mod github;
mod gitlab;
mod html;
mod json;
mod junit;
mod options;
mod pretty;
mod sarif;
mod sessions;
mod snippet;
mod spending;
pub mod summary;
mod terminal;
pub mod tree;

use std::io::{self, Write};

pub use self::explain::{rule_index, rule_page};
pub use self::options::{Audit, Detail, Report};
pub use self::terminal::{Color, Terminal};

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum OutputFormat {
    Pretty,
    Concise,
    Json,
    Sarif,
    Github,
    Gitlab,
    Junit,
    Html,
}

impl Report<'_> {
    pub fn write(&self, format: OutputFormat, out: &mut dyn Write) -> io::Result<()> {
        match format {
            OutputFormat::Pretty => match self.audit {
                Some(audit) if !self.outcome.is_empty() => audit::write(self, audit, out),
                _ => pretty::write(self, out),
            },
            OutputFormat::Concise => concise::write(self, out),
            OutputFormat::Json => json::write(self, out),
            OutputFormat::Sarif => sarif::write(self.outcome, out),
            OutputFormat::Github => github::write(self.outcome, out),
            OutputFormat::Gitlab => gitlab::write(self.outcome, out),
            OutputFormat::Junit => junit::write(self.outcome, out),
            OutputFormat::Html => html::write(self, out),
        }
    }
}
