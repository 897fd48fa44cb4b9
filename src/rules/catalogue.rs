//! The list of rules: name, level, summary and page.

use crate::finding::Severity;

macro_rules! rules {
    ($($variant:ident $name:literal $severity:ident $summary:literal)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize)]
        pub enum Rule {
            $(#[serde(rename = $name)] $variant,)*
        }

        impl Rule {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// The level that it has unless the settings change it.
            pub fn severity(self) -> Severity {
                match self { $(Self::$variant => Severity::$severity,)* }
            }

            pub fn summary(self) -> &'static str {
                match self { $(Self::$variant => $summary,)* }
            }

            /// Its Markdown page in `rules/`.
            pub fn page(self) -> &'static str {
                match self { $(Self::$variant => include_str!(concat!("../../rules/", $name, ".md")),)* }
            }
        }
    };
}

rules! {
    MissingRelease "missing-release" Error "An agent's work was accepted, and no signal released or reassigned it"
    MalformedSignal "malformed-signal" Error "A signal lacks a field, or holds a placeholder or a bad flag"
    UncascadedRotation "uncascaded-rotation" Error "A P9 was rotated out, and its team was not torn down"
    RecursiveDispatch "recursive-dispatch" Error "An agent dispatched one that its level does not allow"
    UpwardTeardown "upward-teardown" Error "An agent tried to release a peer or a superior"
    UseAfterTeardown "use-after-teardown" Warning "An agent was given work after its teardown"
    AbandonedAgent "abandoned-agent" Warning "An agent never returned and was never stopped"
    UnclosedAgent "unclosed-agent" Warning "An agent returned and still holds its slot"
    IncompleteCleanup "incomplete-cleanup" Error "A released agent's record or state file remains"
    StaleAgent "stale-agent" Error "A registered agent has expired"
    StaleState "stale-state" Error "A state file with no record is idle past the TTL"
    OrphanAgent "orphan-agent" Warning "A registered agent is in no transcript"
    UnregisteredAgent "unregistered-agent" Warning "A background agent is running with no record"
    UnloggedTeardown "unlogged-teardown" Warning "A teardown has no line in the log"
    MalformedJsonl "malformed-jsonl" Error "A JSONL line is not one JSON value"
    InvalidLogEntry "invalid-log-entry" Error "A log line is JSON but no log entry"
    UnwritableLog "unwritable-log" Error "The log cannot be appended to"
    MalformedRegistry "malformed-registry" Error "The registry, or a record in it, cannot be read"
    DuplicateAgent "duplicate-agent" Warning "An id is registered twice"
    ResultBudget "result-budget" Warning "Tool results passed a size budget (off until one is set)"
}

impl Rule {
    /// The rule of that name, or an error that suggests the right one.
    pub fn named(name: &str) -> Result<Self, String> {
        let names = Self::ALL.iter().map(|rule| rule.name());
        Self::ALL.iter().copied().find(|rule| rule.name() == name).ok_or_else(|| match crate::words::closest(
            name, names,
        ) {
            Some(right) => format!("there is no rule `{name}`; did you mean `{right}`?"),
            None => format!("there is no rule `{name}`; `teardown explain` lists them"),
        })
    }
}
