//! The fields that many messages share: names, paths, durations, counts and lists.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use super::define::messages;
use crate::base::language::Language;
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
            Self(number, noun) if Language::current() == Language::Chinese => {
                write!(formatter, "{number} {noun}")
            }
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
        Comma => ", " | "、",
        And => " and " | "、",
        Clauses => ", " | "，",
        Sentences => " " | "",
        Or => " or " | " 或 ",
        More { number: usize } => "{number} more" | "另外 {number} 个",
    }

    /// What a `Count` counts.
    #[derive(Copy)]
    pub enum Noun {
        Agent => "agent" | "个 agent",
        Command => "background command" | "条后台命令",
        DataDirectory => "data directory" | "个数据目录",
        Error => "error" | "个错误",
        Fault => "fault" | "处违规",
        File => "file" | "个文件",
        Finding => "finding" | "个问题",
        MorePlace => "more place" | "处其他位置",
        MoreSession => "more session" | "个其他会话",
        OtherJsonlFile => "other JSONL file" | "个其他 JSONL 文件",
        Problem => "problem" | "个故障",
        RegisteredAgent => "registered agent" | "个已注册的 agent",
        Session => "session" | "个会话",
        TextFile => "text file" | "个文本文件",
        Transcript => "transcript" | "份会话记录",
        UnclosedAgent => "unclosed agent" | "个未关闭的 agent",
        Warning => "warning" | "个警告",
        Worktree => "worktree" | "个工作树",
    }

    /// How a sentence refers to an agent.
    pub enum Title {
        Named { name: Name } => "{name}" | "{name}",
        Described { description: Name } => "\"{description}\"" | "“{description}”",
        IdAndName { id: Name, name: Name } => "{id} ({name})" | "{id}（{name}）",
        Unnamed => "an unnamed agent" | "一个未具名的 agent",
        Unknown => "an agent" | "某个 agent",
        Lead => "the lead" | "主 agent",
        CurrentP9 => "the P9" | "现任 P9",
    }
}
