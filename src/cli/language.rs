//! Applies `--lang`, and translates the help.

use std::env;
use std::ffi::OsString;

use clap::error::{ContextKind, ErrorKind};

use crate::base::language::Language;
use crate::base::paths;
use crate::base::text::escape_controls;
use crate::config::{self, Flags};
use crate::messages::{ArgumentFault, HelpText, List, chinese_help};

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

/// The arguments, with a `--lang` that stands before the command moved behind it. Any other flag there starts a check.
pub fn arguments() -> Vec<OsString> {
    // cmd and PowerShell leave wildcards to the program.
    let mut words: Vec<OsString> = wild::args_os().collect();
    let command = match words.get(1).and_then(|word| word.to_str()?.strip_prefix("--lang")) {
        Some("") => 3,
        Some(value) if value.starts_with('=') => 2,
        _ => return words,
    };
    if words.get(command).is_some_and(|word| !word.as_encoded_bytes().starts_with(b"-")) {
        words[1..=command].rotate_right(1);
    }
    words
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
        let help = chinese(argument.get_help())
            .map(str::to_owned)
            .or_else(|| Some(argument.get_help()?.to_string()));
        let help: Vec<String> = help.into_iter().chain(details(&argument).map(|it| it.to_string())).collect();
        let argument = argument.help(help.join(" ")).long_help(None).help_heading(group);
        match argument.get_action().takes_values() {
            true => argument.hide_default_value(true).hide_possible_values(true).hide_env(true),
            false => argument,
        }
    })
}

/// What the parser would add to a flag's help, in English.
fn details(argument: &clap::Arg) -> impl Iterator<Item = HelpText> {
    let text = |value: &std::ffi::OsStr| value.to_string_lossy().into_owned();
    let default = argument.get_default_values().first().filter(|_| argument.get_action().takes_values());
    let shown = argument.get_possible_values().into_iter().filter(|value| !value.is_hide_set());
    let values: Vec<String> = shown.map(|value| value.get_name().to_owned()).collect();
    [
        argument.get_env().map(|name| HelpText::Variable { name: text(name) }),
        default.map(|value| HelpText::Default { value: text(value) }),
        (!values.is_empty()).then_some(HelpText::Values { values: List(values) }),
    ]
    .into_iter()
    .flatten()
}

/// The parser's commonest errors as messages, since it words its own only in English.
pub fn fault_of(usage: &clap::Error) -> Option<ArgumentFault> {
    let part = |kind| Some(escape_controls(&usage.get(kind)?.to_string()).into_owned());
    let (argument, value) = (part(ContextKind::InvalidArg)?, part(ContextKind::InvalidValue));
    Some(match usage.kind() {
        ErrorKind::UnknownArgument => match part(ContextKind::SuggestedArg) {
            Some(closest) => ArgumentFault::Mistyped { argument, closest },
            None => ArgumentFault::Unknown { argument },
        },
        ErrorKind::InvalidValue if value.as_ref()?.is_empty() => ArgumentFault::NoValue { argument },
        ErrorKind::InvalidValue => {
            ArgumentFault::NotOneOf { argument, value: value?, values: part(ContextKind::ValidValue)? }
        }
        ErrorKind::ValueValidation => {
            let cause = escape_controls(&std::error::Error::source(usage)?.to_string()).into_owned();
            ArgumentFault::BadValue { argument, cause }
        }
        ErrorKind::MissingRequiredArgument => ArgumentFault::Missing { argument },
        ErrorKind::ArgumentConflict => match part(ContextKind::PriorArg)? {
            other if other == argument => ArgumentFault::Repeated { argument },
            other => ArgumentFault::Conflict { argument, other },
        },
        _ => return None,
    })
}
