//! Everything that the program says to people and to models.
//!
//! A message is a variant of an enum, with fields. The `messages!` macro declares it with its wording in each language, and
//! each file here holds the messages of one area. Code elsewhere builds messages and may match on them, but never
//! looks at their text. `AnyMessage` holds a message of any enum, and `Error` is the one error type.

mod cli;
mod config;
mod data_rules;
mod define;
mod error;
mod help;
mod hook;
mod input;
mod leak_rules;
mod protocol_rules;
mod report;
mod rule_summary;
mod setup;
mod store;
mod values;

pub use self::cli::{ArgumentFault, CliText, Column, HelpText, RegistryText};
pub use self::config::{ConfigFault, GlobFault, KeyHint, SyntaxHint, ValueFault};
pub use self::data_rules::{DataAdvice, DataFinding, DataLabel, FixSummary, Risk};
pub(crate) use self::define::messages;
pub use self::define::{AnyMessage, Message};
pub use self::error::{Action, BaselineFault, Error, GitFault, Remedy, Result, UsageFault};
pub use self::help::chinese_help;
pub use self::hook::{HookMessage, PayloadFault};
pub use self::input::{Expectation, FileUse, FormatName, InputFault, JsonFault, Quoted, SkipReason};
pub use self::leak_rules::{LeakAdvice, LeakFinding, LeakLabel, WorktreeHead, WorktreeState};
pub use self::protocol_rules::{Breach, SignalFault, TranscriptAdvice, TranscriptFinding, TranscriptLabel};
pub use self::report::{
    AuditText, ClosingText, NextStep, Note, PageText, Prefix, ReportText, SpendingText, StateName, TreeText,
};
pub use self::rule_summary::RuleSummary;
pub use self::setup::{DoctorMessage, DoctorTopic, Health, Installable, SetupFault, SetupMessage};
pub use self::store::{LogFault, StoreFault, Unwritable};
pub use self::values::{Choices, Count, Elapsed, Joint, List, Name, Noun, Optional, ShownPath, Title};
