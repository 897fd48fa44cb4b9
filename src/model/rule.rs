//! `Rule`: the catalogue of rules, with each one's name, default severity and page.

use super::lifecycle::AgentState;
use crate::base::spelling;
use crate::messages::{Result, RuleSummary, StateName, ValueFault};

macro_rules! rules {
    ($($variant:ident $name:literal $severity:ident )*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize)]
        pub enum Rule {
            $(#[serde(rename = $name)] $variant,)*
        }

        impl Rule {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// The severity that it has unless the settings change it.
            pub fn severity(self) -> Severity {
                match self { $(Self::$variant => Severity::$severity,)* }
            }

            pub fn summary(self) -> RuleSummary {
                match self { $(Self::$variant => RuleSummary::$variant,)* }
            }

            /// Its page in `rules/zh/`, which leaves the examples' files to the English one.
            pub fn chinese_page(self) -> &'static str {
                match self { $(Self::$variant => include_str!(concat!("../../rules/zh/", $name, ".md")),)* }
            }

            /// Its Markdown page in `rules/`.
            pub fn page(self) -> &'static str {
                match self { $(Self::$variant => include_str!(concat!("../../rules/", $name, ".md")),)* }
            }
        }
    };
}

rules! {
    MissingRelease "missing-release" Error
    MalformedSignal "malformed-signal" Error
    UncascadedRotation "uncascaded-rotation" Error
    RecursiveDispatch "recursive-dispatch" Error
    UpwardTeardown "upward-teardown" Error
    UseAfterTeardown "use-after-teardown" Warning
    AbandonedAgent "abandoned-agent" Warning
    UnclosedAgent "unclosed-agent" Warning
    UnreleasedAgent "unreleased-agent" Warning
    UnreportedFailure "unreported-failure" Warning
    LeftoverShell "leftover-shell" Warning
    LeftoverWorktree "leftover-worktree" Warning
    IncompleteCleanup "incomplete-cleanup" Error
    StaleAgent "stale-agent" Error
    StaleState "stale-state" Error
    OrphanAgent "orphan-agent" Warning
    UnregisteredAgent "unregistered-agent" Warning
    UnloggedTeardown "unlogged-teardown" Warning
    MalformedJsonl "malformed-jsonl" Error
    InvalidLogEntry "invalid-log-entry" Error
    UnwritableLog "unwritable-log" Error
    MalformedRegistry "malformed-registry" Error
    DuplicateAgent "duplicate-agent" Warning
    ResultBudget "result-budget" Warning
    AgentBudget "agent-budget" Warning
}

impl Rule {
    /// How to describe an agent with a finding of this rule, if the finding means that the agent leaked.
    pub fn leak(self, state: AgentState) -> Option<StateName> {
        match self {
            Self::IncompleteCleanup => Some(StateName::NotCleanedUp),
            Self::LeftoverWorktree => Some(StateName::WorktreeLeft),
            Self::LeftoverShell => Some(StateName::ShellLeft),
            Self::UnclosedAgent => Some(StateName::NeverClosed),
            _ if state == AgentState::Released => None,
            Self::MissingRelease | Self::UnreleasedAgent => Some(StateName::NeverReleased),
            Self::UncascadedRotation => Some(StateName::LeftBehind),
            Self::AbandonedAgent => Some(StateName::Abandoned),
            Self::StaleAgent | Self::StaleState => Some(StateName::Stale),
            _ => None,
        }
    }

    /// The rule of that name, or an error that suggests the right one.
    pub fn named(name: &str) -> Result<Self, ValueFault> {
        Self::ALL.iter().copied().find(|rule| rule.name() == name).ok_or_else(|| {
            match spelling::closest(name, Self::ALL.iter().map(|rule| rule.name())) {
                Some(right) => ValueFault::MistypedRule { name: name.to_owned(), right },
                None => ValueFault::UnknownRule { name: name.to_owned() },
            }
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Warning,
    Error,
}
