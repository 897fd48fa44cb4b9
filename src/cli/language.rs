//! Applies `--lang`, and translates the help.

use std::env;

use crate::base::language::Language;
use crate::base::paths;
use crate::config::{self, Flags};
use crate::messages::chinese_help;

/// Reads the flag ahead of the parser, whose own help and errors depend on it.
pub fn apply_flag() {
    let words: Vec<String> = env::args_os()
        .map(|word| word.to_string_lossy().into_owned())
        .take_while(|word| word != "--")
        .collect();
    let value = words.iter().enumerate().find_map(|(position, word)| match word.strip_prefix("--lang")? {
        "" => words.get(position + 1).map(String::as_str),
        rest => rest.strip_prefix('='),
    });
    value.and_then(Language::named).into_iter().for_each(Language::ask_for);
}

/// For output that needs no other setting. A faulty configuration is for the commands that use it to report.
pub fn apply_setting() {
    drop(config::load(&Flags::default(), paths::working_dir()));
}

pub fn translated(mut command: clap::Command) -> clap::Command {
    command.build();
    translate(command)
}

fn translate(mut command: clap::Command) -> clap::Command {
    let chinese = |english: Option<&clap::builder::StyledStr>| chinese_help(&english?.to_string());
    let heading = |english: &str| chinese_help(english).unwrap_or_default();
    if let Some(about) = chinese(command.get_about()) {
        command = command.about(about);
    }
    if let Some(after) = chinese(command.get_after_help()) {
        command = command.after_help(after);
    }
    let template =
        format!("{{about-with-newline}}\n{}: {{usage}}\n\n{{all-args}}{{after-help}}", heading("Usage"));
    let command = command.help_template(template).subcommand_help_heading(heading("Commands"));
    command.mut_subcommands(translate).mut_args(|argument| {
        let group = heading(argument.get_help_heading().unwrap_or(if argument.is_positional() {
            "Arguments"
        } else {
            "Options"
        }));
        match chinese(argument.get_help()) {
            Some(text) => argument.help(text).long_help(None).help_heading(group),
            None => argument.help_heading(group),
        }
    })
}
