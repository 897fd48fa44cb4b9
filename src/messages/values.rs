//! The fields that many messages share: names, paths, durations, counts and lists.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use super::define::messages;
use crate::base::time::{self, Duration};
use crate::base::{paths, text};

/// A list stops after this many items, and says how many more there are.
const MAX_LISTED: usize = 8;

/// A user's text inside a sentence: shortened, with control characters made visible.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Name(String);

impl<T: AsRef<str>> From<T> for Name {
    fn from(raw: T) -> Self {
        Self(text::display_name(raw.as_ref()))
    }
}

impl Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// A path, shown relative to the working directory.
#[derive(Debug, Clone)]
pub struct ShownPath(PathBuf);

impl<T: AsRef<Path>> From<T> for ShownPath {
    fn from(path: T) -> Self {
        Self(path.as_ref().to_owned())
    }
}

impl Display for ShownPath {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&paths::show(&self.0))
    }
}

/// A duration, shown in its two largest units.
#[derive(Debug, Clone, Copy)]
pub struct Elapsed(pub Duration);

impl Display for Elapsed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&time::show_duration(self.0))
    }
}

/// A part of a sentence that may be left out.
#[derive(Debug, Clone)]
pub struct Optional<T>(pub Option<T>);

impl<T: Display> Display for Optional<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.as_ref().map_or(Ok(()), |part| part.fmt(formatter))
    }
}

/// `1 error`, `2 errors`, `3 data directories`.
#[derive(Debug, Clone, Copy)]
pub struct Count(pub usize, pub Noun);

impl Display for Count {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self(1, noun) => write!(formatter, "1 {noun}"),
            Self(number, Noun::DataDirectory) => write!(formatter, "{number} data directories"),
            Self(number, noun) => write!(formatter, "{number} {noun}s"),
        }
    }
}

/// `a`, `a and b`, `a, b and c`.
#[derive(Debug, Clone)]
pub struct List<T>(pub Vec<T>);

impl<T: Display> Display for List<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts: Vec<String> = self.0.iter().take(MAX_LISTED).map(T::to_string).collect();
        if self.0.len() > MAX_LISTED {
            parts.push(Joint::More { number: self.0.len() - MAX_LISTED }.to_string());
        }
        join(formatter, &parts, Joint::And)
    }
}

impl<T> FromIterator<T> for List<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self(Vec::from_iter(items))
    }
}

/// `a`, `a or b`, `a, b or c`.
#[derive(Debug, Clone)]
pub struct Choices(pub Vec<&'static str>);

impl Display for Choices {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        join(formatter, &self.0, Joint::Or)
    }
}

fn join(formatter: &mut fmt::Formatter<'_>, parts: &[impl Display], last: Joint) -> fmt::Result {
    parts.iter().enumerate().try_for_each(|(position, part)| match position {
        0 => write!(formatter, "{part}"),
        _ if position + 1 == parts.len() => write!(formatter, "{last}{part}"),
        _ => write!(formatter, "{}{part}", Joint::Comma),
    })
}

messages! {
    pub enum Joint {
        Comma => ", ",
        And => " and ",
        Or => " or ",
        More { number: usize } => "{number} more",
    }

    /// What a `Count` counts.
    #[derive(Copy)]
    pub enum Noun {
        Agent => "agent",
        Command => "background command",
        DataDirectory => "data directory",
        Error => "error",
        Fault => "fault",
        File => "file",
        Finding => "finding",
        MorePlace => "more place",
        MoreSession => "more session",
        OtherJsonlFile => "other JSONL file",
        Problem => "problem",
        RegisteredAgent => "registered agent",
        Session => "session",
        TextFile => "text file",
        Transcript => "transcript",
        UnclosedAgent => "unclosed agent",
        Warning => "warning",
        Worktree => "worktree",
    }

    /// How a sentence refers to an agent.
    pub enum Title {
        Named { name: Name } => "{name}",
        Described { description: Name } => "\"{description}\"",
        IdAndName { id: Name, name: Name } => "{id} ({name})",
        Unnamed => "an unnamed agent",
        Unknown => "an agent",
        Lead => "the lead",
        CurrentP9 => "the P9",
    }
}
