//! The rules' pages, for a terminal.

use super::finding_text::severity_name;
use super::terminal::Terminal;
use crate::base::language::Language;
use crate::messages::ReportText;
use crate::model::Rule;

pub fn rule_index(terminal: Terminal) -> String {
    let width = Rule::ALL.iter().map(|rule| rule.name().len()).max().unwrap_or(0);
    let row = |rule: &Rule| {
        let level = terminal.alarm(rule.severity(), format!("{:<7}", severity_name(rule.severity())));
        let lead = format!("{}  {level}  ", terminal.bold(format!("{:<width$}", rule.name())));
        terminal.paragraph(&lead, rule.summary()) + "\n"
    };
    format!("{}\n{}", Rule::ALL.iter().map(row).collect::<String>(), ReportText::RuleIndexFooter)
}

/// The Markdown as it is, with its headings and examples set off where there are colours.
pub fn rule_page(rule: Rule, terminal: Terminal) -> String {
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
    page(rule).lines().map(paint).collect::<Vec<_>>().join("\n")
}

/// A Chinese page has the same sections as the English one, and each takes over that one's files.
fn page(rule: Rule) -> String {
    if Language::current() == Language::English {
        return rule.page().to_owned();
    }
    let with_files = |(chinese, english): (&str, &str)| {
        let parts: Vec<&str> = english.split("```").collect();
        let files = parts.as_chunks::<2>().0.iter().map(|[prose, block]| {
            format!("\n{}\n\n```{block}```\n", prose.trim_end().lines().last().unwrap_or_default())
        });
        chinese.to_owned() + &files.collect::<String>()
    };
    rule.chinese_page()
        .split("\n## ")
        .zip(rule.page().split("\n## "))
        .map(with_files)
        .collect::<Vec<_>>()
        .join("\n## ")
}
