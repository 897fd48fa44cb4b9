//! The rules' pages, for a terminal.

use super::{Terminal, level};
use crate::rules::Rule;

pub fn index(terminal: Terminal) -> String {
    let width = Rule::ALL.iter().map(|rule| rule.name().len()).max().unwrap_or(0);
    let row = |rule: &Rule| {
        let level = terminal.alarm(rule.severity(), format!("{:<7}", level(rule.severity())));
        let lead = format!("{}  {level}  ", terminal.bold(format!("{:<width$}", rule.name())));
        terminal.paragraph(&lead, rule.summary()) + "\n"
    };
    Rule::ALL.iter().map(row).collect::<String>() + "\n`teardown explain RULE` prints a rule's page."
}

/// The Markdown as it is, with its headings and examples set off where there are colours.
pub fn page(rule: Rule, terminal: Terminal) -> String {
    let mut is_in_example = false;
    let paint = |line: &str| match line {
        _ if line.starts_with("```") => {
            is_in_example = !is_in_example;
            terminal.dim(line)
        }
        _ if is_in_example => terminal.accent(line),
        _ if line.starts_with('#') => terminal.bold(line),
        _ => line.to_owned(),
    };
    rule.page().lines().map(paint).collect::<Vec<_>>().join("\n")
}
